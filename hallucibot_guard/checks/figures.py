"""Numbers as documents and tools write them, in any country's style, and simple sums of them."""

import re
from collections.abc import Iterable, Iterator
from math import isclose, isfinite
from typing import NamedTuple
from unicodedata import numeric

from hallucibot_guard.checks.values import NUMBER_WORDS, conversions, values_of

_GAP = "[,.'\u2019 \u202f\xa0]"
_CURRENCY = r"[$\u20ac\u00a3\u00a5\u20b9]|\b(?:usd|eur|gbp|chf|cad|aud|jpy|inr|rs|kr)(?![a-z])"
_SCALES = {"k": 1e3, "thousand": 1e3, "lakh": 1e5, "m": 1e6, "mm": 1e6, "mn": 1e6, "mio": 1e6}
_SCALES |= {"million": 1e6, "millionen": 1e6, "millones": 1e6, "crore": 1e7, "b": 1e9, "bn": 1e9}
_SCALES |= {"billion": 1e9, "mrd": 1e9, "milliard": 1e9, "trillion": 1e12, "dozen": 12}
_SCALES |= {"grand": 1e3, "\u4e07": 1e4, "\u5104": 1e8, "\u4ebf": 1e8}
_SCALES |= {"doz": 12, "lac": 1e5, "lpa": 1e5, "cr": 1e7}
_FIGURE = re.compile(
    r"(?=[\d.+])(?:\+\d\d?(?:[ ()-]{1,2}\d{2,4}){3,5}"
    r"|\d{4}-\d\d-\d\d[\dt:.z+]{0,20}|\d\d?:\d\d(?::\d\d)?|\d\d?[./]\d\d?[./]\d{2,4}"
    rf"|(?P<number>\d{{1,3}}(?P<gap>{_GAP})\d{{3}}(?:(?P=gap)\d{{3}}){{0,4}}(?:[.,]\d{{1,4}})?(?!\d)"
    r"|\d\d?(?:,\d\d){1,4},\d{3}(?:\.\d\d?)?"
    r"|\d++(?:\.\d++|,\d\d?(?![.,]?\d)|'\d\d(?= ?\u20ac))?|(?<![\w.])\.\d++)"
    r"(?=(?: ?(?:[-\u2013]|to) ?\$?\d[\d.,]{0,12})?"
    r"[ -]?\xb0?(?P<unit>[%\u4e07\u5104\u4ebf]|[a-z]{1,12})|))"
)
_IN_AN_ID = re.compile(r"(?:[a-wyz_#]|[a-z\d]-(?<!\d-))\Z")
_PAID = re.compile(
    rf"{_CURRENCY}|dollar|euro|pound|quid|buck|price|total|amount|cost|fee|paid|due|balance|charge"
)
_LABEL = re.compile(r"([a-z_]{2,30})[\\\"']{0,4} ?[:=] ?[\\\"'$\u20ac\u00a3-]{0,5}\Z")
_PER_DAY = re.compile(r" ?(?:[a-z]{3}|\W)? ?(?:/|per |a )(?:night|day)")
_COMPOUND = re.compile(
    r"(?<![\d/.])(?:(?P<whole>\d{1,3})[ -]?)?(?:(?<!\d)(?P<over>[1-7])/(?P<under>[2348])(?![\d/])"
    r"|(?P<sign>[\u00bc-\u00be\u2153\u2154]))"
    r"|(?<!\d)(?P<large>\d\d?) ?(?:(?P<feet>'|ft|feet|foot)|h|hrs?|hours?)(?:,| and)? ?"
    r"(?P<small>\d\d?)(?!\d)"
)
_SHARE = re.compile(r"percent|pct|discount|tax|vat|rate")
_SPELLED = re.compile(
    rf"\b(?:half )?(?:an? )?(?:{NUMBER_WORDS})(?:[ -](?:and a half|and|{NUMBER_WORDS})\b){{0,8}}\b"
    r"(?: (?:dollars?|euros?|pounds?|bucks)(?: and)? (?P<cents>[a-z]{3,9}(?:-[a-z]{3,5})?))?"
)
_TENS = re.compile(r"[a-z]{3,5}ty\b")
_NAMED = {"half": (0.5, 2), "twice": (2,), "double": (2,), "both": (2,), "pair": (2,)}
_NAMED |= {"couple": (2,), "split": (2, 3, 4, 5), "quarter": (0.25, 3, 4), "triple": (3,)}
_NAMED |= {"annual": (12,), "year": (12,), "week": (7, 52), "fortnight": (14,), "first": (1,)}
_NAMED |= {"second": (2,), "third": (3,), "fourth": (4,), "fifth": (5,), "a grand": (1000,)}
_NAMED |= {"and i ": (2,), "me and": (2,), "wife": (2,), "husband": (2,), "each": (2, 3)}
_NAMED |= {"an hour": (1, 60), "half an hour": (0.5, 30)}
_NAMED_AS = re.compile(rf"\b(?:{'|'.join(sorted(_NAMED, key=len, reverse=True))})")


class Figure(NamedTuple):
    value: float
    unit: str = ""
    """The word or sign that follows it."""
    label: str = ""
    """Its key, in JSON and the like."""
    is_money: bool = False
    is_said: bool = False
    """By a person or the assistant, and not by a tool."""

    @property
    def is_share(self) -> bool:
        is_named = bool(_SHARE.search(self.label)) and self.value <= 50 and not self.is_money
        return self.unit in ("%", "percent", "pct") or is_named

    def forms(self) -> Iterator[float]:
        """In other units."""
        yield self.value
        yield from conversions(self.value, "tonne" if self.unit in ("t", "ton") else self.unit)
        if self.is_share or self.unit in ("cent", "cents", "p"):
            yield self.value / 100
        if self.unit in ("f", "c"):
            yield (self.value - 32) / 1.8 if self.unit == "f" else self.value * 1.8 + 32


def is_written(number: float, text: str) -> bool:
    """In digits, with any separators. The sign is not compared, since ledgers have many ways."""
    if not isfinite(number):
        return False
    whole, _, fraction = f"{abs(number):,.6f}".rstrip("0").partition(".")
    start = f"{_GAP}?".join(whole.split(","))
    if not fraction:
        end = r"(?:[.,]0{1,4}(?!\d)|(?!\d|[.:]\d|[,']\d{3}(?!\d)|,\d\d ?(?:\u20ac|eur)|-\d\d-))"
    else:
        end = rf"[.,]{fraction}0{{0,4}}(?!\d)"
    if not fraction and re.search(rf",{start},", text):
        return True  # A cell of a CSV row.
    pattern = end if whole == "0" and fraction else start + end
    for found in re.finditer(pattern, text):
        before = text[max(0, found.start() - 4) : found.start()]
        if pattern == end:
            if not re.search(r"[1-9]\Z|\d0\Z", before):
                return True
        elif not re.search(r"\d[.:]?\Z|-\d\d-\Z|\d{3}-\Z|[a-z]-\Z|_\Z", before):
            return True
    return False


def figures_in(text: str, *, is_said: bool = False) -> Iterator[Figure]:
    """`text` is in lower case. "1.252" gives both of its readings."""
    for found in _FIGURE.finditer(text):
        if not (written := found["number"]) or len(written) > 24:
            continue
        before, unit = text[max(0, found.start() - 36) : found.start()], found["unit"] or ""
        is_priced = unit != "%" and bool(
            _PAID.search(f"{before[-5:]} {text[found.end() : found.end() + 8]}")
        )
        if not is_priced and _IN_AN_ID.search(before[-2:]):
            continue
        label = named[1] if (named := _LABEL.search(before)) else ""
        label = "per_day" if _PER_DAY.match(text, found.end()) else label
        is_money = is_priced or bool(
            _PAID.search(label) or label == "shipping" or re.search(r"[.,]\d\d$", written)
        )
        for value in _readings(written):
            if label.endswith("cents"):
                yield Figure(value / 100, "", "price", is_money=True, is_said=is_said)
            yield Figure(value, unit, label, is_money and unit != "%", is_said)
            if scale := _SCALES.get(unit) or _SCALES.get(unit.removesuffix("s")):
                yield Figure(value * scale, "", label, is_money, is_said)
    for found in _SPELLED.finditer(text) if is_said else ():
        unit = re.match(r"(?: \(\d{1,6}\))?[ -]?([a-z]*)", text[found.end() : found.end() + 24])
        values = [v.figure for v in values_of(found[0].replace("half a dozen", "six"))]
        values += [values[0] + values[-1] / 100] if found["cents"] and len(values) > 1 else []
        if len(words := found[0].split(" ", 1)) == 2 and _TENS.match(words[1]):  # "twelve fifty"
            parts = [v.figure for each in words for v in values_of(each)]
            values += [parts[0] * k + parts[-1] * k / 100 for k in (1, 100) if parts]
        word = unit[1] if unit else ""
        is_money = bool(_PAID.search(found[0] + word))
        values += [value * _SCALES[word] for value in values if word in _SCALES]
        yield from (Figure(value, word, "", is_money, True) for value in values)
    yield from map(_compound, _COMPOUND.finditer(text) if is_said else ())
    for word in dict.fromkeys(_NAMED_AS.findall(text)) if is_said else ():
        yield from (Figure(value, "times", is_said=True) for value in _NAMED[word])


def _compound(found: re.Match[str]) -> Figure:
    """As in "1 1/2", "1 h 15" and "5 ft 11"."""
    if found["large"]:
        size, unit = (12, "inch") if found["feet"] else (60, "min")
        return Figure(size * int(found["large"]) + int(found["small"]), unit, is_said=True)
    part = numeric(found["sign"]) if found["sign"] else int(found["over"]) / int(found["under"])
    return Figure(int(found["whole"] or 0) + round(part, 2), is_said=True)


def _readings(written: str) -> Iterator[float]:
    *groups, last = re.split(_GAP, written)
    marks = re.findall(_GAP, written)
    is_grouped = len(last) == 3 and len(set(marks)) == 1 and groups[0] not in ("", "0")
    if is_grouped or not marks:
        yield float("".join([*groups, last]))
    if marks and (not is_grouped or marks == ["."]):
        yield float(f"{''.join(groups)}.{last}")
    if marks[:1] == [" "]:  # A count, and then a price.
        yield from (float(groups[0]), *_readings(written.partition(" ")[2]))


def is_among(number: float, figures: Iterable[Figure]) -> bool:
    """A conversion may be rounded, and a month is 30 days."""
    number = abs(number)
    for figure in figures:
        own, *converted = figure.forms()
        if isclose(number, own) or any(isclose(number, each, rel_tol=0.015) for each in converted):
            return True
        if own >= 1e6 and any(isclose(number * scale, own) for scale in (1e3, 1e6, 1e9)):
            return True
    return False


def numbers_of(value: str | float) -> list[float]:
    """Each reading of it."""
    if isinstance(value, str):
        return [figure.value for figure in figures_in(value.lower())]
    return [abs(value)] if abs(value) < 1e18 else [float("inf")]
