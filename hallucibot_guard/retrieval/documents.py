"""A folder of Markdown, text, HTML and PDF, read as passages."""

import io
import json
import logging
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hallucibot_guard.errors import InputError
from hallucibot_guard.retrieval.chunks import PASSAGE_CHARACTERS as PASSAGE_CHARACTERS
from hallucibot_guard.retrieval.chunks import split_document as split_document
from hallucibot_guard.retrieval.html import html_as_markdown
from hallucibot_guard.retrieval.retriever import Passage
from hallucibot_guard.text import read_file, well_formed

SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".pdf")
MAX_FILE_BYTES = 20 << 20
MAX_PAGES = 5000

_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]{1,30})", re.I)
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")


def read_folder(folder: Path) -> list[Passage]:
    passages = [p for name, _ in documents_in(folder) for p in read_document(folder, name)]
    if not passages:
        raise no_text(folder)
    return passages


def no_text(folder: Path) -> InputError:
    return InputError(f"{folder} holds no text in {', '.join(SUFFIXES)} files")


def documents_in(folder: Path) -> list[tuple[str, os.stat_result]]:
    """By name, without hidden files and folders."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in files:
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                path = Path(parent, name)
                with suppress(OSError):  # Deleted since it was listed, or a dangling link.
                    found.append((path.relative_to(folder).as_posix(), path.stat()))
    return sorted(entry for entry in found if stat.S_ISREG(entry[1].st_mode))


def read_document(folder: Path, name: str) -> list[Passage]:
    path = folder / name
    content, suffix = read_file(path, MAX_FILE_BYTES), path.suffix.lower()
    if suffix == ".pdf":
        pages = enumerate(_pdf_pages(content, path), 1)
        parts = [(f"{path.stem}, page {number}", text) for number, text in pages]
    elif suffix in (".html", ".htm"):
        parts = [html_as_markdown(_decoded(content))]
    else:
        parts = [("", _decoded(content))]
    chunks = [
        (_title(title, headings) or path.stem, chunk)
        for title, text in parts
        for headings, chunk in split_document(text)
    ]
    if suffix == ".pdf" and not chunks:
        raise InputError(f"{path}: holds no text; a scan needs OCR first")
    return [
        Passage(_clean(f"{name}#{number}"), _clean(chunk), _clean(title))
        for number, (title, chunk) in enumerate(chunks, 1)
    ]


def _title(title: str, headings: str) -> str:
    return " > ".join(filter(None, ["" if headings.startswith(title) else title, headings]))


def _clean(text: str) -> str:
    return well_formed(text).replace("\0", "")


def _decoded(content: bytes) -> str:
    """What is not Unicode is in the charset that a page declares, or else in Windows' own."""
    with suppress(UnicodeDecodeError):
        return content.decode(json.detect_encoding(content))
    if declared := _CHARSET.search(content, 0, 4000):
        with suppress(LookupError, ValueError):
            return content.decode(declared[1].decode())
    as_utf8 = content.decode("utf-8", "replace")
    is_mostly_utf8 = sum(not c.isascii() for c in as_utf8) > 2 * as_utf8.count("\ufffd")
    return as_utf8 if is_mostly_utf8 else content.decode("cp1252", "replace")


def _pdf_pages(content: bytes, path: Path) -> Iterator[str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            raise ValueError(f"it has more than {MAX_PAGES:,} pages")
        yield from (_BROKEN_WORD.sub("", page.extract_text()) for page in pages)
    except pypdf.errors.FileNotDecryptedError:
        raise InputError(f"{path}: it needs a password") from None
    except Exception as error:  # noqa: BLE001 - a damaged file can raise anything
        raise InputError(f"{path}: cannot be read as a PDF: {error}") from None
