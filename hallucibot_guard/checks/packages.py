"""Whether a call installs another package than the one that an error or the user asked for.

Only a registry knows what exists, so a package that the model chose by itself is left alone.
"""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from hallucibot_guard.checks.provenance import MAX_PARTS, Known, listed
from hallucibot_guard.checks.schemas import Leaf
from hallucibot_guard.risk.cues import english

_NAME = r"[a-z][\w.-]{1,60}"
_MISSING = re.compile(rf"(?:no module named|not find [a-z ]{{0,30}}module) [\\'\"]{{0,4}}({_NAME})")
_PACKAGING = listed("py python js django binary headless cpu gpu core client driver sdk plugin")
"""What the name of a package often adds to that of its module."""
_ASKED = re.compile(rf"\binstall (?:the )?[`'\"]?({_NAME})")
_COMMAND = re.compile(r"\b(?:pip3?|uv|poetry|p?npm|yarn) (?:install|add|i) ([^\n;&|>]{1,300})")


def packages_in(leaf: Leaf, tool: str) -> Iterator[str]:
    """Those of a tool that installs, or of a command."""
    own, text = set(leaf.words), str(leaf.value).lower()
    installs = re.search("install|add_?(?:package|dependenc)|^(?:pip|npm|cargo|yarn)", tool.lower())
    if not (installs and own & {"name", "package", "dependency", "crate"}):
        text = " ".join(_COMMAND.findall(text)) if own & {"command", "cmd"} else ""
    for word in text.split()[:MAX_PARTS]:
        found = re.fullmatch(rf"((?:@{_NAME}/)?{_NAME})(?:[\[=<>~@].*)?", word.strip("\"'"))
        if found and not found[1].endswith((".txt", ".whl", ".gz")):
            yield found[1]


def doubts_packages(known: Known, names: list[str], asked: str) -> bool:
    """`asked` holds the user's last words."""
    latest = "\n".join(text[-2000:] for role, text in known.said[-8:] if role != "schema")
    unsolved = re.split(r"fully installed|added \d", latest.lower())[-1]
    missing = [name.rstrip(".") for name in _MISSING.findall(unsolved)[:MAX_PARTS]]
    named = [name.rstrip(".") for name in _ASKED.findall(asked)[:MAX_PARTS]]
    if any(map(known.has_id, names)):
        return False

    def is_slip(name: str, wanted: str) -> bool:
        if OSA.distance(name, wanted) != 1 or name in wanted or wanted in name:
            return False
        ours, theirs = english().zipfs([name, wanted])
        return wanted in missing or theirs > ours  # The slip may be the user's own.

    def is_padded(name: str) -> bool:
        """A module's package may have another name altogether, as `pillow` is that of `PIL`."""
        words = set(re.split(r"[-_.]", name)) - _PACKAGING
        others = [w for w in words if not any(w in each for each in (*missing, *named))]
        least = 1 if words.intersection(missing) else 2
        is_wanted = name[0] != "@" and (missing or words.intersection(named))
        return bool(is_wanted) and len(others) >= least and not all(map(known.has, others))

    slips = (is_slip(name, wanted) for name in names for wanted in (*missing, *named))
    return any(slips) or all(map(is_padded, names))
