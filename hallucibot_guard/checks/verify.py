"""The check by grounding, for a claim that is handed to us directly."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from hallucibot_guard.checks.finding import Doubt, UncheckableError
from hallucibot_guard.checks.grounding import check_grounding
from hallucibot_guard.checks.nli import Checker
from hallucibot_guard.checks.said import Said
from hallucibot_guard.checks.sources import sources_of
from hallucibot_guard.question.types import Turn
from hallucibot_guard.wire.format import Progress


@dataclass(frozen=True, slots=True)
class Verification:
    inconsistency: float | None
    """From 0 to 1; None when it could not be checked."""
    doubted: tuple[Doubt, ...] = ()
    skipped: str | None = None

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def verify(
    checker: Checker, claim: str, documents: Sequence[str], question: str | None = None
) -> Verification:
    said = Said(Progress(text=claim))
    try:
        said.check_usable()
        sources = sources_of([Turn("tool", (text,)) for text in documents], ())
        found = check_grounding(checker, said.text, sources, question)
    except UncheckableError as error:
        return Verification(None, skipped=str(error))
    return Verification(found.score, found.doubted)
