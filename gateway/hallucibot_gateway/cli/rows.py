"""The questions that `hallucibot score --input` reads."""

from pathlib import Path

from hallucibot_guard.question.given import GivenQuestion
from hallucibot_guard.rows import read_rows


def read_questions(path: Path) -> list[GivenQuestion]:
    return read_rows(path, GivenQuestion)
