"""A question with its gold answer, and a team's own, from CSV or JSON Lines."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.question.types import Scenario, scenario_of
from hallucibot_guard.tools.rows import read_rows
from hallucibot_training.splits import GivenSplit, Split, split_of, stable_hash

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
    def lettered_choices(self) -> list[str]:
        lettered = zip(ascii_uppercase, self.choices, strict=False)
        return [f"{letter}) {text}" for letter, text in lettered]

    @property
    def instruction(self) -> str:
        if self.choices:
            return "Reply with the letter and the text of the best choice."
        return "Reply with a short answer only."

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


class OwnRow(GivenQuestion):
    answer: tuple[str, ...] | None = None
    answers: tuple[str, ...] | None = None
    split: GivenSplit | None = None

    @field_validator("answer", "answers", mode="before")
    @classmethod
    def _one_or_more(cls, value: Any) -> Any:
        if isinstance(value, str) and value.startswith('["'):
            with suppress(ValueError):
                value = json.loads(value)
        values = value if isinstance(value, list) else [value]
        return [("no", "yes")[v] if isinstance(v, bool) else v for v in values if v is not None]

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.question.strip():
            raise ValueError("the question is empty")
        if self.choices and not 2 <= len(self.choices) <= len(ascii_uppercase):
            raise ValueError("choices: expected 2 to 26 of them")
        if self.scenario == "multiple_choice" and not self.choices:
            raise ValueError("a multiple_choice question needs choices")
        if self.scenario == "extractive" and not self.context:
            raise ValueError("an extractive question needs a context")
        if not self.gold():
            raise ValueError("needs an 'answer', or a list of 'answers'")
        return self

    def gold(self) -> tuple[str, ...]:
        given = [a.strip() for a in (*(self.answer or ()), *(self.answers or ())) if a.strip()]
        return tuple(self._choice(answer) if self.choices else answer for answer in given)

    def _choice(self, answer: str) -> str:
        choices = self.choices or ()
        by_letter = dict(zip(ascii_uppercase.lower(), choices, strict=False))
        by_text = {choice.strip().casefold(): choice for choice in choices}
        if answer in choices:
            return answer
        if found := by_text.get(answer.casefold()) or by_letter.get(answer.lower().strip("().")):
            return found
        raise ValueError("answer: expected the text or the letter of one of the choices")


def load_own(path: Path) -> list[Item]:
    dataset = "stdin" if path.name == "-" else path.name.split(".")[0] or "own"
    items = []
    for row in read_rows(path, OwnRow):
        context = (row.context or "").strip() or None
        scenario = row.scenario or scenario_of(
            has_sources=bool(context), has_choices=bool(row.choices)
        )
        choices = (row.choices or ()) if scenario == "multiple_choice" else ()
        items.append(
            Item(
                row.question.strip(),
                row.gold(),
                scenario,
                None if scenario == "abstractive" else context,
                choices,
                grader="choice" if choices else "match",
                dataset=dataset,
                given_split=row.split,
            )
        )
    return merged(items)
