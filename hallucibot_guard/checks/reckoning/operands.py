"""The values from which one in a claim may have been copied or worked out, and how each fits it."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from hallucibot_guard.checks.evidence import Evidence, synonyms
from hallucibot_guard.checks.premises import Reading
from hallucibot_guard.checks.values import CALENDAR, DAY, MONTH, Value, values_of
from hallucibot_guard.retrieval.ranker import terms_of

Floats = NDArray[np.float32]
MAX_UNITS, MAX_READ, MAX_GIVEN, MAX_EQUAL = 40, 400, 30, 4
"""Of the sources' sentences and values that are read, of the values that become operands, and of
further ones that do because they equal the claim's."""
MAX_SAID = 6
"""Of the values in the question, in the earlier claims, and on each side in the claim itself."""
FADE, PAST_A_COMMA = 0.7, 0.5
CONSTANTS = {
    1: "single next last first yesterday tomorrow another including",
    2: "half halved twice double both pair couple return way fortnight wife husband partner",
    3: "third triple quarterly thrice",
    4: "quarter quarterly week month",
    5: "fifth weekday working week",
    7: "week weekly day daily",
    10: "tenth decade",
    12: "month monthly year yearly annual annually dozen",
    24: "hour hourly day daily",
    30: "day daily month monthly",
    52: "week weekly year yearly annual annually",
    60: "second minute hour hourly",
    100: "percent percentage share cent pence",
    1000: "thousand kg gram km metre litre kw kwh watt",
}
"""What goes without saying, with the words that call for it."""
ORIGINS = ("source", "asked", "earlier", "before", "after", "constant")
KINDS = ("", "money", "percent", "duration", *CALENDAR, "measure")
FORMS = ("same", "other unit", "figure", "share", "less", "more", "hours", "minutes")

_STEPS = {"date": DAY, "weekday": DAY, "month": MONTH, "time": 1}
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")


class Text:
    """A sentence or a question, with its values."""

    def __init__(self, text: str, values: Sequence[Value] | None = None) -> None:
        self.text, self.values = text, [*values_of(text)] if values is None else values

    @cached_property
    def tokens(self) -> list[tuple[int, str, str]]:
        """Each one's place, the token itself, and its term if it has one."""
        found = ((each.start(), each[0].lower()) for each in _TOKEN.finditer(self.text))
        return [(at, word, "".join(terms_of(word)[:1])) for at, word in found]

    @cached_property
    def terms(self) -> dict[str, float]:
        return {term: 1 for _, _, term in self.tokens if term}

    @cached_property
    def mentions(self) -> list["Mention"]:
        return [Mention(value, self, number) for number, value in enumerate(self.values)]


@dataclass(frozen=True)
class Mention:
    value: Value
    text: Text
    number: int = 0

    @cached_property
    def sides(self) -> list[list[tuple[str, str]]]:
        """The tokens before it and after it, the nearest first."""
        start, end, tokens = self.value.start, self.value.end, self.text.tokens
        before = [(word, term) for at, word, term in reversed(tokens) if at < start]
        return [before, [(word, term) for at, word, term in tokens if at >= end]]

    @cached_property
    def near(self) -> list[dict[str, float]]:
        """The terms before it and after it. They count for less the farther they are."""
        found = [dict[str, float](), dict[str, float]()]
        for weights, side in zip(found, self.sides, strict=True):
            weight = 1.0
            for word, term in side[:24]:
                if term:
                    weights.setdefault(term, weight)
                weight *= FADE if term else PAST_A_COMMA if word in ",;(" else 1
        return found

    @cached_property
    def words(self) -> list[str]:
        """Those next to it, each marked with its side."""
        sides = zip("<>", self.sides, strict=True)
        return [f"{mark}{word}" for mark, side in sides for word, _ in side[:3] if word > "9"]

    @cached_property
    def labels(self) -> list[str]:
        """The nearest term on each side."""
        return [next(iter(side), "") for side in self.near]


Origin = tuple[str, int, Mention]
"""One of `ORIGINS`, the place among the sources' sentences or else -1, and the value."""


@dataclass(frozen=True, slots=True)
class Slot:
    """A value's place in a claim. Nothing but `value` tells which number stands in it."""

    value: Value
    traits: Floats
    words: list[str]
    amounts: NDArray[np.float64]
    """Of the operands, in the slot's unit where they have one like it."""
    owners: NDArray[np.int64]
    """A value may give several operands: 20% gives 0.2, 0.8 and 1.2."""
    fits: Floats
    """A row for each operand."""
    neighbours: list[list[str]]
    links: NDArray[np.bool_]
    """For each pair of operands, what they have in common."""
    origins: Sequence[Origin]
    """By owner."""


class Operands:
    """Those of one request's sources and question."""

    def __init__(self, evidence: Evidence, values: Sequence[Sequence[Value]], asked: str) -> None:
        self._evidence, self._asked = evidence, Text(asked)
        self._units = [Text(u.text, each) for u, each in zip(evidence.units, values, strict=True)]
        self._numeric = np.array([p for p, each in enumerate(values) if each], np.int64)

    def slots(
        self, reading: Reading, wanted: Collection[Value], earlier: Sequence[str]
    ) -> Iterator[Slot]:
        """For those values of the claim. `earlier` are the answer's last claims before it."""
        if not wanted:
            return
        claim, places = Text(reading.claim.text), self._places(reading)
        given = [(p, each) for p in places for each in self._units[p].mentions][:MAX_READ]
        said = [each for text in reversed(earlier) for each in Text(text).mentions[:MAX_SAID]]
        words = [word for _, word, term in claim.tokens if term and term not in self._evidence]
        alike = dict.fromkeys((term for word in words for term in synonyms(word)), 1.0)
        context = [claim.terms, alike, self._asked.terms, Text(" ".join(earlier[-1:]), ()).terms]
        context += [{term: 1 for place in reading.closest for term in self._units[place].terms}]
        for own in (each for each in claim.mentions if each.value in wanted):
            value = own.value
            equal = islice((each for each in given if value.equals(each[1].value)), MAX_EQUAL)
            chosen = dict.fromkeys([*given[:MAX_GIVEN], *equal])
            found = [("source", place, each) for place, each in chosen]
            found += [("asked", -1, each) for each in self._asked.mentions[-MAX_SAID:]]
            # The answer cannot vouch for a value by repeating it.
            others = [("earlier", each) for each in said[:MAX_SAID]]
            others += [("before", each) for each in claim.mentions[: own.number][-MAX_SAID:]]
            others += [("after", each) for each in claim.mentions[own.number + 1 :][:MAX_SAID]]
            found += [(name, -1, each) for name, each in others if not value.equals(each.value)]
            found += [("constant", -1, each) for each in _CONSTANTS]
            yield self._slot(own, found, [*own.near, *context], reading, [m for _, m in others])

    def _places(self, reading: Reading) -> list[int]:
        """The sentences with values: those that the model reads, and then those near them."""
        first = [*reading.closest, *sorted(reading.places)]
        near = np.argsort(abs(self._numeric - sum(first[:1])), kind="stable")[:MAX_UNITS]
        places = dict.fromkeys([*first, *self._numeric[near].tolist()])
        return [place for place in places if self._units[place].values][:MAX_UNITS]

    def _slot(
        self,
        own: Mention,
        found: Sequence[Origin],
        context: Sequence[dict[str, float]],
        reading: Reading,
        beside: Sequence[Mention],
    ) -> Slot:
        value, mentions = own.value, [each for _, _, each in found]
        overlaps = self._overlaps(found, context)
        is_like = np.array([value.is_like(each.value) for each in mentions])
        behind = overlaps - overlaps[is_like].max(0, initial=0)
        theirs, stated = self._asked.values, [each.value for each in beside]
        rows = [
            [
                *(origin == name for name in ORIGINS),
                *(origin == "constant" and each.value.figure == k for k in CONSTANTS),
                *(reading.closest[rank : rank + 1] == (place,) for rank in range(3)),
                place in reading.places,
                *_described(each.value),
                each.value.kind == value.kind,
                each.value.amount * value.figure == value.amount * each.value.figure,
                math.log1p(each.value.figure) / 5,
                each.value.figure == 1,
                each.value.figure % 1 > 0,
                1900 < each.value.figure < 2100,
                each.number == 0,
                1 / len(each.text.values),
                origin == "source" and any(map(each.value.equals, stated)),
                origin != "asked" and any(map(each.value.equals, theirs)),
                *(bool(a) and a == b for a in own.labels for b in each.labels),
                *(a[:1] == b[:1] for a, b in zip(own.sides, each.sides, strict=True)),
            ]
            for origin, place, each in found
        ]
        table = np.hstack([np.array(rows, np.float32), is_like[:, None], overlaps, behind])
        forms = [
            (n, *form) for n, each in enumerate(mentions) for form in _forms(each.value, value)
        ]
        owners = np.array([number for number, _, _ in forms])
        named = np.eye(len(FORMS))[[FORMS.index(name) for _, name, _ in forms]]
        traits = [*_described(value), len(theirs) > 0, len(theirs) > 1, own.number == 0]
        traits += [1 / len(own.text.values), min(len(own.text.tokens) / 30, 2), value.is_rough]
        return Slot(
            value,
            np.array(traits, np.float32),
            [*own.words, *(f"?{word}" for _, word, _ in self._asked.tokens if word > "9")],
            np.array([amount for _, _, amount in forms], float),
            owners,
            np.hstack([table[owners], named], dtype=np.float32),
            [mentions[number].words for number in owners],
            _links(mentions)[owners][:, owners],
            found,
        )

    def _overlaps(self, found: Sequence[Origin], context: Sequence[dict[str, float]]) -> Floats:
        """Of what stands before each value, after it, in its sentence and above that, with each
        part of the context. A term that many of the sentences have tells little."""
        terms = {term: n for n, term in enumerate(sorted(set[str]().union(*context)))}
        ours = np.array([[part.get(term, 0) for part in context] for term in terms], np.float32)
        texts = {each.text for origin, _, each in found if origin == "source"}
        spread = Counter(term for text in texts for term in text.terms.keys() & terms.keys())
        theirs = np.zeros((len(found), 4, len(terms)), np.float32)
        for row, (_, place, each) in zip(theirs, found, strict=True):
            lead = self._evidence.units[place].lead if place >= 0 else None
            above = {} if lead is None else self._units[lead].terms
            for column, weights in zip(row, (*each.near, each.text.terms, above), strict=True):
                for term in weights.keys() & terms.keys():
                    column[terms[term]] = weights[term] / math.sqrt(spread[term] or 1)
        overlaps: Floats = np.log1p(theirs @ ours.reshape(len(terms), len(context)))
        return overlaps.reshape(len(found), -1)


_CONSTANTS = [Text(words, [Value("", k, k)]).mentions[0] for k, words in CONSTANTS.items()]


def _described(value: Value) -> list[float]:
    kind = "money" if value.is_money else value.kind if value.kind in KINDS else "measure"
    return [*(kind == each for each in KINDS), value.is_spelled]


def _forms(value: Value, wanted: Value) -> list[tuple[str, float]]:
    """What a value can stand for in arithmetic that ends in the wanted one's unit."""
    is_year = not wanted.kind and 1900 < wanted.figure < 2100
    unit = 12 * MONTH if is_year else _STEPS.get(wanted.kind, wanted.unit)
    if value.kind == "percent":
        share = value.figure / 100
        forms = [("share", share), ("less", 1 - share), ("more", 1 + share)]
        return [("same", value.figure), forms[0]] if wanted.kind == "percent" else forms
    if value.kind == wanted.kind in CALENDAR:
        return [("same", value.amount)]
    if value.kind in ("time", "date", "duration") and (
        wanted.kind == "duration" or (value.kind == "duration" and (is_year or wanted.is_moment))
    ):
        amount = value.amount * (DAY if value.kind == "date" else 1) / unit
        return [("same" if value.unit == unit else "other unit", amount)]
    if value.kind == "time":
        return [("hours", value.amount / 3600), ("minutes", value.amount / 60)]
    if value.kind and value.is_like(wanted):
        return [("same" if value.unit == unit else "other unit", value.amount / unit)]
    if wanted.kind == "time" and not value.kind:
        return [("hours", value.figure * 3600), ("minutes", value.figure * 60)]
    return [("figure", value.amount if value.kind == "date" or value.is_money else value.figure)]


def _links(mentions: Sequence[Mention]) -> NDArray[np.bool_]:
    keys = [(each.value.kind, id(each.text), *each.labels, each.number) for each in mentions]
    ids = dict[object, int]()
    kind, text, before, after, number = np.array(
        [[ids.setdefault(part, len(ids)) if part != "" else -1 for part in key] for key in keys]
    ).T
    figure, order = np.array([(each.value.amount, each.number) for each in mentions]).T
    is_beside, is_named = text[:, None] == text, before[:, None] >= 0
    has_unit = after[:, None] >= 0
    found = [
        kind[:, None] == kind,
        is_beside,
        is_beside & (abs(order[:, None] - order) == 1),
        ~is_beside & (number[:, None] == number),
        is_named & (before[:, None] == before),
        has_unit & (after[:, None] == after),
        (is_named & (before[:, None] == after)) | (has_unit & (after[:, None] == before)),
        figure[:, None] > figure,
        figure[:, None] == figure,
    ]
    return np.stack(found, -1)
