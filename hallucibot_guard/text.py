"""Small helpers for text that came from outside."""

import json
from pathlib import Path

from hallucibot_guard.errors import InputError


def well_formed(text: str) -> str:
    """JSON allows lone surrogates, and most libraries do not. Each becomes one `?`."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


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
