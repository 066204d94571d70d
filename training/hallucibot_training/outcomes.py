"""Rows that say how LLMs did on questions: a simulation's, or a team's own records."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.question.types import Question, scenario_of
from hallucibot_guard.tools.rows import read_rows
from hallucibot_training.splits import GivenSplit

MAX_BYTES = 2 << 30
SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".csv", ".csv.gz", ".tsv")
_MARKS = {"true": 1, "yes": 1, "false": 0, "no": 0}


class Outcome(BaseModel):
    """How one model did on one question."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    wrong: Annotated[int, Field(ge=0)]
    n: Annotated[int, Field(ge=1, le=100_000)] = 1
    abstained: int | None = None
    model: str | None = None
    source: str | None = None
    judge: str | None = None
    disagreement: bool | None = None
    outputs: tuple[str | None, ...] | None = None
    verdicts: Any = None
    answer_risks: tuple[Annotated[float, Field(ge=0, le=1)] | None, ...] | None = None
    """By `confidence`. A simulation gives these and `verdicts`, one for each output."""

    @field_validator("wrong", mode="before")
    @classmethod
    def _yes_or_no(cls, value: Any) -> Any:
        return _MARKS.get(value.strip().lower(), value) if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_a_share(self) -> Self:
        if self.wrong > self.n:
            raise ValueError(f"wrong is {self.wrong}, but there are only n = {self.n} answers")
        return self

    @property
    def share(self) -> float:
        return self.wrong / self.n

    def first(self) -> Self:
        """Of the first answer alone, where each has its verdict."""
        if not (isinstance(self.verdicts, list) and self.verdicts):
            return self
        wrong, abstained = (int(self.verdicts[0] == each) for each in ("wrong", "refused"))
        return self.model_copy(update={"n": 1, "wrong": wrong, "abstained": abstained})


class OutcomeRow(GivenQuestion):
    """Has a list of `outcomes`, or the columns of one: `wrong`, and optionally `n` and `model`."""

    outcomes: Annotated[tuple[Outcome, ...], Field(min_length=1)]
    dataset: str | None = None
    split: GivenSplit | None = None

    @model_validator(mode="before")
    @classmethod
    def _flat_row(cls, row: Any) -> Any:
        if not isinstance(row, dict) or row.get("outcomes") is not None:
            return row
        if row.get("wrong") is None:
            raise ValueError("needs 'wrong' (a count, or yes or no) or a list of 'outcomes'")
        return {
            **row,
            "outcomes": [{key: value for key, value in row.items() if value is not None}],
        }

    @field_validator("question")
    @classmethod
    def _not_empty(cls, question: str) -> str:
        if not question.strip():
            raise ValueError("is empty")
        return question

    def as_question(self) -> Question:
        """As it stands, where `found` would also look for a client's wrapper in it."""
        sources, choices = (self.context,) if self.context else (), self.choices or ()
        scenario = self.scenario or scenario_of(
            has_sources=bool(sources), has_choices=bool(choices)
        )
        return Question(self.question, scenario, sources, choices)


def data_files(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in paths if p.name.lower().endswith(SUFFIXES) and not p.name.startswith(".")]


def file_stem(path: Path) -> str:
    suffixes = [suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix)]
    return path.name[: -len(suffixes[0])] if suffixes else path.stem


def read_outcomes(data: Path) -> Iterator[tuple[str, OutcomeRow]]:
    """`data` is a file, or a folder with outcomes/. Each row comes with the name of its dataset."""
    if not data.exists():
        raise InputError(f"{data}: no such file or folder")
    folder = data if data.name == "outcomes" else data / "outcomes"
    paths = data_files(folder) if data.is_dir() else [data]
    if not paths:
        raise InputError(f"{folder}: no .jsonl, .jsonl.gz or .csv files")
    for path in paths:
        for row in read_rows(path, OutcomeRow, MAX_BYTES):
            named = f"{row.dataset}.{row.as_question().scenario}"
            yield named if row.dataset else file_stem(path), row
