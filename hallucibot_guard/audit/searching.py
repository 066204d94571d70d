"""Find words in kept text, whatever their case, script, spacing or Unicode form.

Neither database folds case beyond ASCII on every installation, so the pattern spells each form out.
"""

import re
import unicodedata
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles

_ALIKE = (("ss", "ß", "ẞ"), ("σ", "ς"), ("i", "İ", "ı"), ("'", "’"))  # noqa: RUF001
_FORMS = {form: forms for forms in _ALIKE for form in forms}
_SPACE = "[ \t\n\r\u00a0\u2009\u202f\u3000]+"


class _Glob(sa.FunctionElement[bool]):
    name, inherit_cache = "glob", True


@compiles(_Glob)
def _as_glob(element: _Glob, compiler: Any, **options: Any) -> str:
    arguments = compiler.process(element.clauses, **options)
    return f"glob({arguments})" if compiler.dialect.name == "sqlite" else "true"


def holding(column: sa.ColumnElement[str], text: str) -> sa.ColumnElement[bool]:
    """SQLite runs a regular expression in Python, so a quick and loose test goes before it."""
    words = [_places(word) for word in unicodedata.normalize("NFC", text).split()]
    exact = _SPACE.join("".join(map(_any_of, word)) for word in words)
    places = [place for word in words for place in (*word, [" "])]
    if text.isascii():
        loose = column.ilike(_wildcards(places, "%", _plain), escape="/")
    else:
        loose = _Glob(_wildcards(places, "*", _in_brackets), column)  # type: ignore[assignment]
    return sa.and_(loose, column.regexp_match(exact))


def _places(word: str) -> list[list[str]]:
    """For each letter, all the ways to write it."""
    places = []
    for letter in re.findall("(?i:ss)|.", word):
        alike = {letter, *_FORMS.get(letter, ()), *_FORMS.get(letter.lower(), ())}
        cased = {
            form for each in alike for form in (each, each.lower(), each.upper(), each.title())
        }
        places.append(sorted(cased | {unicodedata.normalize("NFD", each) for each in cased}))
    return places


def _any_of(forms: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, forms))})"


def _wildcards(places: list[list[str]], anything: str, one: Any) -> str:
    pieces = (anything, *(one(forms) or anything for forms in places))
    runs = groupby(pieces)
    return "".join(piece if piece == anything else "".join(run) for piece, run in runs)


def _plain(forms: list[str]) -> str | None:
    is_plain = all(len(form) == 1 and "!" <= form <= "~" for form in forms)
    return re.sub("[%_/]", r"/\g<0>", forms[0]) if is_plain else None


def _in_brackets(forms: list[str]) -> str | None:
    is_plain = all(len(form) == 1 and form.isalnum() for form in forms)
    return f"[{''.join(forms)}]" if is_plain else None
