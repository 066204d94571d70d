from typing import Self

from pydantic import StrictBool, model_validator

from hallucibot_guard.context.features import Signal
from hallucibot_guard.context.request import Request
from hallucibot_guard.risk.scorer import Scorer, is_foreign
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.signals.recency import THRESHOLD, bundled_recency
from hallucibot_guard.tools.schema import OneOrMore, field_error


class NeedsRecent(Signal, name="needs_recent"):
    """Whether the right answer may have changed since an LLM was trained. It is false for languages
    other than English."""

    equals: OneOrMore[StrictBool]

    @model_validator(mode="after")
    def _has_no_bounds(self) -> Self:
        if bound := next(iter(self._bounds()), None):
            raise field_error(bound, "it is true or false, and no number")
        return self

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        bundled_recency()

    def expectation(self) -> str:
        return super().expectation().lower()

    async def measure(self, request: Request) -> bool:
        """On the event loop, since its work is bounded, and as short as a hop to a thread."""
        text = request.question.as_scored.text
        return bool(text) and not is_foreign(text) and bundled_recency().chance(text) >= THRESHOLD
