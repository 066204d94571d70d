r"""Searching for a user's expression in text of any script, in time linear in the text.

RE2 knows `\w`, `\d` and `\b` only for ASCII. The classes are easily widened. For `\b`, two ASCII
characters go into each gap of the text, with a boundary of RE2's between them wherever a word
begins or ends. Each atom of the expression then also takes the character on either side of it.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise

from hallucibot_guard.tools.patterns import Regex, compile_regex
from hallucibot_guard.tools.text import as_seen, normalised

WINDOW, LONGEST_MATCH = 1_000_000, 100_000
"""A longer text is searched in windows that overlap."""

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x..|[0-7]{1,3}|.)"
_TOKEN = re.compile(
    r"(?P<syntax>\(\?P?<\w+>|\(\?[-a-zA-Z]*[:)]|\{\d+(?:,\d*)?\}|[()|*+?^$]|\\[AzbB])"
    rf"|\\Q(?P<quoted>.*?)(?:\\E|\Z)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|{_ESCAPE}|.",
    re.S,
)
_WIDER = {r"\w": r"\w\pL\pM\pN", r"\d": r"\p{Nd}", r"\s": r"\s\pZ"}
_WIDER_IN_A_CLASS = _WIDER | {r"\W": r"\pP\pS\pZ\pC", r"\D": r"\P{Nd}"}
_IGNORES_CASE, _HEEDS_CASE = re.compile(r"\(\?[msU]*i[msU]*\)"), re.compile(r"\(\?\w*-[msU]*i")
_BOUNDARIES = (r"\b", r"\B")
# Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese put no space between words, and Korean
# none before a particle. So a word may begin or end at any of their letters.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff]"
)
_GAPS = {(a, b): (a + b).replace("u", "w") for a in "wu \n" for b in "wu \n"}
_GAPS |= dict.fromkeys([("u", "u"), ("u", "w"), ("w", "u")], "w ")


class WordSearch:
    """It finds what is in the text as written, and also what a reader would see there."""

    def __init__(self, regex: Regex) -> None:
        source = normalised(regex.source)
        is_caseless = bool(_IGNORES_CASE.match(source)) and not _HEEDS_CASE.search(source)
        self._for_ascii = regex.compiled if source.isascii() else None
        self._as_seen = partial(as_seen, caseless=is_caseless)
        self._written, self._seen = _Search.of(source, str), _Search.of(source, self._as_seen)

    def finds(self, text: str) -> bool:
        if self._for_ascii and text.isascii():
            return bool(self._for_ascii.search(text))
        if self._written.finds(written := normalised(text)):
            return True
        seen = self._as_seen(text)
        return (seen != written or self._seen != self._written) and self._seen.finds(seen)


@dataclass(frozen=True, slots=True)
class _Search:
    loose: Regex
    """Without the boundaries. Most texts fail it, and then need no gaps."""
    exact: Regex | None

    @classmethod
    def of(cls, source: str, fold: Callable[[str], str]) -> "_Search":
        tokens = list(_tokens(source, fold))
        loose = "".join("(?:)" if token in _BOUNDARIES else _joined(token, "") for token in tokens)
        if not any(token in _BOUNDARIES for token in tokens):
            return cls(compile_regex(loose), None)
        exact = "".join(_joined(token, r"\C") for token in tokens)
        return cls(compile_regex(loose), compile_regex(rf"(?:\C(?s:.)\C)*?(?:{exact})"))

    def finds(self, text: str) -> bool:
        for start in range(0, len(text) or 1, WINDOW):
            # A character to spare at each end tells `^`, `$` and `\b` that the text goes on.
            first, length = min(start, 1), WINDOW + LONGEST_MATCH
            window = text[start - first : start + length + 1]
            last = min(len(window), first + length)
            if self.loose.compiled.search(window, first, last) and (
                not self.exact or self.exact.compiled.match(_with_gaps(window), 3 * first, 3 * last)
            ):
                return True
        return False


Token = str | list[list[str]]
"""Syntax, or an atom: its alternatives, each a row of expressions that take one character."""


def _tokens(source: str, fold: Callable[[str], str]) -> Iterator[Token]:
    for token in _TOKEN.finditer(source):
        text = token[0]
        if token["syntax"]:
            yield text
        elif token["quoted"] is not None:
            yield from ([_literal(fold(each) or each)] for each in token["quoted"])
        elif text.startswith("["):
            members = [] if text.startswith("[^") else [c for c in text if fold(c) not in (c, "")]
            wider = re.sub(_ESCAPE, lambda found: _WIDER_IN_A_CLASS.get(found[0], found[0]), text)
            yield [[wider], *(_literal(fold(member)) for member in members)]
        elif wider := _WIDER.get(text.lower(), ""):
            yield [[f"[{'^' * text.isupper()}{wider}]"]]
        else:
            # Left out, an invisible character would let the expression match any text.
            yield [[text] if text.isascii() else _literal(fold(text) or text)]


def _literal(text: str) -> list[str]:
    return [rf"\x{{{ord(character):x}}}" for character in text]


def _joined(token: Token, side: str) -> str:
    if isinstance(token, str):
        return token
    rows = ("".join(f"{side}{each}{side}" for each in row) for row in token)
    return f"(?:{'|'.join(rows)})"


def _with_gaps(text: str) -> str:
    kinds = [" ", *[_kind(character) for character in text], " "]
    gaps = [_GAPS[pair] for pair in pairwise(kinds)]
    return "".join([gap + character for gap, character in zip(gaps, [*text, ""], strict=True)])[
        1:-1
    ]


@lru_cache(maxsize=4096)
def _kind(character: str) -> str:
    """`w` in a word, and `u` in a script without spaces. A line's end stays, for `^` and `$`."""
    if character == "_" or unicodedata.category(character)[0] in "LMN":
        return "u" if _UNSPACED.match(character) else "w"
    return "\n" if character == "\n" else " "
