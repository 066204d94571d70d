"""What can be told of a claim without a model: the values, names and words that sources lack."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from hallucibot_guard.checks.assertion import asserting
from hallucibot_guard.checks.echoes import ECHOES, Echoes
from hallucibot_guard.checks.evidence import Evidence, synonyms
from hallucibot_guard.checks.premises import Reading
from hallucibot_guard.checks.reckoning.operands import Operands
from hallucibot_guard.checks.reckoning.ways import reckoned
from hallucibot_guard.checks.values import Value, is_sum, restated, scale_of, values_of, worked_out
from hallucibot_guard.inference.claim_model import Mark, Pair
from hallucibot_guard.meaning.words import thesaurus
from hallucibot_guard.retrieval.ranker import term_weights, terms_of
from hallucibot_guard.risk.cues import english

MAX_VALUES, MAX_RIVALS, MAX_NEAR = 16, 24, 120
NEAR_CHARACTERS = 40
CLEARLY = 0.15
MARKS = (
    *("", "close", "elsewhere", "asked", "reworded", "new", "name"),
    *("placed", "rivalled", "misplaced", "converted", "distant", "echoed"),
    *("summed", "worked", "workable", "slight", "number"),
    *(*ECHOES, "operand"),
)
"""Those of a claim's words, of its values that are given, of those that are not, and of its
premise. Models learn the order."""
DERIVED = ("summed", "worked", "workable", "number")
Span = tuple[int, int]

_NAME = re.compile(r"\b[A-Z][a-z]{2,}|\b(?=[A-Z]{0,30}\d)[A-Z][A-Z\d]{4,30}\b")
"""Or a code, such as a booking's."""
_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True, slots=True)
class Cues:
    measures: dict[str, float]
    """Each from 0 to 1. A checker's manifest weighs them."""
    marks: tuple[Mark, ...]
    """How the sources account for each word and value of the claim, which the model is told."""
    derived: tuple[Value, ...]
    """Its values that no text gives. They are either worked out or invented."""

    @property
    def strange(self) -> list[Span]:
        """The values and names that they do not account for."""
        return [(a, b) for a, b, mark in self.marks if MARKS[mark] in ("number", "name")]


class Known:
    """The values and words of the sources, and of what the user said."""

    def __init__(
        self, evidence: Evidence, asked: str, go_on: Callable[[], None] = lambda: None
    ) -> None:
        self._evidence, self._asked = evidence, frozenset(terms_of(asked))
        self._theirs = list(values_of(asked))
        self._values: list[list[Value]] = []
        self._written: dict[float, dict[str, Value]] = defaultdict(dict)
        self._mentions: list[list[Value]] = []
        scales = dict[int, float]()
        for unit in evidence.units:
            go_on()
            values = [*values_of(unit.text)]
            if k := scale_of(unit.text) or scales.get(unit.source):
                scales[unit.source], bare = k, [v for v in values if not v.kind]
                values += [replace(v, amount=k * v.amount, figure=k * v.figure) for v in bare]
            values += [other for value in values for other in restated(unit.text, value)]
            self._mentions.append(values)
            self._values.append(list({(v.kind, v.amount): v for v in values}.values()))
            for value in self._values[-1]:
                self._written[value.figure][value.kind] = value
        self.operands = Operands(evidence, self._mentions, asked)

    def cues(self, reading: Reading, earlier: Sequence[str]) -> Cues:
        """`earlier` are the answer's last claims before this one."""
        text = reading.claim.text
        found, marks = defaultdict[str, float](float), list[tuple[int, int, str]]()
        held = frozenset[str]().union(*(self._evidence.units[p].terms for p in reading.closest[:2]))
        unheard = set()
        for word in _WORD.finditer(text):
            for term in terms_of(word[0])[:1]:
                marks.append((*word.span(), mark := self._heard(word[0], term, held)))
                unheard |= {term} if mark == "new" else set()
        values = list(islice(values_of(text), MAX_VALUES))
        said = [value for claim in earlier for value in islice(values_of(claim), MAX_VALUES)]
        near = [(p, v) for p in sorted(reading.places) for v in self._values[p]][:MAX_NEAR]
        derived = list[Value]()
        for value in values:
            standing, degree = self._standing(value, values, said, reading, near)
            found[standing] = max(found[standing], degree)
            derived += [value] * (standing in DERIVED)
            is_unclear = standing == "misplaced" and degree < CLEARLY
            marks.append((value.start, value.end, "rivalled" if is_unclear else standing))
        weights = term_weights(text)
        new = {t for t in weights if t not in self._evidence and t not in self._asked}
        names = self._new_names(text, new, values)
        marks += [(start, end, "name") for start, end in names]
        whole, asserts = sum(weights.values()) + 3, asserting(reading.claim.own)
        strangeness = sum(weight for term, weight in weights.items() if term in unheard)
        found |= {
            "name": float(bool(names)),
            "words": sum(weight for term, weight in weights.items() if term in new) / whole,
            "asserts": asserts,
            "unheard": asserts * strangeness / (strangeness + 10),
            "covered": sum(weight for term, weight in weights.items() if term in held) / whole,
        }
        numbered = tuple((a, b, MARKS.index(mark)) for a, b, mark in marks)
        return Cues(dict(found), numbered, tuple(derived))

    def pair(self, reading: Reading, cues: Cues, earlier: Sequence[str]) -> tuple[Pair, float]:
        """What a chat checker is given, and how unlikely the claim's derived values are."""
        text, units = reading.claim.text, self._evidence.units
        values = [v for v in islice(values_of(text), MAX_VALUES) if not _is_article(v)]
        at = len(reading.premise) - len(self._evidence.text(reading.places))
        before, starts = reading.premise[:at], {("asked", -1): len("Asked: ")}
        found = [*Echoes(text, values, (), ()).found_in(before, values_of(before), 0)]
        echoes = Echoes(text, values, self._asked, self._theirs)
        for place in sorted(reading.places):
            found += echoes.found_in(units[place].text, self._mentions[place][:MAX_NEAR], at)
            starts["source", place], at = at, at + len(units[place].text) + 1
        sums = list(map(reckoned, self.operands.slots(reading, cues.derived, earlier)))
        for origin, place, used in (operand for each in sums for operand in each.operands):
            if at := starts.get((origin, place), 0):
                found.append((at + used.value.start, at + used.value.end, "operand"))
        numbered = tuple((start, end, MARKS.index(name)) for start, end, name in found)
        unlikely = max((each.unlikeliness for each in sums), default=0)
        return Pair(reading.premise, text, cues.marks, numbered), unlikely

    def _heard(self, word: str, term: str, held: frozenset[str]) -> str:
        if term in self._evidence:
            return "close" if term in held else "elsewhere"
        if term in self._asked:
            return "asked"
        return "reworded" if any(t in self._evidence for t in synonyms(word.lower())) else "new"

    def _standing(
        self,
        value: Value,
        beside: list[Value],
        earlier: list[Value],
        reading: Reading,
        near: list[tuple[int, Value]],
    ) -> tuple[str, float]:
        """How the sources account for a value, as the name of a cue and its degree."""
        written = self._written.get(value.figure, {}).values()
        if _is_article(value):
            return "", 0
        if same := [(place, each) for place, each in near if value.equals(each)]:
            if not any(each.figure == value.figure for _, each in same):
                return "converted", 1
            rivals = [
                (p, each) for p, each in near if value.is_like(each) and not value.equals(each)
            ]
            ours = _around(reading.claim.text, terms_of(reading.claim.text), value)
            lead = self._fit(ours, rivals) - self._fit(ours, same)
            return ("misplaced", lead) if lead > 0 else ("placed", -lead)
        if any(map(value.equals, written)):
            return "distant", 1
        if any(map(value.equals, self._theirs)):
            return "echoed", 1
        if any(value.rounds(each) for _, each in near):
            return "converted", 1
        closest = [each for place in reading.closest for each in self._values[place]]
        given = [*self._theirs, *(each for _, each in near)]
        # The answer's own figures are operands only if they come from somewhere.
        own = [v for v in beside if v.start < value.start or any(map(v.equals, given))] + earlier
        if is_sum(value, [*self._theirs, *own], closest):
            return "summed", 1
        if worked_out(value, [*self._theirs, *own, *closest]):
            return "worked", 1
        if worked_out(value, [*own, *given]):
            return "workable", 1
        if value.kind in ("weekday", "month") or (value.is_spelled and value.figure < 4):
            return "slight", 1
        return "number", 1

    def _fit(self, ours: dict[str, float], among: list[tuple[int, Value]]) -> float:
        """How many of the words around the value are around one of these, at best."""
        units = self._evidence.units
        theirs = (_around(units[p].text, units[p].terms, each) for p, each in among[:MAX_RIVALS])
        shared = (sum(min(w, each.get(term, 0)) for term, w in ours.items()) for each in theirs)
        return max(shared, default=0) / (sum(ours.values()) + 1)

    def _new_names(self, text: str, new: set[str], values: Sequence[Value]) -> list[Span]:
        found = []
        for name in _NAME.finditer(text):
            word, opens = name[0].lower(), not text[: name.start()].strip()[-1:].isalnum()
            is_common = opens and is_plain_word(word)
            is_value = any(each.start <= name.start() < each.end for each in values)
            if not (is_common or is_value or new.isdisjoint(terms_of(word))):
                # "German" is a form of "Germany".
                forms = [f for f in thesaurus().same(frozenset({word})) if f[:2] == word[:2]]
                if not any(term in self._evidence for term in terms_of(" ".join(forms))):
                    found.append(name.span())
        return found


def is_plain_word(word: str) -> bool:
    """So that its capital at a sentence's start does not make it a name."""
    is_listed = thesaurus().parts_of_speech(thesaurus().lemmas(word))
    return bool(is_listed) or word.endswith(("ed", "ing")) or english().zipfs([word])[0] > 4.2


def _is_article(value: Value) -> bool:
    """As in "one of them"."""
    return value.is_spelled and value.figure == 1 and not value.kind


def _around(text: str, terms: Iterable[str], value: Value) -> dict[str, float]:
    """Its sentence's terms. Those close to it count double."""
    close = text[max(value.start - NEAR_CHARACTERS, 0) : value.end + NEAR_CHARACTERS // 2]
    weights = dict.fromkeys(sorted(terms), 0.5) | dict.fromkeys(terms_of(close), 1.0)
    own = terms_of(text[value.start : value.end])
    return {term: weight for term, weight in weights.items() if term not in own}
