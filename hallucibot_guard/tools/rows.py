"""Rows from a JSON Lines or CSV file, as people and spreadsheets save them."""

import ast
import csv
import gzip
import io
import json
import sys
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.schema import Model, parsed
from hallucibot_guard.tools.text import decode_file, read_file

MAX_BYTES = 256 << 20
HEADER_WITHIN = 20
DELIMITERS = ",;\t|"
LIST_COLUMNS = ("choices", "answers")
TEXT_COLUMNS = ("claim", "source")
_OTHER_IDS = ("completion_id", "x-hallucibot-id")

Rows = Iterator[tuple[int, dict[str, Any]]]


def read_rows(path: Path, model: type[Model], limit: int = MAX_BYTES) -> list[Model]:
    """All rows are checked before any is used, so that a bad one leaves no half result."""
    rows = numbered_rows(path, model.model_fields, limit)
    checked = [parsed(model, row, f"{path}:{line}: ") for line, row in rows]
    if not checked:
        raise InputError(f"{path}: holds no {_main_column(model.model_fields)}s")
    return checked


def numbered_rows(path: Path, columns: Collection[str] = (), limit: int = MAX_BYTES) -> Rows:
    """Keys are in lower case. A CSV file needs its main column, and none of `columns` twice."""
    text = _without_fence(decode_file(_content(path, limit), path))
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    is_json = suffix in (".jsonl", ".ndjson") or text.lstrip().startswith(("{", "["))
    return _json_rows(text, path) if is_json else _csv_rows(text, path, columns)


def _main_column(columns: Collection[str]) -> str:
    return next((name for name in ("claim", "question", "id") if name in columns), "question")


def _content(path: Path, limit: int) -> bytes:
    content = sys.stdin.buffer.read(limit + 1) if path.name == "-" else read_file(path, limit)
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path}: a damaged gzip file: {error}") from None
    if len(content) > limit:
        raise InputError(f"{path}: larger than the limit of {limit >> 20} MiB")
    return content


def _without_fence(text: str) -> str:
    """Text copied from a chat keeps its Markdown fence. Line numbers stay as they were."""
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        return text[text.index("\n") :].rstrip().removesuffix("```")
    return text


def _json_rows(text: str, path: Path) -> Rows:
    if text.lstrip().startswith("["):
        raise InputError(
            f"{path}:1: a JSON array; expected one object a line, as `jq -c .[]` gives"
        )
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too large")
            raise InputError(
                f"{path}:{number}: not valid JSON ({cause}); expected one object a line"
            ) from None
        if not isinstance(row, dict):
            raise InputError(f"{path}:{number}: expected one JSON object a line")
        yield number, {key.strip().lower(): value for key, value in row.items()}


def _csv_rows(text: str, path: Path, columns: Collection[str]) -> Rows:
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline="").readlines()
    start, delimiter, names = _find_header(lines, path, columns)
    if len(names) == 1:
        delimiter = "\0"  # One column: its commas are text, whether or not they were quoted.
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    blank = dict.fromkeys({*names} & {*TEXT_COLUMNS} if "claim" in columns else ["question"], "")
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                cause = f"more cells than the header has; put quotes round text with {delimiter!r}"
                raise InputError(f"{path}:{line}: {cause}")
            row: dict[str, Any] = {n: c for n, c in zip(names, cells, strict=False) if c.strip()}
            for name in row.keys() & LIST_COLUMNS & set(columns):
                row[name] = _list(row[name], f"{path}:{line}: {name}")
            if row:
                yield line, blank | row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: not valid CSV: {error}") from None


def _find_header(
    lines: list[str], path: Path, columns: Collection[str]
) -> tuple[int, str, list[str]]:
    main = _main_column(columns)
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if twice := [name for name in columns if names.count(name) > 1]:
                raise InputError(f"{path}:{number}: two columns are named '{twice[0]}'")
            if main == "id" and "id" not in names:
                names = ["id" if name in _OTHER_IDS else name for name in names]
            if main in names:
                return number, delimiter, names
    raise InputError(f"{path}:1: no column named '{main}' in the first {HEADER_WITHIN} lines")


def _list(cell: str, place: str) -> Any:
    """A JSON list, the Python list that pandas writes, or entries between bars."""
    if not cell.lstrip().startswith("["):
        return [entry.strip() for entry in cell.split("|")]
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, RecursionError, MemoryError, TypeError):
            return parse(cell.strip())
    raise InputError(f'{place}: expected ["a", "b"] or a|b')
