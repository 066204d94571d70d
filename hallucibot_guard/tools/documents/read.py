"""One file of Markdown, text, HTML, PDF or Word, read as its reader sees it."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import chardet

from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.documents import MAX_FILE_BYTES
from hallucibot_guard.tools.documents.markdown import visible_markdown
from hallucibot_guard.tools.documents.page import page_as_markdown
from hallucibot_guard.tools.documents.split import split_document
from hallucibot_guard.tools.documents.word import word_as_page
from hallucibot_guard.tools.text import normalised, read_file

MAX_PAGES = 5000
# chardet's confidence. Below the first its answer is often garbage; below the second, a guess.
LEAST_CONFIDENCE, CERTAIN = 0.1, 0.95

# Each further encoding is one more wrong guess, but pages often declare one of ISO 8859.
_TEXT_ENCODINGS = chardet.EncodingEra.MODERN_WEB
_PAGE_ENCODINGS = _TEXT_ENCODINGS | chardet.EncodingEra.LEGACY_ISO
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")


def read(path: Path) -> tuple[list[tuple[str, str]], list[str]]:
    """The title and text of each passage, and notes for the file's owner."""
    content, suffix = read_file(path, MAX_FILE_BYTES), path.suffix.lower()
    notes: list[str] = []
    try:
        if suffix == ".pdf":
            parts = _pdf_parts(content, path.stem, notes)
        elif suffix == ".docx":
            parts = [page_as_markdown(word_as_page(content))]
        elif suffix in (".html", ".htm"):
            parts = [page_as_markdown(_decoded(content, _PAGE_ENCODINGS, notes))]
        else:
            text = _decoded(content, _TEXT_ENCODINGS, notes)
            parts = [("", text if suffix == ".txt" else visible_markdown(text))]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    passages = [
        (_title(_clean(title), headings) or _clean(path.stem), chunk)
        for title, text in parts
        for headings, chunk in split_document(_clean(text))
    ]
    return passages, [f"{path}: {note}" for note in (notes if passages else ["it shows no text"])]


def _title(title: str, headings: str) -> str:
    return " > ".join(filter(None, ["" if headings.startswith(title) else title, headings]))


def _clean(text: str) -> str:
    """A soft hyphen shows nothing, but would split its word in two."""
    return normalised(text.replace("\0", "").replace("\xad", ""))


def _decoded(content: bytes, era: chardet.EncodingEra, notes: list[str]) -> str:
    found = chardet.detect(
        content,
        encoding_era=era,
        max_bytes=MAX_FILE_BYTES,
        prefer_superset=True,
        no_match_encoding=None,
    )
    # A form feed lowers its confidence in ASCII, though every encoding reads that alike.
    encoding, confidence = found["encoding"], 1 if content.isascii() else found["confidence"]
    if not encoding or confidence < LEAST_CONFIDENCE:
        raise InputError("it is not text, or its encoding cannot be told; save it as UTF-8")
    if confidence < CERTAIN and not encoding.lower().startswith("utf"):
        notes.append(f"it is not UTF-8, and was read as {encoding}")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start:,} is not {encoding}; save it as UTF-8") from None


def _pdf_parts(content: bytes, name: str, notes: list[str]) -> list[tuple[str, str]]:
    pages = dict(enumerate(_pdf_pages(content), 1))
    blank = [str(number) for number, text in pages.items() if not text.strip()]
    if len(blank) == len(pages):
        raise InputError("holds no text; a scan needs OCR first")
    if blank:
        notes.append(f"no text on page {', '.join(blank)}; a scan needs OCR first")
    return [(f"{name}, page {number}", text) for number, text in pages.items()]


def _pdf_pages(content: bytes) -> Iterator[str]:
    import pypdf  # Slow to import.

    try:
        pages = pypdf.PdfReader(io.BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            raise ValueError(f"it has more than {MAX_PAGES:,} pages")
        yield from (_BROKEN_WORD.sub("", page.extract_text()) for page in pages)
    except pypdf.errors.FileNotDecryptedError:
        raise InputError("it needs a password") from None
    except Exception as error:  # noqa: BLE001 - a damaged file can raise anything
        raise InputError(f"cannot be read as a PDF: {error}") from None
