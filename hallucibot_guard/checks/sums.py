"""Whether an amount that no text gives can have been worked out from those that it does give."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, combinations, pairwise, permutations, product

from hallucibot_guard.checks.figures import Figure

MAX_TERMS, MAX_FACTORS, MAX_SHARES, MAX_GROUP = 24, 10, 4, 10
UNREAD_COUNTS = tuple(Figure(count, is_said=True) for count in (2, 3, 4))
"""Those that a text in another language may give in words."""

_COUNTED = re.compile(r"qty|quantity|count|night|day|hour|month|unit|seat|item|rate|weight|^x$")
_PER_UNIT = re.compile(r"night|daily|hourly|monthly|(?:^|_)(?:per|rate)(?:_|$)")


class Sums:
    """What a few steps of arithmetic give. Amounts are added to amounts and multiplied by counts,
    as almost any number could be reached if all were mixed. The likeliest figures come first."""

    def __init__(self, figures: Sequence[Figure]) -> None:
        plain = [f for f in figures if f.value and f.unit not in ("%", "percent", "pct")]
        terms = [f for f in plain if f.is_money or (f.value >= 10 and _may_be_paid(f))]
        counts = sorted(filter(_is_factor, plain), key=lambda f: f.value > 12 and not f.unit)
        self._terms = _first(MAX_TERMS, sorted(terms, key=lambda each: not each.is_money))
        self._factors = [each for each in _first(MAX_FACTORS + 1, counts) if each != 1]
        shares = _first(MAX_SHARES, (f for f in figures if f.is_share))
        shares = [each / 100 if each >= 1 else each for each in shares if each]
        self._shares = [x for share in shares for x in (share, 1 - share, 1 + share) if x]
        self._groups = defaultdict[str, list[float]](list)
        for each in plain:
            is_cell = not each.is_said and each.value >= 10 and _may_be_paid(each)
            if each.is_money or each.label or is_cell:
                self._groups[each.label or "$" * each.is_money].append(each.value)
        self._groups[" before"] = [*_lines(plain)]
        self._groups[" after"] = [*_lines(plain[::-1])]
        self._rates = _first(MAX_SHARES, (f for f in terms if _PER_UNIT.search(f.label)))
        has_rates = shares or self._rates or any(k < 2 for k in self._factors)
        said = (f for f in figures if f.is_said and f.unit != "times" and f.value != 1)
        is_asked = any(f.is_share or _is_factor(f) for f in said)
        self._may_be_long = has_rates and is_asked and len(self._factors) + len(shares) > 1

    def rule_out(self, number: float) -> bool:
        """With several rates, longer arithmetic could give nearly any figure. Then only a slip of
        the digits tells against it, or an ending that such arithmetic seldom gives."""
        if _is_in(number, at_once := [*self._at_once()]):
            return False
        # A short figure is a slip of some result by chance.
        near = at_once if len(f"{number:.2f}".replace(".", "").strip("0")) > 3 else self._terms
        if any(_is_in(each, near) for each in swaps(number)):
            return True
        further = [*self._in_two_steps()]
        if _is_in(number, further):
            return False
        if near is at_once and any(_is_in(each, further) for each in swaps(number)):
            return True
        is_round = not number % (5 if number < 1000 else 50)
        is_chosen = is_round or f"{number:.2f}".endswith((".99", ".95", ".49"))
        return is_chosen or not self._may_be_long

    def give(self, number: float, *, at_once: bool = False) -> bool:
        """`at_once` is by one step, or as the sum of a list."""
        return _is_in(number, chain(self._at_once(), () if at_once else self._in_two_steps()))

    def _at_once(self) -> Iterator[float]:
        yield from (x for a, b in combinations(self._terms, 2) for x in (a + b, abs(a - b)))
        for term in self._terms:
            yield from (x for k in (1, *self._factors, *self._shares) for x in (term * k, term / k))
        yield from (a * b for a, b in combinations(self._factors, 2))
        rates = {*self._rates, *accumulate(self._rates)}
        yield from (rate * count for rate in rates for count in range(2, 32))
        for group in self._groups.values():
            yield from (*group, *accumulate(group))
            for size in (3, 4) if len(group) <= MAX_GROUP else ():
                yield from map(sum, combinations(group, size))

    def _in_two_steps(self) -> Iterator[float]:
        terms, factors = self._terms[:8], self._factors[:5]
        lines = [term * k for term in terms for k in (*factors, *self._shares[:6])]
        totals = [sum(group) for group in self._groups.values() if len(group) > 1][:10]
        totals += [x for a, b in combinations(terms, 2) for x in (a + b, abs(a - b))]
        yield from [x for a in lines + totals for b in terms for x in (a + b, abs(a - b))]
        steps = [*self._shares, *(1 / k for k in factors[:3])]
        yield from [a * k for a in lines + totals for k in steps]
        yield from map(sum, combinations([term * k for term in terms for k in factors], 2))
        for term, a, b in product(terms, factors, factors):
            yield from (term * a * b, term * (1 - a / b))
        yield from (a / b for a, b in permutations(terms, 2))


def swaps(number: float) -> Iterator[float]:
    """With two neighbouring digits the other way round."""
    text = f"{number:.4f}".rstrip("0")
    for at in range(len(text) - 1):
        if (pair := text[at : at + 2]).isdigit() and pair[0] != pair[1] and (at or pair[1] != "0"):
            yield float(text[:at] + pair[::-1] + text[at + 2 :])


def _lines(figures: Sequence[Figure]) -> Iterator[float]:
    """Each count times the price next to it."""
    for count, price in pairwise(figures):
        is_count = not (count.is_money or count.value % 1) and count.value < 1000
        if is_count and (price.is_money or price.value >= 10):
            yield count.value * price.value


def _may_be_paid(figure: Figure) -> bool:
    is_year = 1990 <= figure.value <= 2100 and not figure.label
    is_id = re.search(r"(?:^|_)(?:id|no|number|zip|code)$", figure.label)
    return not (is_year or is_id)


def _is_factor(figure: Figure) -> bool:
    if figure.is_money:
        return (figure.value < 2 and figure.value != 1) or "rate" in figure.label
    is_count = figure.is_said or _COUNTED.search(figure.label) or _COUNTED.search(figure.unit)
    return figure.value <= (1000 if is_count else 200 if figure.value % 1 else 0)


def _first(count: int, figures: Iterable[Figure]) -> list[float]:
    return list(dict.fromkeys(each.value for each in figures))[:count]


def _is_in(number: float, results: Iterable[float]) -> bool:
    """To the cent, or to the unit if the number is a large and whole one."""
    slack = 0.5 if number >= 1000 and not number % 1 else 0.00999 if number >= 1 else 0.00501
    low, high = number - slack, number + slack
    return any(True for result in results if low <= result <= high)
