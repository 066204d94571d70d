"""Small helpers for text that came from outside."""

import json
import re
from itertools import islice
from pathlib import Path

import orjson

from hallucibot_guard.errors import InputError

_TOKEN = re.compile(r"[A-Za-z]{1,7}|\d{1,3}|\s{2,16}|\S")


def estimated_tokens(text: str) -> int:
    """We cannot know an upstream's tokenizer. This errs high, most of all for other scripts."""
    return sum(1 for _ in _TOKEN.finditer(text))


def within_tokens(text: str, tokens: int) -> str:
    beyond = next(islice(_TOKEN.finditer(text), tokens, None), None)
    return text[: beyond.start()] if beyond else text


def well_formed(text: str) -> str:
    """JSON allows lone surrogates, and most libraries do not. Each becomes one `?`."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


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
