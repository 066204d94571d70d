"""Whether a claim that is handed to us follows from its sources."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from hallucibot_guard.checks.grounding import THRESHOLD, check_grounding
from hallucibot_guard.context.answer import Doubt, Support
from hallucibot_guard.context.checker import Checker
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.completion import completion_of
from hallucibot_guard.wire.sources import sources_of


class GivenClaim(BaseModel, frozen=True, coerce_numbers_to_str=True):
    """Other fields are ignored, so that rows of a dataset can be checked as they are."""

    source: str
    claim: str
    question: str | None = None

    @field_validator("source", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        is_several = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "\n\n".join(value) if is_several else value


@dataclass(frozen=True, slots=True)
class Verification:
    inconsistency: float | None
    """From 0 to 1; None when it could not be checked."""
    doubted: tuple[Doubt, ...] = ()
    skipped: str | None = None
    verdict: Literal["pass", "fail"] | None = None
    supported: tuple[Support, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def verify(
    checker: Checker,
    claim: str,
    documents: Sequence[str],
    question: str | None = None,
    threshold: float = THRESHOLD,
) -> Verification:
    completion = completion_of(claim)
    try:
        completion.require_whole()
        sources = sources_of([Turn("tool", (text,)) for text in documents], ())
        found = check_grounding(checker, completion.choices, sources, question or "")
    except UncheckableError as error:
        return Verification(None, skipped=str(error))
    verdict: Literal["pass", "fail"] = "fail" if found.score >= threshold else "pass"
    return Verification(found.score, tuple(found.doubted), None, verdict, tuple(found.supported))
