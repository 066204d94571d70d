"""A folder of Markdown, text, HTML and PDF, read as passages."""

import io
import logging
import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.chunks import split_document
from hallucibot_guard.tools.text import read_file, well_formed

SUFFIXES = (".md", ".markdown", ".txt", ".html", ".htm", ".pdf")
MAX_FILE_BYTES = 20 << 20
MAX_PAGES = 5000

_PAGE_OPTIONS: dict[str, Any] = {
    "exclude_selectors": ["nav", "footer", "noscript", "svg", "select", "del", "s", "strike"],
    "strip_tags": ["a", "b", "strong", "i", "em"],
    "skip_images": True,
    "compact_tables": True,
    "sup_symbol": "^",
    "wrap": True,
    "wrap_width": MAX_FILE_BYTES,  # Each paragraph on one line.
}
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
        parts = [_page_as_markdown(_decoded(content, path), path)]
    else:
        parts = [("", _decoded(content, path))]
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


def _decoded(content: bytes, path: Path) -> str:
    import chardet

    # Without these, it reads only the start of a file, and also considers DOS and mainframes.
    found = chardet.detect(
        content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_FILE_BYTES
    )
    if not found["encoding"]:
        raise InputError(f"{path}: it is not text")
    return content.decode(found["encoding"], "replace")


def _page_as_markdown(page: str, path: Path) -> tuple[str, str]:
    """Its title, and its text without scripts, menus and footers."""
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    try:
        # Its own cleaning drops every form, and some sites wrap the whole page in one.
        uncleaned = PreprocessingOptions(enabled=False)
        found = convert(page, ConversionOptions(preprocessing=uncleaned, **_PAGE_OPTIONS))
    except Exception as error:  # noqa: BLE001 - its errors share no base class
        raise InputError(f"{path}: cannot be read as HTML: {error}") from None
    if found.warnings and not (found.content or "").strip():
        raise InputError(f"{path}: cannot be read as HTML: {found.warnings[0].message}")
    return " ".join((found.metadata.document.title or "").split())[:200], found.content or ""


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
