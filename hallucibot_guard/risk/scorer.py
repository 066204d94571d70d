"""What a scorer is, and the rule for which questions get a risk."""

import gzip
import re
from collections.abc import Mapping
from dataclasses import field
from functools import cache
from pathlib import Path
from typing import Any, Literal, Protocol

from hallucibot_guard.question.types import Question, Scenario, SkipReason
from hallucibot_guard.risk.encoding import bounded
from hallucibot_guard.tools.read_only import read_only

# Not a TeX command, nor a part of an identifier.
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"(?![\u0000-\u036f\u1e00-\u1eff])[^\W\d_]")
_LETTERS_ALONE = "".join(c.lower() if c.isalpha() else " " for c in map(chr, range(128)))
NAME_WEIGHT, OPENING_WEIGHT = 0.2, 1.5
Scope = Literal["factual", "all"]


@cache
def _word_lists() -> tuple[frozenset[str], frozenset[str]]:
    """Common words that are far more common in English than elsewhere, and the reverse."""
    packed = Path(__file__).with_name("language_words.txt.gz").read_bytes()
    lines = gzip.decompress(packed).decode().splitlines()
    return frozenset(lines[1].split()), frozenset(lines[2].split())


def is_foreign(text: str) -> bool:
    text = bounded(text)
    ours, theirs = _word_lists()
    if text.isascii() and theirs.isdisjoint(text.translate(_LETTERS_ALONE).split()):
        return False
    words = list(dict.fromkeys(_WORD.findall(text)))
    english = foreign = 0.0
    for place, word in enumerate(words):
        # Names and titles keep their own language, whichever the question is in.
        weight = NAME_WEIGHT if word.istitle() else 1.0
        weight, word = weight if place else OPENING_WEIGHT, word.casefold()
        english += weight * (word in ours)
        foreign += weight * (word in theirs)
    if not text.isascii():
        other_script, letters = len(_OTHER_SCRIPT.findall(text)), sum(map(str.isalpha, text))
        # A Chinese or Japanese question may be short beside the English name or code in it.
        if other_script > 0.6 * letters or (other_script > 0.15 * letters and english < 1.5):
            return True
    return foreign >= max(1.7 + 1.3 * english, 0.2 * len(words))


@read_only
class Prediction:
    risk: float
    factual: float | None
    fact_seeking: bool
    raw: Mapping[str, float] = field(default_factory=dict)
    """The outputs before calibration."""
    any_wrong: float | None = None
    disagreement: float | None = None
    """These two, and `factual`, are None when the bundle lacks them."""
    profile: str | None = None
    """The known model that the scores are for; None when they are for a typical one."""


class Scorer(Protocol):
    """Called from worker threads, several at a time."""

    bundle_id: str
    calibration_id: str

    def predict(self, question: Question, model: str | None) -> Prediction: ...


@read_only
class Score:
    scenario: Scenario
    skipped: SkipReason | None = None
    prediction: Prediction | None = None

    @property
    def risk(self) -> float | None:
        """The calibrated chance that one sampled answer is wrong; None when not scored."""
        return self.prediction.risk if self.prediction and not self.skipped else None

    @property
    def any_wrong(self) -> float | None:
        """The chance that any of six answers is wrong: the paper's label."""
        return self.prediction.any_wrong if self.prediction and not self.skipped else None

    @property
    def disagreement(self) -> float | None:
        """The chance that six answers do not all say the same."""
        return self.prediction.disagreement if self.prediction and not self.skipped else None

    @property
    def factual(self) -> float | None:
        return self.prediction.factual if self.prediction else None

    def as_dict(self) -> dict[str, Any]:
        return {
            "risk": self.risk,
            "disagreement": self.disagreement,
            "factual": self.factual,
            "scenario": self.scenario,
            "skipped": self.skipped,
            "any_wrong": self.any_wrong,
            "profile": self.prediction.profile if self.prediction else None,
        }


def score_question(scorer: Scorer, question: Question, model: str | None, scope: Scope) -> Score:
    return unscored(question) or scored(question, scorer.predict(question.as_scored, model), scope)


def unscored(question: Question) -> Score | None:
    """The score of a question that the model need not see."""
    reason = question.skipped or ("language" if is_foreign(question.text) else None)
    return Score(question.scenario, reason) if reason else None


def scored(question: Question, prediction: Prediction, scope: Scope) -> Score:
    wanted = scope == "all" or prediction.fact_seeking
    return Score(question.scenario, None if wanted else "not_factual", prediction)
