"""A folder of Markdown and text, cut into passages."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from hallucibot_guard.errors import InputError
from hallucibot_guard.retrieval.retriever import Passage
from hallucibot_guard.text import read_file

SUFFIXES = (".md", ".markdown", ".txt")
MAX_FILE_BYTES = 20 << 20
PASSAGE_CHARACTERS = 1200

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])[ \t]+|\n")


def read_folder(folder: Path) -> list[Passage]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    passages = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in name.parts)
        if path.suffix.lower() in SUFFIXES and path.is_file() and not hidden:
            content = read_file(path, MAX_FILE_BYTES)
            text = content.decode(json.detect_encoding(content), "replace")
            for number, (title, chunk) in enumerate(split_document(text), 1):
                passages.append(Passage(f"{name.as_posix()}#{number}", chunk, title or path.stem))
    if not passages:
        raise InputError(f"{folder} holds no text in {', '.join(SUFFIXES)} files")
    return passages


def split_document(text: str) -> Iterator[tuple[str, str]]:
    """Passages with the headings above them. None crosses a heading."""
    for title, body in _sections(text):
        chunk = ""
        for separator, piece in _pieces(body):
            if chunk and len(chunk) + len(separator) + len(piece) > PASSAGE_CHARACTERS:
                yield title, chunk
                chunk = ""
            chunk = f"{chunk}{separator}{piece}" if chunk else piece
        if chunk:
            yield title, chunk


def _sections(text: str) -> Iterator[tuple[str, str]]:
    headings: dict[int, str] = {}
    lines: list[str] = []
    in_code = False
    for line in text.splitlines():
        in_code ^= line.lstrip().startswith("```")
        if in_code or not (heading := _HEADING.fullmatch(line)):
            lines.append(line.rstrip())
            continue
        yield " > ".join(headings.values()), "\n".join(lines)
        level, lines = len(heading[1]), []
        headings = {k: v for k, v in headings.items() if k < level}
        headings[level] = heading[2].strip()[:200]
    yield " > ".join(headings.values()), "\n".join(lines)


def _pieces(body: str) -> Iterator[tuple[str, str]]:
    for paragraph in filter(None, map(str.strip, body.split("\n\n"))):
        if len(paragraph) <= PASSAGE_CHARACTERS:
            yield "\n\n", paragraph
            continue
        for sentence in _SENTENCE_END.split(paragraph):
            for piece in textwrap.wrap(sentence, PASSAGE_CHARACTERS):
                yield "\n", piece
