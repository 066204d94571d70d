"""Whether a document speaks against a number that was taken from it."""

import re
from functools import partial
from itertools import permutations
from math import isclose

from propcache.api import cached_property

from hallucibot_guard.checks.arguments import kind_of
from hallucibot_guard.checks.figures import Figure, figures_in, is_among, is_written, numbers_of
from hallucibot_guard.checks.names import is_plain
from hallucibot_guard.checks.provenance import listed
from hallucibot_guard.checks.schemas import Leaf, words_of
from hallucibot_guard.checks.sums import UNREAD_COUNTS, Sums, swaps
from hallucibot_guard.checks.values import conversions

_SUMMED = listed(
    "total sum subtotal net gross tax vat discount saving deposit due balance remaining "
    "outstanding owed change difference consumption usage annual yearly monthly weekly daily hourly"
)
_RESTATED = listed(
    "duration tenure average avg mean age experience count num number year month week day night "
    "hour minute second min sec rate ratio percent percentage pct margin growth per rating line"
)
"""Such a figure may be counted or worked out in more ways than we can try."""
_SCALED = r"thousand|[mb]illion|lakh|crore|\b(?:[tk](?:eur|usd|chf)|000s?|k|m|mm|mn|mio|bn|mrd)\b"
_TOTAL = re.compile(
    r"\b(?P<part>sub[ -]?)?(?:total|(?:amount|balance) due)(?: (?:due|amount|paid|is|of))?"
    r"[\s:=*|\"]{0,12}(?:[a-z]{3} |\W)?(?P<figure>\d[\d.,]{0,20})"
)


class Quantities:
    def __init__(self, text: str, *, is_foreign: bool) -> None:
        # A price's cents are often in a tag of their own.
        self._text, self._is_foreign = re.sub(r"</?(?:sup|span|b|small)>", "", text), is_foreign

    @cached_property
    def figures(self) -> list[Figure]:
        return list(figures_in(self._text, is_said=True))

    @cached_property
    def _sums(self) -> Sums:
        return Sums([*self.figures, *(UNREAD_COUNTS if self._is_foreign else ())])

    @cached_property
    def _totals(self) -> tuple[set[float], set[float]]:
        """The totals that the text states, and its subtotals."""
        stated = set[float](), set[float]()
        for found in _TOTAL.finditer(self._text):
            stated[bool(found["part"])].update(numbers_of(found["figure"]))
        return stated

    def doubts(self, number: float, leaf: Leaf) -> bool:
        words = set(leaf.words)
        # A total that the text gives is to be copied, not worked out.
        is_total = len(leaf.path) == len(leaf.keys) and words - {"amount", "grand"} == {"total"}
        totals, subtotals = self._totals if is_total else ((), ())
        if totals and number in subtotals and number < max(totals) and number not in totals:
            return True
        number /= 100 if words & {"cent", "minor"} and not self.has(number) else 1
        if not number or self.has(number):
            return self._has_another_unit(str(leaf.value))
        is_small = number <= 12 and not number % 1
        is_result = partial(self._sums.give, number, at_once=True)
        if totals or (self._states(leaf) and (is_small or not is_result())):
            return True
        if is_small and isinstance(leaf.value, int | float):
            is_ordered = words & {"quantity", "qty"} and number > 1 and not self._is_foreign
            return bool(is_ordered) and not self._follows(number)
        is_slip = any(is_written(each, self._text) for each in swaps(number))
        is_spelled = not number % 1 and (number <= 100 or not re.search(r"\d", self._text))
        if self._is_foreign and is_spelled:
            return is_slip  # We read numbers in words only in English.
        if 1900 < number < 2100 and not number % 1 and not kind_of(leaf):
            short = rf"(?:['\u2019\u2013/.-] ?|fy ?|\d ?[a-z]{{3}} ?){number % 100:02g}\b|year"
            return not (re.search(short, self._text) or self._follows(number))
        if words & _RESTATED or self._is_converted(leaf):
            return is_slip and number >= 100 and not self._follows(number)
        if words & _SUMMED or "unit" in words:
            return self._sums.rule_out(number) and (is_slip or not self._follows(number))
        if number < 1 and not re.search(r"\d[.,]\d|%|\.\d", self._text):
            return False  # A likelihood.
        is_exact = len(f"{number:.2f}".replace(".", "").strip("0")) > 2 or kind_of(leaf) == "amount"
        return is_slip or not (is_exact and is_result())

    def has(self, number: float) -> bool:
        """A table's heading may say that its figures are thousands or millions."""
        scales = (1e3, 1e5, 1e6, 1e7, 1e9) if re.search(_SCALED, self._text) else ()
        is_there = any(is_written(number / each, self._text) for each in (1, *scales))
        return is_there or is_among(number, self.figures)

    def _follows(self, number: float) -> bool:
        """By one step from any two figures, or from a figure for another period."""
        given = [*dict.fromkeys(each.value for each in self.figures if each.value)][:40]
        pairs = [*permutations(given, 2), *((a, b) for a in given for b in (12, 52, 2080))]
        results = (x for a, b in pairs for x in (a + b, a - b, a * b, a / b))
        return any(isclose(number, each, abs_tol=0.00501) for each in results)

    def _states(self, leaf: Leaf) -> bool:
        """Whether the text gives a figure under the field's own name, or in its unit."""
        *what, unit = leaf.words or [""]
        is_meant = unit not in _RESTATED or all(each in self._text for each in what)
        if what and is_meant and (_RESTATED | _SUMMED).isdisjoint(what):
            return any(each.unit.removesuffix("s") == unit for each in self.figures)
        name = "(?:tax|vat)" if leaf.words in (["tax"], ["vat"]) else "[ _]".join(leaf.words)
        figure = r"(?: ?\(?[\d.]{1,5} ?%\)?)?[\s:=*|\"]{1,12}\W?\d[\d.,]{0,20}+(?! ?%)"
        return len(leaf.path) == 1 and bool(re.search(rf"\b{name}{figure}", self._text))

    def _is_converted(self, leaf: Leaf) -> bool:
        """Into a unit that the key ends in and the text lacks, as in `area_sqm`."""
        keys = (words for key in leaf.keys[:-3:-1] if (words := words_of(key))[1:])
        unit = next(keys, [str(leaf.beside.get("unit", "")).lower()])[-1]
        is_unit = unit and (len(unit) < 2 or any(conversions(1, unit)) or not is_plain(unit))
        return bool(is_unit) and not re.search(rf"(?<![a-z]){re.escape(unit)}", self._text)

    def _has_another_unit(self, quantity: str) -> bool:
        """As "20 g" has, where the source says "20 mg"."""
        ours = next(figures_in(quantity.lower()), None) if quantity[-1].isalpha() else None
        if not (ours and (forms := [*conversions(ours.value, ours.unit)])):
            return False
        theirs = [[*conversions(f.value, f.unit)] for f in self.figures if f.value == ours.value]
        return bool(theirs) and all(each and each != forms for each in theirs)
