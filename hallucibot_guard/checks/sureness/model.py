"""From the log-probabilities of an answer's tokens to the log-odds that it is wrong.

One small network picks the words that give the answer, and a logistic model weighs how sure the
LLM was of them. `hallucibot_training.confidence` trains both.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain
from operator import itemgetter, mul, neg
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from hallucibot_guard.checks.sureness.words import WORD, Floats, Span, Words, declines, words_of
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.risk.bundle import Platt
from hallucibot_guard.wire.logprobs import Token
from hallucibot_guard.wire.sources import is_json

MODEL = Path(__file__).with_name("model.json")
PLACEHOLDER, MOST_SURPRISE = 9999, 15.0
PICKED_FROM = 0.5
"""Of the weight of the word that most likely gives the answer."""
SIDE_NUMBER, SIDE_NAME = 1.5, 2.5
"""The first token of a fact beside the main one was also a choice of what to mention. So much of
its surprise is put down to that."""
SHORT_VALUE_WORDS = 6

_JSON_PART = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*+:)?|-?\d[\d.eE+-]*+|true|false')


class Picker(BaseModel, frozen=True):
    """A network with one hidden layer."""

    hidden: list[list[float]]
    hidden_bias: list[float]
    output: list[float]
    output_bias: float

    @cached_property
    def _arrays(self) -> tuple[Floats, ...]:
        return tuple(map(np.array, (self.hidden, self.hidden_bias, self.output)))

    def picks(self, words: Words) -> list[int]:
        """The likeliest word, and those like it in its clause."""
        hidden, bias, output = self._arrays
        logits = np.maximum(words.cues @ hidden + bias, 0) @ output + self.output_bias
        weights = np.exp(-np.logaddexp(0, -logits))
        best = weights.argmax()
        is_like = (words.clause == words.clause[best]) & (words.is_plain <= words.is_plain[best])
        is_like &= words.is_echo <= words.is_echo[best]
        picked: list[int] = (
            (is_like & (weights >= PICKED_FROM * weights[best])).nonzero()[0].tolist()
        )
        return picked


class Model(BaseModel, frozen=True):
    picker: Picker
    weights: dict[str, float]
    bias: float
    judge: Platt
    """From a judge's own log-odds of "No" to those that the answer is wrong."""
    judge_says: dict[str, float]
    """The same for a bare "yes" or "no"."""

    def logit(self, fact: "Fact") -> float:
        known = map(fact.features().__getitem__, self.weights)
        return self.bias + float(sum(map(mul, self.weights.values(), known)))


@cache
def bundled() -> Model:
    return Model.model_validate_json(MODEL.read_bytes())


class Fact(NamedTuple):
    phrases: Sequence[str]
    surprises: Sequence[Sequence[float]]
    """For each phrase, the negated log-probabilities of its tokens."""
    allowance: float = 0.0

    @property
    def least_sure(self) -> tuple[str, float]:
        """That phrase, and its probability."""
        surprise, phrase = max(zip(map(sum, self.surprises), self.phrases, strict=True))
        return phrase, math.exp(-surprise)

    def features(self) -> dict[str, float]:
        """The least sure phrase comes first."""
        in_order = sorted(self.surprises, key=sum, reverse=True)
        each = [value if value < MOST_SURPRISE else MOST_SURPRISE for value in chain(*in_order)]
        each[0] = max(each[0] - self.allowance, 0)
        total, most = sum(each), max(each)
        least_sure = self.least_sure[0] if len(in_order) > 1 else self.phrases[0]
        words = len(WORD.findall(" ".join(self.phrases)))
        return {
            "total": math.log(total + 0.01),
            "per_word": math.log(total / words + 0.01),
            "most": math.log(most + 0.01),
            "mean": math.log(total / len(each) + 0.01),
            "first": math.log(each[0] + 0.01),
            "later": math.log(total - each[0] + 0.01),
            "tokens": math.log(min(len(each), 12)),
            "has_digit": float(any(map(str.isdigit, least_sure))),
        }


def facts_of(tokens: Sequence[Token], question: str, picker: Picker) -> list[Fact]:
    """None for an answer that declines. Raises UncheckableError where the values tell nothing."""
    pieces, surprises = [*map(itemgetter(0), tokens)], [*map(neg, map(itemgetter(1), tokens))]
    text, ends = "".join(pieces), list(accumulate(map(len, pieces)))
    starts = [0, *ends]  # The tokens that share the bytes of one character all start at it.

    def fact(spans: Sequence[Span], allowance: float) -> Fact:
        phrases, held = [], []
        for start, end in spans:
            first = bisect_left(starts, starts[bisect_right(ends, start)])
            held.append(surprises[first : bisect_left(ends, end) + 1])
            phrases.append(text[start:end])
        return Fact(phrases, held, allowance)

    found = _of_json(text, question, picker) if is_json(text) else _of_prose(text, question, picker)
    facts = [fact(spans, allowance) for spans, allowance in found]
    if facts:
        _require_real(surprises, [value for f in facts for value in chain(*f.surprises)])
    return facts


def _require_real(every: Sequence[float], weighed: Sequence[float]) -> None:
    """A server that drafts tokens ahead gives 0.0 for them. One that means it also gives values
    next to 0.0."""
    if max(weighed) >= PLACEHOLDER:
        raise UncheckableError("the upstream gave placeholders for log-probabilities")
    is_drafted = not any(weighed) and not any(0 < value < 1e-4 for value in every)
    if is_drafted or (len(every) > 2 and len(set(every)) == 1):
        raise UncheckableError("the upstream's log-probabilities are flat")


def _of_prose(text: str, question: str, picker: Picker) -> Iterator[tuple[list[Span], float]]:
    """The words that give the answer are one fact, and so is each other name or number."""
    if not (words := words_of(text, question)):
        return
    picked = picker.picks(words)
    yield _phrases(text, words, picked), 0.0
    for flags, allowance in ((words.is_number, SIDE_NUMBER), (words.is_name, SIDE_NAME)):
        flags[picked] = False
        places = flags.nonzero()[0].tolist()
        yield from (([span], allowance) for span in _phrases(text, words, places))


def _phrases(text: str, words: Words, places: Sequence[int]) -> list[Span]:
    """Neighbours are joined."""
    spans: list[Span] = []
    for start, end in map(words.spans.__getitem__, places):
        if spans and start - spans[-1][1] <= 1 and text[start - 1] != "\n":
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _of_json(text: str, question: str, picker: Picker) -> Iterator[tuple[list[Span], float]]:
    """Each value is a fact, and keys are none. A long string is read as prose."""
    for part in _JSON_PART.finditer(text):
        start, end = part.span(0 if part[1] is None else 1)
        if part[2] or not WORD.search(value := text[start:end]):
            continue
        if len(value.split()) <= SHORT_VALUE_WORDS and not declines(value):
            yield [(start, end)], 0.0
            continue
        for spans, allowance in _of_prose(value, question, picker):
            yield [(start + first, start + last) for first, last in spans], allowance
