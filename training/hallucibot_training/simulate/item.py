"""A question with its gold answer, whichever dataset it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from hallucibot_guard.question.types import Scenario
from hallucibot_training.splits import Split, split_of, stable_hash

GraderName = Literal["match", "choice", "embedding", "judge"]


@dataclass(frozen=True, slots=True)
class Item:
    question: str
    answers: tuple[str, ...]
    """Any of them is right. With choices, each is the text of a choice."""
    scenario: Scenario = "abstractive"
    context: str | None = None
    choices: tuple[str, ...] = ()
    distractors: tuple[str, ...] = ()
    """Known wrong answers to an open question."""
    grader: GraderName = "match"
    """The one that suits its dataset."""
    dataset: str = ""
    given_split: Split | None = None

    @property
    def split(self) -> Split:
        return self.given_split or split_of(self.question)

    @property
    def key(self) -> int:
        return stable_hash(self.scenario, self.question, self.context, self.choices)


def merged(items: Iterable[Item]) -> list[Item]:
    """A question that is listed twice is asked once, and either row's answers are right."""
    found: dict[int, Item] = {}
    for item in items:
        first = found.setdefault(item.key, item)
        found[item.key] = replace(first, answers=tuple(dict.fromkeys(first.answers + item.answers)))
    return list(found.values())
