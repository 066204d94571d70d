"""Small helpers for text that came from outside."""

import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import orjson

from hallucibot_guard.errors import InputError

_TOKEN = re.compile(r"[A-Za-z]{1,7}|\d{1,3}|\s{2,16}|\S")
# Python sorts a run of combining marks in quadratic time, and holds the GIL while it does.
SLICE, LONGEST_CLUSTER = 256, 32
# Format and other characters that show nothing. The last two are whole phrases in one character.
_UNSEEN = re.compile(
    "[\xad\u034f\u0600-\u0605\u061c\u06dd\u070f\u115f\u1160\u17b4\u17b5"
    "\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0"
    "\ufff0-\ufffb\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff\ufdfa\ufdfb]"
)
# Capitals do not show these differences: Turkish has two i's, and Greek capitals have no accents.
_CASELESS = str.maketrans("\u0131άέήίόύώ", "i\u03b1εη\u03b9\u03bf\u03c5ω")


def estimated_tokens(text: str) -> int:
    """We cannot know an upstream's tokenizer. This errs high, most of all for other scripts."""
    return sum(1 for _ in _TOKEN.finditer(text))


def within_tokens(text: str, tokens: int) -> str:
    beyond = next(islice(_TOKEN.finditer(text), tokens, None), None)
    return text[: beyond.start()] if beyond else text


def well_formed(text: str) -> str:
    """JSON allows lone surrogates, and most libraries do not. Each becomes one `?`."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def slices(text: str) -> Iterator[str]:
    """Short pieces, each of which can be normalised alone: no letter is cut from its marks."""
    start = 0
    while start < len(text):
        end = start + SLICE
        while end < min(len(text), start + SLICE + LONGEST_CLUSTER) and _joins(text[end]):
            end += 1
        yield text[start:end]
        start = end


def _joins(character: str) -> bool:
    """A mark, or the vowel or last consonant of a Hangul syllable."""
    return unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"


def normalised(text: str) -> str:
    """Well formed, and in NFC: the form in which all text is matched and scored."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFC", well_formed(piece)) for piece in slices(text))


def original_offset(text: str, offset: int) -> int:
    """The place in `text` of an offset into `normalised(text)`."""
    if text.isascii():
        return offset
    start = 0
    for piece in slices(text):
        if offset < (length := len(normalised(piece))):
            ends = range(len(piece) + 1)
            return start + max(end for end in ends if len(normalised(piece[:end])) <= offset)
        start, offset = start + len(piece), offset - length
    return start


def as_seen(text: str, *, caseless: bool = False) -> str:
    """What a reader takes it for: wide letters and ligatures are plain, and nothing is hidden."""
    if text.isascii():
        return text
    plain = (unicodedata.normalize("NFKC", _UNSEEN.sub("", piece)) for piece in slices(text))
    composed = normalised("".join(plain))
    return "".join(map(_caseless, slices(composed))) if caseless else composed


def _caseless(text: str) -> str:
    return text.replace("\u0130", "i").casefold().translate(_CASELESS)


def ascii_json(value: object) -> str:
    """orjson is several times faster, but takes neither lone surrogates nor very large integers."""
    try:
        return orjson.dumps(value).decode("ascii")
    except (TypeError, UnicodeDecodeError):
        return json.dumps(value, separators=(",", ":"))


def decode_file(content: bytes, path: Path) -> str:
    """Read UTF-8, or the UTF-16 that Windows tools save, with or without a byte order mark."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None


def read_file(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(content) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes >> 20} MiB")
    return content


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shorten(text: str, width: int) -> str:
    line = " ".join(text[: 4 * width].split())
    return printable(line if len(line) <= width else f"{line[: width - 3]}...")
