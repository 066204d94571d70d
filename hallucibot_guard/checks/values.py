"""Numbers, amounts, dates and times as values, so that "two weeks" is "14 days"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import combinations, permutations, product
from math import isclose

MAX_OPERANDS = 24
DAY, MONTH = 86_400, 2_629_800

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: n for n, word in enumerate(_ONES.split())}
_SPELLED |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6}
_SCALES |= {"billion": 1e9, "bn": 1e9, "trillion": 1e12}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WEEKDAYS = "mon tue wed thu fri sat sun".split()  # noqa: SIM905
_MEASURES: dict[str, dict[str, float]] = {
    "duration": {
        "ms millisecond": 0.001,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "d day night": DAY,
        "wk week": 7 * DAY,
        "fortnight": 14 * DAY,
        "mo month": MONTH,
        "yr year": 12 * MONTH,
        "decade": 120 * MONTH,
    },
    "size": {
        "byte": 1,
        "kb kib kilobyte": 1e3,
        "mb mib megabyte": 1e6,
        "gb gib gig gigabyte": 1e9,
        "tb tib terabyte": 1e12,
    },
    "mass": {
        "mcg \u00b5g microgram": 1e-6,
        "mg milligram": 1e-3,
        "g gram": 1,
        "kg kilo kilogram": 1e3,
        "tonne": 1e6,
        "oz ounce": 28.3495,
        "lb": 453.592,
    },
    "length": {
        "mm millimetre millimeter": 1e-3,
        "cm centimetre centimeter": 0.01,
        "m metre meter": 1,
        "km kilometre kilometer": 1e3,
        "inch inche": 0.0254,
        "ft foot feet": 0.3048,
        "mi mile": 1609.34,
    },
    "volume": {"ml millilitre milliliter": 1e-3, "l litre liter": 1},
    "percent": {"% percent pct": 1},
    "dollars": {"$ usd dollar": 1},
    "euros": {"\u20ac eur euro": 1},
    "pounds": {"\u00a3 gbp": 1},
    "money": {"cent p pence": 0.01},
}
_UNITS = {
    name: (kind, size)
    for kind, units in _MEASURES.items()
    for names, size in units.items()
    for name in names.split()
}
_MONEY = {"dollars", "euros", "pounds", "money"}
_JOINTS = (" ", " and ")
CALENDAR = ("date", "month", "weekday", "time")

_MONTH = (
    r"(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"
    r"Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_WORDS = "|".join(sorted(_SPELLED, key=len, reverse=True))
_LARGE = "dozen|hundred|thousand|million|billion|trillion"
NUMBER_WORDS = f"{_WORDS}|{_LARGE}"
_SPAN = "second|minute|hour|day|week|fortnight|month|year|decade"
_WHOLES = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_HOUR = "|".join([*_ONES.split()[1:13], r"1?\d"])
_MINUTES, _OF_DAY = "(?:five|ten|twenty(?:-five)?)", "morning|afternoon|evening"
_VALUE = re.compile(
    r"(?<!\d)(?P<year>\d{4})[-/](?P<month>[01]\d)[-/](?P<day>[0-3]\d)T?"
    r"|(?<![\d.])(?P<one>[0-3]?\d)[/.](?P<other>[0-3]?\d)[/.](?P<in_year>\d{4})\b"
    rf"|\b(?P<nth>[0-3]?\d)(?:st|nd|rd|th)? (?:of )?(?P<of_month>{_MONTH})"
    rf"|\b(?P<named>{_MONTH})(?:\.? (?:the )?(?P<its_day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![:,.]\d))?"
    r"|\b(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)days?|(?-i:Mon|Tue|Wed|Thu|Fri|Sat|Sun))\b"
    r"|(?:(?<![\d:.,])|(?<=,)(?=\d\d:))(?P<hour>[0-2]?\d)"
    r"(?:(?::|\.(?=\d\d ?[ap]\.?m\b))(?P<minute>[0-5]\d)(?::\d\d)?"
    r"|(?= ?[ap]\.?m\b))(?: ?(?P<half>[ap])\.?m\b)?|\b(?P<noon>noon|midday|midnight)\b"
    rf"|\b(?P<part>half past|(?:a )?quarter (?:past|to)|{_MINUTES} past|(?<=at )(?:twenty|ten) to)"
    rf" (?P<of_hour>{_HOUR})\b|\b(?P<sharp>{_HOUR}) (?:o'clock|in the (?P<of_day>{_OF_DAY}))\b"
    r"|\b(?P<quarters>(?:a )?quarter|three[ -]quarters) of an hour\b"
    rf"|\b(?P<parts>a|one|two|three|four)[ -](?P<whole>{'|'.join(_WHOLES)})s?"
    r"(?= of\b| off\b|(?<!quarter)(?:[.,;]| in\b))"
    r"|\b(?P<numbered>part|passage|stage|step|option|tip) \d(?=[:,)] | says)"
    r"|(?P<sign>[$\u20ac\u00a3] ?|\b(?:USD|EUR|GBP) )?"
    r"(?:(?<!\d)(?P<digits>\d{1,3}(?:[,\u202f\xa0]\d{3}){1,6}(?!\d)(?:\.\d{1,9})?"
    r"|\d{1,3}(?:\.\d{3}){1,6},\d{1,2}(?!\d)|\d{1,40}(?:\.\d{1,9}|,\d{1,2}(?![\d,]))?)"
    rf"|\b(?P<words>(?:{_WORDS})(?:(?:[ -]|(?<=hundred) and )(?:{_WORDS}|{_LARGE})){{0,6}})\b"
    rf"|\b(?P<single>(?:half an?|an?)(?= )|half(?=-))(?=.(?:full |whole )?(?:{_SPAN}|{_LARGE})\b))"
    rf"(?P<and_half> and a half)?(?: ?(?P<scale>{_LARGE}|bn|(?<=\d)[km])\b)?"
    r"(?:(?=(?: ?[-\u2013] ?| to | or )\d[\d.,]{0,12}(?P<shared>%| ?[a-z]{1,12}))|)"
    r"(?=(?P<unit>[ -]?(?:(?:business|working|calendar|full|whole|more|extra|paid) )?"
    r"(?:per cent|[%$\u20ac\u00a3]|[a-z\u00b5]{1,14})\b| ?[%$\u20ac\u00a3])|)",
    re.I,
)
_IN_BULK = re.compile(
    r"(?:[$\u20ac\u00a3]|\b(?:USD|EUR|GBP) ?)['\u2019]?(?P<short>000s?|k|m|bn)\b(?![,.]\d)"
    r"|(?:\bin (?:\S{1,3} )?|\((?:[^\s\d]{1,3} )?|[$\u20ac\u00a3] ?)"
    r"(?P<long>thousand|million|billion)(?:s\b|(?=\)))",
    re.I,
)
_DEGREES = re.compile(r" ?(?:\u00b0 ?|degrees )([CF])")
_IN_CENTS = re.compile(r"(?:cents|pence|minor units)\W{0,2}(?:is |[:=] ?)?$", re.I)
_ROUGHLY = re.compile(
    r"(?:about|around|roughly|approximately|nearly|almost|over|under|than|some|close to|~) ?$", re.I
)


@dataclass(frozen=True, slots=True)
class Value:
    kind: str
    """What it measures. A bare number has none."""
    amount: float
    """In the kind's smallest unit. A date is its day of a leap year."""
    figure: float
    """As it is written."""
    start: int = 0
    end: int = 0
    is_rough: bool = False
    is_spelled: bool = False
    either_half: bool = False
    """A time that may be before noon or after."""

    @property
    def unit(self) -> float:
        """The size of the unit that it is written in."""
        return self.amount / self.figure if self.figure else 1

    @property
    def is_money(self) -> bool:
        return self.kind in _MONEY

    @property
    def is_moment(self) -> bool:
        return self.kind in CALENDAR

    def is_like(self, other: "Value") -> bool:
        kinds = {self.kind, other.kind}
        return len(kinds) == 1 or ("money" in kinds and kinds <= _MONEY)

    def equals(self, other: "Value") -> bool:
        """A bare number may be any amount that is written so, as in a table or in JSON."""
        if self.kind == other.kind == "time":
            period = DAY / 2 if self.either_half or other.either_half else DAY
            return (self.amount - other.amount) % period == 0
        if self.is_like(other):
            # A month is 30 days or 4 weeks, and a gigabyte is 1,000 or 1,024 megabytes.
            is_converted = not isclose(self.amount * other.figure, other.amount * self.figure)
            slack = _slack(self, other) if is_converted else 1e-9
            return isclose(self.amount, other.amount, rel_tol=slack)
        if {self.kind, other.kind} == {"date", "month"}:
            return self.kind == "month" and _day(other.amount).month == self.amount
        if "" not in (self.kind, other.kind) or {self.kind, other.kind} & {"month", "weekday"}:
            return False
        bare, measured = (other, self) if self.kind else (self, other)
        hundredfold = {"percent": 0.01} | dict.fromkeys(_MONEY, 100)
        forms = (measured.figure, measured.amount * hundredfold.get(measured.kind, 1))
        return any(isclose(bare.amount, form) for form in forms[: 2 - (measured.kind in CALENDAR)])

    def rounds(self, other: "Value") -> bool:
        if self.kind in CALENDAR or (self.kind and other.kind and not self.is_like(other)):
            return False
        ours, theirs = (v.amount if self.is_like(other) else v.figure for v in (self, other))
        is_year = not self.kind and 1000 < ours < 2100
        return not is_year and isclose(ours, theirs, rel_tol=0.06 if self.is_rough else 1e-9)


def _slack(one: Value, other: Value) -> float:
    if one.kind == "duration":
        return 0.085 if any(v.amount >= MONTH * v.figure for v in (one, other)) else 1e-9
    return 0.025 if one.kind in ("size", "mass", "length") else 1e-9


def conversions(figure: float, unit: str) -> Iterator[float]:
    """The same measure in each other unit of its kind."""
    kind, own = _UNITS.get(unit) or _UNITS.get(unit.removesuffix("s")) or ("", 1)
    return (figure * own / size for size in _MEASURES.get(kind, {}).values() if size != own)


def scale_of(text: str) -> float | None:
    """What a heading such as "in thousands" says that the bare figures after it count."""
    found = _IN_BULK.search(text)
    return _SCALES.get((found["short"] or found["long"]).lower(), 1e3) if found else None


def restated(text: str, value: Value) -> Iterator[Value]:
    """A bare number as an answer may give it: on the other scale of temperature, or as money."""
    if value.kind:
        return
    if degrees := _DEGREES.match(text, value.end):
        own = -value.figure if text[: value.start].endswith(("-", "\u2212")) else value.figure
        other = abs(round(own * 1.8 + 32 if degrees[1] == "C" else (own - 32) / 1.8))
        yield replace(value, amount=other, figure=other)
    elif _IN_CENTS.search(text[max(value.start - 20, 0) : value.start]):
        yield replace(value, kind="money", amount=value.figure / 100, figure=value.figure / 100)


def values_of(text: str) -> Iterator[Value]:
    last = None
    for value in _each(text):
        if last and (
            more := _remainder(last, text[last.end : min(value.start, last.end + 12)], value)
        ):
            figure = last.figure + more / last.unit
            last = replace(last, amount=last.amount + more, figure=figure, end=value.end)
        else:
            yield from [last] if last else ()
            last = value
    yield from [last] if last else ()


def _remainder(whole: Value, joint: str, rest: Value) -> float:
    """What the second value adds to the first, in "3 hours 30 minutes" or "six pounds fifty"."""
    if whole.kind == rest.kind == "duration":
        return rest.amount * (joint in _JOINTS and whole.amount > rest.amount)
    is_price = joint in (" pound ", " pounds ") or (whole.is_money and joint == " ")
    is_change = whole.is_spelled and rest.is_spelled and not rest.kind and 5 <= rest.figure < 100
    return rest.figure / 100 * bool(is_price and is_change and whole.amount)


def _each(text: str) -> Iterator[Value]:
    for found in _VALUE.finditer(text):
        with suppress(ValueError):
            for value in _read(found):
                is_rough = bool(_ROUGHLY.search(text[max(found.start() - 15, 0) : found.start()]))
                end = value.end or found.end()
                yield replace(
                    value, start=found.start(), end=end, is_rough=is_rough or value.is_rough
                )


def _read(found: re.Match[str]) -> Iterator[Value]:
    if found["year"]:
        yield Value("", int(found["year"]), int(found["year"]))
        yield _date(int(found["month"]), int(found["day"]))
    elif found["in_year"]:
        yield Value("", int(found["in_year"]), int(found["in_year"]))
        # Either may be the month.
        for month, day in permutations((int(found["one"]), int(found["other"]))):
            yield from [_date(month, day)] if month <= 12 else ()
    elif name := found["of_month"] or found["named"]:
        month = _MONTHS.index(name[:3].lower()) + 1
        if written := found["nth"] or found["its_day"]:
            yield _date(month, int(written))
        elif name != "May" or found.start():
            yield Value("month", month, month)
    elif found["weekday"]:
        weekday = _WEEKDAYS.index(found["weekday"][:3].lower())
        yield Value("weekday", weekday, weekday)
    elif found["noon"]:
        yield Value("time", 0 if found["noon"].lower() == "midnight" else DAY / 2, 12)
    elif found["hour"] or found["of_hour"] or found["sharp"]:
        yield _time(found)
    elif found["quarters"]:
        minutes = 45 if found["quarters"].lower().startswith("three") else 15
        yield Value("duration", 60 * minutes, minutes, is_spelled=True)
    elif found["whole"]:
        share = 100 * _SPELLED.get(found["parts"].lower(), 1) / _WHOLES[found["whole"].lower()]
        yield Value("percent", share, share, is_rough=True, is_spelled=True)
    elif not found["numbered"]:  # "Step 2:" only gives the answer its order.
        yield _amount(found)


def _time(found: re.Match[str]) -> Value:
    written = (found["hour"] or found["of_hour"] or found["sharp"]).lower()
    hour, minutes = _SPELLED.get(written) or int(written), float(found["minute"] or 0)
    if part := (found["part"] or "").lower():
        minutes = 30 if "half" in part else 15 if "quarter" in part else _spelled(part)
        minutes *= 1 if part.endswith("past") else -1
    half = (found["half"] or found["of_day"] or "").lower()
    of_day = hour % 12 + 12 * (half not in ("a", "morning")) if half else hour % 24
    either = not half and hour <= 12 and written[0] != "0"
    return Value("time", 3600 * of_day + 60 * minutes, hour % 12 or 12, either_half=either)


def _date(month: int, day: int) -> Value:
    return Value("date", date(2024, month, day).timetuple().tm_yday, day)


def _day(of_year: float) -> date:
    return date.fromordinal(date(2023, 12, 31).toordinal() + int(of_year))


def _amount(found: re.Match[str]) -> Value:
    if digits := found["digits"]:
        is_decimal_comma = re.search(r",\d{1,2}$", digits)
        digits = digits.replace(".", "").replace(",", ".") if is_decimal_comma else digits
        figure = float(re.sub(r"[^\d.]", "", digits))
    elif found["words"]:
        figure = _spelled(found["words"])
    else:
        figure = 0.5 if len(found["single"]) > 2 else 1
    figure += 0.5 * bool(found["and_half"])
    scale, sign = (found["scale"] or "").lower(), (found["sign"] or "").strip().lower()
    if found["scale"] == "m" and not sign:
        return Value("length", figure, figure)
    figure *= _SCALES.get(scale, 1)
    written = (found["shared"] or found["unit"] or "").lower().replace("per cent", "%")
    word = sign or re.split(r"[ -]", written)[-1]
    kind, size = _UNITS.get(word) or _UNITS.get(word.removesuffix("s")) or ("", 1)
    end = found.end("unit") if kind and not (sign or found["shared"]) else 0
    return Value(kind, figure * size, figure, end=end, is_spelled=not digits)


def _spelled(words: str) -> float:
    total = part = 0.0
    for word in re.findall(r"[a-z]+", words.lower()):
        if (scale := _SCALES.get(word, 0)) > 100:
            total, part = total + part * scale, 0
        else:
            part = part * scale if scale else part + _SPELLED.get(word, 0)
    return total + part


def is_sum(value: Value, named: Sequence[Value], others: Sequence[Value]) -> bool:
    """Whether it is one of the named values, plus or minus any other."""
    pairs = product(_distinct(named, value), _distinct([*named, *others], value))
    return any(
        _is_result(value, kind, amount, exactly=True)
        for pair in pairs
        for one, other in permutations(pair)
        if one != other
        for kind, amount in _sums(one, other)
    )


def _distinct(operands: Sequence[Value], result: Value) -> list[Value]:
    found = {(each.kind, each.amount): each for each in operands if not result.equals(each)}
    return list(found.values())[:MAX_OPERANDS]


def worked_out(value: Value, operands: Sequence[Value]) -> bool:
    """Whether one step of arithmetic on the operands gives the value, or a longer sum does."""
    distinct = _distinct(operands, value)
    pairs = permutations(distinct, 2)
    results = (each for pair in pairs for each in (*_sums(*pair), *_products(*pair)))
    if any(_is_result(value, kind, amount) for kind, amount in results):
        return True
    terms = [v.amount for v in distinct if value.is_like(v) and v.kind not in CALENDAR][:8]
    return any(isclose(sum(some), value.amount) for some in [terms, *combinations(terms, 3)])


def _is_result(value: Value, kind: str, amount: float, *, exactly: bool = False) -> bool:
    if value.kind in CALENDAR or kind in CALENDAR:
        return value.kind == kind and value.equals(Value(kind, amount, amount))
    if kind == "duration" and not value.kind:
        # In "that leaves you 11", the unit goes without saying.
        return any(isclose(value.figure * size, amount) for size in (3600, DAY, 7 * DAY, MONTH))
    ours = value.amount if kind and value.kind else value.figure
    if not isclose(ours, amount, rel_tol=0.06):
        return False
    if kind and value.kind and not value.is_like(Value(kind, amount, amount)):
        return False
    if exactly:
        return isclose(ours, amount)
    is_rounded = ours >= 10 or ours % 1 > 0
    decimals = len(f"{ours:.4f}".rstrip("0").partition(".")[2])
    return isclose(ours, amount, rel_tol=0.03 if value.is_rough else 1e-9) or (
        is_rounded and round(amount, decimals) == ours
    )


def _sums(one: Value, other: Value) -> Iterator[tuple[str, float]]:
    a, b, kinds = one.amount, other.amount, (one.kind, other.kind)
    if kinds == ("date", "date"):
        yield from (("duration", (a - b + both_ends) * DAY) for both_ends in (0, 1))
    elif kinds == ("time", "time"):
        yield "duration", (a - b) % (DAY / 2 if one.either_half or other.either_half else DAY)
    elif kinds == ("date", "duration") and b % MONTH == 0:
        with suppress(ValueError):
            yield "date", _date((_day(a).month + int(b / MONTH) - 1) % 12 + 1, _day(a).day).amount
    elif kinds in (("date", "duration"), ("date", "")):
        days = b / DAY if other.kind else b
        # Only a leap year has the day that would lie between February and March.
        for end in (a + days, a - days) if days < 366 else ():
            skipped = (a < 60 <= end) - (end <= 60 < a)
            yield from (("date", (each - 1) % 366 + 1) for each in (end, end + skipped))
    elif kinds in (("time", "duration"), ("time", "")):
        yield from (("time", a + sign * (b if other.kind else 60 * b)) for sign in (1, -1))
    elif not {*kinds} & {*CALENDAR} and (one.is_like(other) or not other.kind) and one.figure:
        b = b if other.kind else b * a / one.figure
        yield from ((one.kind, a + b), (one.kind, abs(a - b)))


def _products(one: Value, other: Value) -> Iterator[tuple[str, float]]:
    a, b = one.amount, other.amount
    if not (a and b) or {one.kind, other.kind} & {*CALENDAR}:
        return
    if one.is_like(other):
        yield from (("", a / b), ("percent", 100 * a / b), ("percent", 100 * abs(a - b) / b))
    if other.kind == "percent":
        yield from ((one.kind, a * share / 100) for share in (b, 100 + b, 100 - b))
    elif not (other.kind and one.is_like(other)):
        factors = (other.figure, 12) if b == 12 * MONTH else (other.figure,)
        yield from ((one.kind, each) for factor in factors for each in (a * factor, a / factor))
