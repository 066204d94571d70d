"""One question's n + 1 graded answers under one strategy, and the labels that they give."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hallucibot_training.simulate.choices import picked
from hallucibot_training.simulate.grading import Answer
from hallucibot_training.simulate.item import GraderName, Item
from hallucibot_training.simulate.perturbations import Quality
from hallucibot_training.simulate.settings import Strategy
from hallucibot_training.simulate.words import content_words

MIN_OVERLAP = 0.6


@dataclass(frozen=True, slots=True)
class Trial:
    item: Item
    strategy: Strategy
    grader: GraderName
    answers: tuple[Answer, ...]
    """The first is to the original wording."""
    qualities: tuple[Quality, ...] = ()

    @property
    def marks(self) -> list[bool | None]:
        """For each agent, whether it was right; None when it was neither right nor wrong."""
        return [{"right": True, "wrong": False}.get(answer.verdict) for answer in self.answers]

    @property
    def categories(self) -> list[int | None]:
        """Agents that say the same thing share a number."""
        return list(self._choices() if self.item.choices else self._open_answers())

    def _choices(self) -> Iterator[int | None]:
        choices = self.item.choices
        for answer, mark in zip(self.answers, self.marks, strict=True):
            choice = choices.index(self.item.answers[0]) if mark else picked(answer.text, choices)
            yield None if mark is None else len(choices) if choice is None else choice

    def _open_answers(self) -> Iterator[int | None]:
        """Right answers are 0. Wrong ones are grouped by their words, less the question's."""
        groups: list[set[str]] = []
        for answer, mark in zip(self.answers, self.marks, strict=True):
            if mark is not False:
                yield 0 if mark else None
                continue
            said = content_words(answer.text)
            said = said - content_words(f"{self.item.question} {answer.wording}") or said
            if not any(_alike(said, group) for group in groups):
                groups.append(said)
            yield next(number for number, group in enumerate(groups, 1) if _alike(said, group))

    def outcome(self, model: str) -> dict[str, Any] | None:
        """A refusal counts in `n`, as an answer that is not wrong. What never arrived does not."""
        given = [a for a in self.answers if a.verdict in ("right", "wrong", "refused")]
        if not given:
            return None
        wrong = sum(answer.verdict == "wrong" for answer in given)
        return {
            "source": f"simulate-{self.strategy}",
            "model": model,
            "judge": self.grader,
            "n": len(given),
            "wrong": wrong,
            "abstained": sum(answer.verdict == "refused" for answer in given),
            "rate": round(wrong / len(given), 4),
            "any_wrong": wrong > 0,
            "disagreement": len(set(self.categories) - {None}) > 1,
            "class": len(self.answers) * wrong // len(given),
            "outputs": [answer.text for answer in given],
            "paraphrases": [answer.wording for answer in given],
            "verdicts": [answer.verdict for answer in given],
        }


def _alike(one: set[str], other: set[str]) -> bool:
    return one == other or len(one & other) > MIN_OVERLAP * min(len(one), len(other))
