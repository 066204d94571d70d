"""Markdown without what a reader of the rendered page does not see, or sees struck out."""

import re
from collections import defaultdict

from hallucibot_guard.tools.documents.page import page_as_markdown

_TOKEN = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)"
    r"|(?P<code>\\.|``[^\n]{1,300}?``|`[^`\n]*+`)"
    r"|(?P<comment><!--)"
    r"|(?P<unseen>^\[[^\]\n]{1,300}\]: ?(?:#|<>)(?:[ \t].*)?$"
    r"|~~(?![\s~])(?:[^~\n]|~(?!~)|\n(?![ \t]*+\n))++(?<!\s)~~)"
    r"|<(?P<closes>/?)(?P<tag>[A-Za-z][A-Za-z0-9]*+)(?P<attributes>\s[^<>]*+)?>",
    re.M,
)
# Other tags stay as they are, since prose also writes a placeholder as <name>.
_TAGS = ("del", "s", "strike", "sup", "sub", "table", "script", "style", "template")


def visible_markdown(text: str) -> str:
    text = "\n".join(text.splitlines())
    parts, done = [], 0
    for start, end, is_html in sorted(_spans(text)):
        if start >= done:
            shown = page_as_markdown(text[start:end])[1] if is_html else ""
            parts += [text[done:start], f"\n\n{shown}\n\n" if "\n" in shown else shown]
            done = end
    return "".join([*parts, text[done:]])


def _spans(text: str) -> list[tuple[int, int, bool]]:
    """Outside code: what is to be dropped, and the elements that are to be read as HTML."""
    spans, at, last_comment = [], 0, text.rfind("-->")
    opened: dict[str, list[int | None]] = defaultdict(list)
    while token := _TOKEN.search(text, at):
        at, tag = token.end(), (token["tag"] or "").lower()
        if fence := token["fence"]:
            closing = re.compile(rf"^[ \t>]*+{fence[0]}{{{len(fence)},}}+[ \t]*$", re.M)
            at = found.end() if (found := closing.search(text, at)) else len(text)
        elif token["comment"] and at <= last_comment:
            at = text.index("-->", at) + len("-->")
            spans.append((token.start(), at, False))
        elif token["unseen"]:
            spans.append((token.start(), at, False))
        elif tag and not token["closes"]:
            matters = tag in _TAGS or (token["attributes"] and _hides(token[0]))
            opened[tag].append(token.start() if matters else None)
        elif tag and opened[tag] and (start := opened[tag].pop()) is not None:
            spans.append((start, at, True))
    return spans


def _hides(opening_tag: str) -> bool:
    return not page_as_markdown(f"{opening_tag}text")[1]
