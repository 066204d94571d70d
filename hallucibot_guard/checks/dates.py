"""Whether a date or a time in JSON is one that a text gives, in any common way of writing it."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from hallucibot_guard.checks.figures import Figure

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
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_NTH = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_SPELLED_DAY = re.compile(rf"\b(?:(twenty|thirty)[ -])?({'|'.join(_NTH)})\b")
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
_IN_WORDS = re.compile(r"noon|midday|midnight|half past|quarter (?:past|to)|o'clock")
_ZONE = re.compile(r"\b(?:utc|gmt|[ecmp][sd]?t|cest?|cet|bst|ist|jst|aest)\b|\d ?[+-]\d\d:?[03]0\b")
_RELATIVE = {"today": 0, "tonight": 0, "tomorrow": 1, "yesterday": -1, "last night": -1}
_RELATIVE |= {
    "day after tomorrow": 2,
    "next week": 7,
    "day before": -1,
    "day after": 1,
    "next day": 1,
    "a week": 7,
    "fortnight": 14,
}
_VAGUE = re.compile(
    r"\b(?:(?:end of|start of|early|late|later|mid|sometime)[ -](?:the |this |next )"
    r"(?:week|month|year|quarter)|next (?:month|year|quarter)"
    r"|(?:couple|few) (?:of )?(?:day|week|month)"
    r"|eo[dwm]\b|cob\b|(?:business|working) days|nachste|ubermorgen|prochain|demain|manana"
    r"|proxim[oa]|prossim|domani|amanha|volgende|(?:spring|summer|fall|autumn|winter) \d{4})"
)
"""With one of these, the model must choose a day, and we cannot say that it chose wrongly."""
_SPANS = {"day": 1, "tag": 1, "jour": 1, "dia": 1, "night": 1, "week": 7, "woche": 7}
_SPANS |= {"wk": 7, "semaine": 7, "semana": 7, "settiman": 7, "giorn": 1, "dag": 1}
_ERAS = {"\u662d\u548c": 1925, "\u5e73\u6210": 1988, "\u4ee4\u548c": 2018, "\u6c11\u570b": 1911}
_ERA = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}})")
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
        """A month may be written as its first or last day."""
        is_edge = not other.day and self.day in (1, monthrange(self.year or 2024, self.month)[1])
        return (
            self.month == other.month
            and (self.year == other.year or not (self.year and other.year))
            and (self.day in (0, other.day) or is_edge)
        )


def days_in(text: str) -> Iterator[Day]:
    """`text` is in lower case, without accents. "3/4/27" gives each of its readings."""
    tens = {"twenty": 20, "thirty": 30, None: 0}
    text = _SPELLED_DAY.sub(lambda m: str(tens[m[1]] + _NTH[m[2]]), text)
    text = _ERA.sub(lambda m: str(_ERAS[m[1]] + int(m[2])), text)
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
            is_date = "/" in found[0] or text[found.end() : found.end() + 1] in (".", "\u65e5")
            readings = [(0, a, b), (0, b, a), (2000 + b, a, 0)] if is_date else []
        yield from (Day(*each) for each in readings if 0 < each[1] <= 12 and each[2] <= 31)


def _years(written: int) -> tuple[int, ...]:
    return (written,) if written > 99 else (2000 + written, 1900 + written)


def is_calendar(value: str) -> bool:
    """Whether a value is a date, a time or both, and nothing more."""
    value = value.strip().lower()[:60]
    rest = _TIME.sub("", value).strip(" ,")
    if re.fullmatch(
        r"\d{4}-\d\d(?:-\d\d)?|\d\d?([-/.])\d\d?\1(?:\d\d|\d{4})|\d{4}/\d\d/\d\d", rest
    ):
        return any(days_in(rest))
    if re.fullmatch(r"(?:0\d|1[0-2])-[0-3]\d", rest):
        return True
    return bool(re.search(r"\d", value) and (not rest or _NAMED.fullmatch(rest)))


class Calendar:
    """The days and times that a text names, and those that follow from its periods."""

    def __init__(self, text: str, figures: list[Figure]) -> None:
        self._text, self._figures = text, figures

    def has(self, value: str, *, may_follow: bool = True) -> bool:
        """A day that `may_follow` need not be given, if a period leads to it."""
        value = value.strip().lower()
        time, rest = _TIME.search(value), _TIME.sub("", value)
        days = [*days_in(rest.replace("-", "/") if len(rest) == 5 else rest)]
        first = min((each for each in self._days if each.year), default=Day(0, 0, 0))
        is_later = not days or any(day >= first or not day.year for day in days)
        if may_follow and is_later and _VAGUE.search(self._text):
            return True
        if time and not self._has_time(time, has_day=bool(days)):
            return False
        return not days or any(self._has_day(day, may_follow=may_follow) for day in days)

    def spans(self, number: float) -> bool:
        """Whether so many days, hours or minutes lie between two that it names."""
        days = []
        for each in self._days[:20]:
            with suppress(ValueError):
                days.append(date(each.year or 2024, each.month, each.day).toordinal())
        if any(number - abs(a - b) in (0, 1) for a in days for b in days if a != b):
            return True
        return any(
            (a + number * size) % 1440 in self._minutes for a in self._minutes for size in (1, 60)
        )

    @cached_property
    def _days(self) -> list[Day]:
        return list(dict.fromkeys(days_in(self._text)))

    def _has_day(self, day: Day, *, may_follow: bool) -> bool:
        text, months = self._text, {each.month for each in self._days}
        if any(map(day.fits, self._days)):
            return True
        if day[1:] in ((1, 1), (12, 31), (1, 0)) and re.search(
            rf"(?<![\d/.]){day.year}(?!\d)", text
        ):
            return True
        is_edge = day.day < 2 if day.month % 3 == 1 else day.month % 3 == 0 and day.day >= 30
        if is_edge and re.search(rf"\bq{(day.month + 2) // 3}\b", text):
            return True
        if may_follow and any(day.fits(each._replace(day=0)) for each in self._days if each.year):
            return True  # The first or last day of the month that a statement covers.
        is_near = not months or months & {day.month, day.month - 1}
        if is_near and re.search(rf"\b{day.day}(?:st|nd|rd|th)\b(?! (?:of |day |{_NAMES}))", text):
            return True
        # The month may be in a language that we do not know.
        if not months and re.search(
            rf"(?<!\d)0?{day.day}\.? [^\W\d]{{3,12}}\.?,? {day.year}", text
        ):
            return True
        with suppress(ValueError, OverflowError):
            wanted = date(day.year or 2024, day.month, day.day)
            return self._follows(wanted, by_periods=may_follow)
        return False

    def _follows(self, wanted: date, *, by_periods: bool) -> bool:
        """From a day that is given, by "within 14 days" or "next Tuesday"."""
        text, starts = self._text, list[date]()
        for each in self._days[:50]:
            with suppress(ValueError):
                starts.append(date(each.year or wanted.year, each.month, each.day))
        weekday = rf"\b{_WEEKDAYS[wanted.weekday()]}(?:[a-z]{{0,3}}day|s|rs)?\b"
        # A weekday in front of a date only names that date.
        is_weekday = bool(
            re.search(rf"{weekday}(?!,? (?:\d\d? (?:{_NAMES})|(?:{_NAMES})\.? \d))", text)
        )
        gaps = {days for word, days in _RELATIVE.items() if word in text}
        gaps.update(int(days) for days in re.findall(r"\bnet ?(\d{1,3})\b", text) if by_periods)
        if by_periods and re.search(r"[a-z] (?:wochen|semaines|semanas|settimane)", text):
            gaps.update(range(7, 57, 7))  # We read numbers in words only in English.
        months = set[float]()
        for figure in self._figures if by_periods else ():
            size = next((n for word, n in _SPANS.items() if figure.unit.startswith(word)), 0)
            gaps.update(int(sign * figure.value * size) for sign in (1, -1) if size)
            if figure.unit.startswith(("month", "monat", "mois", "mes", "maand", "year", "jahr")):
                months.add(figure.value * (1 if figure.unit[0] == "m" else 12))
        if not starts:
            return is_weekday or bool(gaps)
        after = wanted + timedelta(1)
        for start in starts:
            gap = (wanted - start).days
            if gap in gaps or (gap > 5 and gap + 1 in gaps) or (is_weekday and -7 <= gap <= 14):
                return True
            for end in (wanted, after):
                passed = 12 * (end.year - start.year) + end.month - start.month
                if end.day == start.day and abs(passed) in months:
                    return True
            if after.day == 1 and 0 <= gap < 62 and re.search(r"end of (?:\w+ )?month", text):
                return True
        return False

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

    def _has_time(self, time: re.Match[str], *, has_day: bool) -> bool:
        hours = int(time[1]) % 12 + 12 * (time[3] == "p") if time[3] else int(time[1])
        wanted, given = 60 * hours + int(time[2] or 0), self._minutes
        if wanted in given or wanted in (0, 1439) or f"{hours:02}{wanted % 60:02}" in self._text:
            return True
        if not given and (has_day or re.search("morning|noon|evening|night|lunch", self._text)):
            return True
        if _IN_WORDS.search(self._text) and wanted % 15 == 0:
            return True
        if time[4] and _ZONE.search(self._text):
            return any((wanted - each) % 30 == 0 for each in given)
        sizes = {"min": 1, "hou": 60, "hr": 60, "hrs": 60, "h": 60}
        spans = {f.value * sizes[f.unit[:3]] for f in self._figures if f.unit[:3] in sizes}
        spans |= {60, 30} if re.search(r"\ban hour", self._text) else set()
        return any(wanted - span in given for span in spans)
