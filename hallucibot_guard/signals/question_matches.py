from functools import cached_property
from typing import Self

from pydantic import model_validator

from hallucibot_guard.context.features import Condition
from hallucibot_guard.tools.patterns import RegexField
from hallucibot_guard.tools.word_search import WordSearch


class QuestionMatches(Condition, name="question_matches"):
    """An RE2 expression to search for in the question. A rule that blocks searches all that the
    user typed since the assistant last spoke."""

    bare, reads = "pattern", "question"

    pattern: RegexField

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        self._search.finds("é")
        return self

    @cached_property
    def _search(self) -> WordSearch:
        return WordSearch(self.pattern)

    def holds(self, value: str) -> bool:
        return self._search.finds(value)

    def expectation(self) -> str:
        return f"/{self.pattern.source}/"
