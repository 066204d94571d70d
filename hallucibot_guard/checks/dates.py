"""Whether a date or a time in JSON is one that a text gives, in any common way of writing it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from propcache.api import cached_property

from hallucibot_guard.checks.figures import Figure
from hallucibot_guard.checks.provenance import listed

_MONTHS = (
    "jan january januar janvier enero ene gennaio janeiro januari",
    "feb february februar fevrier fevr fev febrero febbraio fevereiro februari",
    "mar march marz maerz mars marzo marco maart mrt mrz",
    "apr april avril avr abril abr aprile",
    "may mai mayo maggio maio mei",
    "jun june juni juin junio giugno junho",
    "jul july juli juillet juil julio luglio julho",
    "aug august aout agosto ago augustus",
    "sep sept september septembre septiembre settembre setembro",
    "oct october oktober okt octobre octubre ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec december dezember dez decembre diciembre dic dicembre dezembro",
)
_MONTH_OF = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_NAMES = "|".join(_MONTH_OF)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = r"[0-3]?\d(?!\d)(?:st|nd|rd|th|er|\.|o)?"
_TO = r" ?(?:[-\u2013&]|to|and|bis|au|al) ?"
_NAMED = re.compile(
    rf"(?:(?<![\d:])(?:(?P<first>{_DAY}){_TO})?(?P<before>{_DAY})[ /-]?(?:day of |of |de )?)?"
    rf"(?<![a-z])(?P<month>{_NAMES})(?![a-z])\.?"
    rf"(?:[ /-]?(?:the )?(?P<after>{_DAY})(?!:)(?:{_TO}(?P<last>{_DAY})(?![:\d]| ?[ap]m))?)?"
    r"(?:,?[ /-]?(?:de |of )?(?P<year>[12]\d{3})(?!\d)| '(?P<short>\d\d))?"
)
_NUMERIC = re.compile(
    r"(?<![\d])(\d{1,4}) ?[-/.\u5e74\ub144] ?(\d{1,4})(?: ?[-/.\u6708\uc6d4] ?(\d{1,4}))?(?!\d)"
    r"|(?<!\d)((?:19|20)\d\d)([01]\d)([0-3]\d)(?!\d)"
)
_CLOCK = re.compile(
    r"(?<![\d.])([0-2]?\d)(?:[:h.]([0-5]\d)(?::\d\d)?"
    r"|(?= ?(?:[ap]\.?m\b|h\b|uhr|o'clock|[-\u2013]\d)))"
    r" ?(?:([ap])\.?m\b)?"
    r"|\b(?:at|by|from|until|till|after|before|around|um) ([0-2]?\d)\b(?![:.h]\d| ?[ap]\.?m\b)"
)
_OPEN_TIME = re.compile(
    r"noon|midday|midnight|half |quarter|o'clock|\b(?:hours?|hrs?|min(?:ute)?s?|eod|cob|1\d{9})"
    r"|\b(?:utc|gmt|[ecmp][sd]?t|cest?|bst|ist|jst|aest)\b|\d ?[+-]\d\d:?[03]0\b"
)
_OPEN_DAY = re.compile(
    r"\b(?:week|fortnight|month|year|quarter|q[1-4]\b|annual|eo[dwm]\b|business|working|few|couple"
    r"|summer|winter|holiday|christmas|easter|every|following|prior|day (?:before|after)|next day"
    r"|wochen|monat|jahr|sema[in]|settiman|mois|mes(?:es|i)?\b|maand|1\d{9})"
)
"""With one of these, more times or days follow from a text than we can work out."""
_MONTHLY = re.compile(r"month|quarter|monat|mois|\bmes|maand")
_RELATIVE = {"tomorrow": 1, "yesterday": -1, "last night": -1, "next week": 7, "a week": 7}
_DAYS = ("day", "night", "tag", "jour", "dia", "giorn", "dag")
_GIVEN = listed("invoice issue issued birth dob signed order purchase effective transaction")
_ENDS = listed("due end expiry expiration deadline until by next follow renewal maturity last")
"""Keys of days that a text states, and of days that are often worked out."""
_TIME = re.compile(
    r"(?:^|[t ])([0-2]?\d)(?::|(?= ?[ap]m))([0-5]\d|)"
    r"(?::\d\d(?:\.\d+)?)? ?(?:([ap])m)?(z|[+-][\d:]{4,5})?$"
)


class Day(NamedTuple):
    """0 stands for a part that is not given."""

    year: int
    month: int
    day: int

    def fits(self, other: "Day") -> bool:
        """A part that either leaves out, or that is spelled in words, may be any."""
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))


def days_in(text: str) -> Iterator[Day]:
    """`text` is in lower case, without accents. "3/4/27" gives each of its readings."""
    for found in _NAMED.finditer(text):
        parts = (found[name] for name in ("first", "before", "after", "last"))
        days = [int(re.sub(r"\D", "", each)) for each in parts if each]
        year = int(found["year"] or 0) or (found["short"] and 2000 + int(found["short"])) or 0
        if found["before"] and found["after"] and not year:  # As in "14 Jan 27".
            yield from (Day(y, _MONTH_OF[found["month"]], days[-2]) for y in _years(days[-1]))
        elif days or year or len(found["month"]) > 3:
            yield from (Day(year, _MONTH_OF[found["month"]], day) for day in days or [0])
    for found in _NUMERIC.finditer(text):
        a, b, *rest = (int(each) for each in found.groups() if each)
        if rest and a > 31:
            readings = [(y, b, rest[0]) for y in _years(a)]
        elif rest:
            readings = [(y, m, d) for y in _years(rest[0]) for m, d in ((a, b), (b, a))]
        elif max(a, b) > 1900:
            readings = [(max(a, b), min(a, b), 0)]
        else:
            mark = text[found.end() : found.end() + 1]
            is_date = re.match(r"\d+ ?/|\d\d-\d\d\b|.{3,5}[.\u65e5]", found[0] + mark)
            readings = [(0, a, b), (0, b, a), (2000 + b, a, 0)] if is_date else []
        yield from (Day(*each) for each in readings if 0 < each[1] <= 12 and each[2] <= 31)


def _years(written: int) -> tuple[int, ...]:
    return (written,) if written > 99 else (2000 + written, 1900 + written)


def is_calendar(value: str) -> bool:
    """Whether a value is a date, a time or both, and nothing more."""
    value = value.strip().lower()[:60]
    rest = _TIME.sub("", value).strip(" ,")
    if re.fullmatch(r"\d{4}-\d\d|\d\d-\d\d|\d{1,4}([-/.])\d\d?\1(?:\d\d|\d{4})", rest):
        return any(days_in(rest)) and bool(re.match(r"\d{4}|[01]\d|.{6}", rest))
    return bool(re.search(r"\d", value) and (not rest or _NAMED.fullmatch(rest)))


class Calendar:
    """The days and times that a text names, and those that follow from its simple periods."""

    def __init__(self, text: str, figures: list[Figure], *, is_foreign: bool) -> None:
        self._text, self._figures, self._is_foreign = text, figures, is_foreign

    def doubts(self, value: str, key: set[str]) -> bool:
        value = value.strip().lower()
        time, rest = _TIME.search(value), _TIME.sub("", value)
        days = [*days_in(rest.replace("-", "/") if len(rest) == 5 else rest)]
        if time and not (_ENDS & key or self._is_foreign) and self._doubts_time(time, days):
            return True
        return bool(days) and all(self._doubts_day(day, key) for day in days)

    @cached_property
    def _days(self) -> list[Day]:
        return list(dict.fromkeys(days_in(self._text)))

    def _doubts_day(self, day: Day, key: set[str]) -> bool:
        text, is_given = self._text, bool(_GIVEN & key and not _ENDS & key)
        if re.search(r"[^\0-\u2bff]|[\u0590-\u0e7f]", text):
            day = day._replace(year=0)  # Its years may be those of another era.
        # A statement covers its month, and a year alone is often written as its first day.
        is_edge = not is_given and not 1 < day.day < 28
        exact = [each for each in self._days if each.day]
        stated = exact if exact and not is_edge else self._days
        if any(map(day._replace(day=0 if is_edge else day.day).fits, stated)):
            return False
        if day[1:] in ((1, 1), (12, 31), (1, 0)) and str(day.year) in text:
            return False
        # Its month may be left out, or be in a language that we do not know.
        rest = (
            rf"(?:st|nd|rd|th)\b(?! of| day| {_NAMES})|\.? (?!{_NAMES})\w{{3,12}}\.?,? {day.year}"
        )
        if re.search(rf"(?<!\d)0?{day.day}(?:{rest})", text) or self._follows(day, is_given):
            return False
        is_open = _OPEN_DAY.search(text)
        is_read = not self._is_foreign or any(f.unit.startswith(_DAYS) for f in self._figures)
        if (is_given and self._days) or (is_read and not is_open):
            return True
        # Two digits swapped, the day for the month, or another day of a month that is there.
        slips = [day._replace(day=int(f"{day.day:02}"[::-1]) or 99)]
        if not (_ENDS & key or "today" in text):
            slips += [Day(day.year, day.day or 99, day.month)]
            slips += [] if is_open else [day._replace(day=0)]
            slips += [] if _MONTHLY.search(text) or not day.day else [day._replace(month=0)]
        return any(slip.fits(each) for slip in slips for each in self._days)

    def _follows(self, day: Day, is_given: bool) -> bool:
        """From a day that is there, by "within 14 days" or "next Tuesday"."""
        text, passed, is_weekday = self._text, list[int](), False
        with suppress(ValueError):
            wanted = date(day.year or 2024, day.month, day.day)
            # A weekday in front of a date only names that date.
            weekday = rf"\b{_WEEKDAYS[wanted.weekday()]}(?:[a-z]{{0,3}}day|s|rs)?\b"
            is_weekday = bool(re.search(rf"{weekday}(?!,? (?:\d\d? )?(?:{_NAMES})\b)", text))
            for each in self._days[:50]:
                with suppress(ValueError):
                    passed.append((wanted - date(each.year or wanted.year, *each[1:])).days)
        gaps: set[float] = {days for word, days in _RELATIVE.items() if word in text}
        if not is_given or "ago" in text:
            gaps.update(map(int, re.findall(r"\bn(?:et ?|/)(\d{1,3})\b", text)))
            gaps.update(f.value for f in self._figures if f.unit.startswith(_DAYS))
            gaps.update(7 * f.value for f in self._figures if f.unit.startswith(("week", "wk")))
        gaps |= {each for gap in gaps if gap > 1 for each in (-gap, gap - 1)}
        if not self._days:
            return is_weekday or bool(gaps) or "today" in text
        # A weekday is told from the day of writing, which mostly comes first.
        near = passed if "today" in text else passed[:1]
        return not gaps.isdisjoint(passed) or (is_weekday and any(-7 <= n <= 14 for n in near))

    @cached_property
    def _minutes(self) -> set[int]:
        found = set()
        for hour, minute, half, bare in _CLOCK.findall(self._text):
            hours = int(hour or bare)
            is_either = not half and hours <= 12 and hour[:1] != "0"
            halves = (0, 12) if is_either else (12 * (half == "p"),)
            start = hours % 12 if half or is_either else hours
            found |= {60 * (start + each) + int(minute or 0) for each in halves}
        return found

    def _doubts_time(self, time: re.Match[str], days: list[Day]) -> bool:
        """A length of time or a zone may lead to another time, and so may words."""
        hours = int(time[1]) % 12 + 12 * (time[3] == "p") if time[3] else int(time[1])
        wanted, given = 60 * hours + int(time[2] or 0), self._minutes
        if wanted in given or wanted in (0, 1439) or f"{hours:02}{wanted % 60:02}" in self._text:
            return False
        if not given:
            return not (days or re.search("morning|noon|evening|night|lunch", self._text))
        return not _OPEN_TIME.search(self._text)
