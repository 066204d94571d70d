"""From the log-probabilities of an answer's tokens to the log-odds that it is wrong.

One small network picks the words that give the answer, and a logistic model weighs how sure the
LLM was of them. `hallucibot_training.confidence` trains both.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from operator import neg
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from hallucibot_guard.checks.sureness.words import (
    WORD,
    Answered,
    Flags,
    Floats,
    Span,
    Words,
    declines,
    words_of,
)
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.risk.bundle import Platt
from hallucibot_guard.wire.logprobs import Tokens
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
        return tuple(np.array(v, np.float32) for v in (self.hidden, self.hidden_bias, self.output))

    def picks(self, words: Words) -> Flags:
        """The likeliest word of each answer, and those like it in its clause."""
        hidden, bias, output = self._arrays
        logits, best = np.empty(len(words.cues)), np.empty(len(words.cues), np.intp)
        for run in words.runs:  # For a larger product, BLAS would wake a thread on every core.
            logits[run] = own = np.maximum(words.cues[run] @ hidden + bias, 0) @ output
            best[run] = run.start + own.argmax()
        weights = np.exp(-np.logaddexp(0, -logits - self.output_bias))
        is_like: Flags = words.clause == words.clause[best]
        is_like &= (words.is_plain <= words.is_plain[best]) & (words.is_echo <= words.is_echo[best])
        return is_like & (weights >= PICKED_FROM * weights[best])


class Model(BaseModel, frozen=True):
    picker: Picker
    weights: dict[str, float]
    bias: float
    judge: Platt
    """From a judge's own log-odds of "No" to those that the answer is wrong."""
    judge_says: dict[str, float]
    """The same for a bare "yes" or "no"."""

    def logit(self, fact: "Fact") -> float:
        each, logit = fact.weighed, 0.0
        for name, weight in self.weights.items():
            logit += weight * FEATURES[name](fact, each)
        return self.bias + logit


@cache
def bundled() -> Model:
    return Model.model_validate_json(MODEL.read_bytes())


Mention = tuple[list[Span], float]
"""Where the phrases of one fact stand, and the allowance on its first token."""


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

    @property
    def weighed(self) -> list[float]:
        """The surprises that count, with those of the least sure phrase first."""
        in_order = sorted(self.surprises, key=sum, reverse=True)
        each = [v if v < MOST_SURPRISE else MOST_SURPRISE for phrase in in_order for v in phrase]
        each[0] = max(each[0] - self.allowance, 0)
        return each

    @property
    def words(self) -> int:
        return len(WORD.findall(" ".join(self.phrases)))


FEATURES: dict[str, Callable[[Fact, list[float]], float]] = {
    "total": lambda _, each: math.log(sum(each) + 0.01),
    "per_word": lambda fact, each: math.log(sum(each) / fact.words + 0.01),
    "most": lambda _, each: math.log(max(each) + 0.01),
    "mean": lambda _, each: math.log(sum(each) / len(each) + 0.01),
    "first": lambda _, each: math.log(each[0] + 0.01),
    "later": lambda _, each: math.log(sum(each) - each[0] + 0.01),
    "tokens": lambda _, each: math.log(min(len(each), 12)),
    "has_digit": lambda fact, _: float(any(map(str.isdigit, fact.least_sure[0]))),
}
"""Each is of a fact and its weighed surprises. Training chooses among them."""


def mentions_in(answers: Sequence[Answered], picker: Picker) -> list[list[Mention]]:
    """For each answer, where its facts stand. One that declines has none."""
    found: list[list[Mention]] = [[] for _ in answers]
    parts = [(n, *part) for n, each in enumerate(answers) for part in _parts(each.text)]
    prose = [Answered(part, answers[n].question) for n, _, part, is_prose in parts if is_prose]
    in_prose = iter(_in_prose(prose, picker))
    for number, start, part, is_prose in parts:
        mentions = next(in_prose) if is_prose else [([(0, len(part))], 0.0)]
        found[number] += [_moved(each, start) for each in mentions] if start else mentions
    return found


def facts_of(tokens: Tokens, mentions: Sequence[Mention]) -> list[Fact]:
    """Raises UncheckableError where the values tell nothing."""
    facts, weighed = [], []
    for spans, allowance in mentions:
        phrases, surprises = [], []
        for start, end in spans:
            phrases.append(tokens.text[start:end])
            surprises.append([*map(neg, tokens.holding(start, end))])
            weighed += surprises[-1]
        facts.append(Fact(phrases, surprises, allowance))
    if facts:
        _require_real(tokens.logprobs, weighed)
    return facts


def _require_real(logprobs: Sequence[float], surprises: Sequence[float]) -> None:
    """A server that drafts tokens ahead gives 0.0 for them. One that means it also gives values
    next to 0.0."""
    if max(surprises) >= PLACEHOLDER:
        raise UncheckableError("the upstream gave placeholders for log-probabilities")
    is_drafted = not any(surprises) and not any(-1e-4 < value < 0 for value in logprobs)
    if is_drafted or (len(logprobs) > 2 and all(value == logprobs[0] for value in logprobs)):
        raise UncheckableError("the upstream's log-probabilities are flat")


def _parts(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each with its start, and whether it is read as prose. In JSON, keys are no facts, and a
    short value is one fact."""
    if not is_json(text):
        yield 0, text, True
        return
    for part in _JSON_PART.finditer(text):
        start, end = part.span(0 if part[1] is None else 1)
        if not part[2] and WORD.search(value := text[start:end]):
            yield start, value, len(value.split()) > SHORT_VALUE_WORDS or declines(value)


def _in_prose(answers: Sequence[Answered], picker: Picker) -> list[list[Mention]]:
    """The words that give an answer are one fact, and so is each other name or number."""
    found: list[list[Mention]] = [[] for _ in answers]
    if not (words := words_of(answers)):
        return found
    picked = picker.picks(words)
    for number, spans in _phrases(answers, words, picked).items():
        found[number].append((spans, 0.0))
    for flags, allowance in ((words.is_number, SIDE_NUMBER), (words.is_name, SIDE_NAME)):
        for number, spans in _phrases(answers, words, flags & ~picked).items():
            found[number] += [([span], allowance) for span in spans]
    return found


def _phrases(answers: Sequence[Answered], words: Words, chosen: Flags) -> dict[int, list[Span]]:
    """By the number of their answer. Neighbours are joined."""
    phrases = defaultdict[int, list[Span]](list)
    places = zip(words.answer[chosen].tolist(), words.spans[chosen].tolist(), strict=True)
    for number, (start, end) in places:
        spans = phrases[number]
        if spans and start - spans[-1][1] <= 1 and answers[number].text[start - 1] != "\n":
            start = spans.pop()[0]
        spans.append((start, end))
    return phrases


def _moved(mention: Mention, by: int) -> Mention:
    spans, allowance = mention
    return [(start + by, end + by) for start, end in spans], allowance
