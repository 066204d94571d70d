"""A folder of Markdown, text, HTML and PDF, cut into passages."""

import io
import logging
import os
import re
import stat
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Passage
from hallucibot_guard.tools.text import read_file, well_formed

PASSAGE_CHARACTERS = 1200

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"(={3,})|-{3,}")
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ \t-].*\n){1,100}?)---\n")
_TITLE = re.compile(r"^title:[ \t\"']*(.*[^\s\"'])", re.M)
_TABLE_HEAD = re.compile(r"\|.{0,300}\n\|[ :|-]{1,300}\n")
_BREAKS = (
    re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])|\n(?=\s{0,8}[-*\d])"),
    re.compile(r"\n"),
)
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
    text = "".join(f"{line.rstrip()}\n" for line in text.splitlines())
    if front := _FRONT_MATTER.match(text):
        text, headings = text[front.end() :], dict(enumerate(_TITLE.findall(front[1])[:1]))
    lines: list[str] = []
    in_code = False
    for line in text.splitlines():
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if in_code or not (heading := _heading(line, lines)):
            lines.append(line)
            continue
        yield " > ".join(dict.fromkeys(headings.values())), "\n".join(lines)
        level, lines = heading[0], []
        headings = {k: v for k, v in headings.items() if k < level}
        headings[level] = heading[1].strip()[:200]
    yield " > ".join(dict.fromkeys(headings.values())), "\n".join(lines)


def _heading(line: str, above: list[str]) -> tuple[int, str] | None:
    """Takes an underlined heading off the lines above."""
    if marked := _HEADING.fullmatch(line):
        return len(marked[1]), marked[2]
    stands_alone = bool(above) and 0 < len(above[-1]) < 80 and not "".join(above[-2:-1])
    if stands_alone and above[-1][-1] != "." and (underline := _UNDERLINE.fullmatch(line)):
        return 1 if underline[1] else 2, above.pop()
    return None


def _pieces(body: str) -> Iterator[tuple[str, str]]:
    for paragraph in filter(None, map(str.strip, body.split("\n\n"))):
        if len(paragraph) <= PASSAGE_CHARACTERS:
            yield "\n\n", paragraph
        elif head := _TABLE_HEAD.match(paragraph):
            yield from (("\n\n", part) for part in _table_parts(head[0], paragraph[head.end() :]))
        else:
            yield from (("\n", piece) for piece in _short_pieces(paragraph, 0))


def _table_parts(head: str, rows: str) -> Iterator[str]:
    """Each part repeats the header, without which its cells mean nothing."""
    room, part = PASSAGE_CHARACTERS - len(head), ""
    for row in (piece for line in rows.split("\n") for piece in textwrap.wrap(line, room - 1)):
        if len(part) + len(row) >= room:
            yield head + part.rstrip()
            part = ""
        part += f"{row}\n"
    yield head + part.rstrip()


def _short_pieces(text: str, level: int) -> Iterator[str]:
    """Cut at sentences, then at line ends, then at spaces."""
    if len(text) <= PASSAGE_CHARACTERS:
        yield from filter(None, [text.strip()])
    elif level == len(_BREAKS):
        yield from textwrap.wrap(text, PASSAGE_CHARACTERS)
    else:
        for piece in _BREAKS[level].split(text):
            yield from _short_pieces(piece, level + 1)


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
