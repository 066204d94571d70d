import asyncio
from typing import Self

from pydantic import model_validator

from hallucibot_guard.context.features import Signal
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import InputError, SettingError, StageError
from hallucibot_guard.retrieval.embedder import multilingual
from hallucibot_guard.retrieval.gate import SubjectName, gate
from hallucibot_guard.retrieval.query import Nearest
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.tools.schema import Name, OneOrMore, field_error


class Subject(Signal, name="subject"):
    """It is `ours` if the request asks about your organisation, whether or not the rule's
    `retriever` has the answer."""

    looks_up, deadline = True, None

    equals: OneOrMore[SubjectName]
    retriever: Name

    @model_validator(mode="after")
    def _has_no_bounds(self) -> Self:
        if bound := next(iter(self._bounds()), None):
            raise field_error(bound, "a subject is 'ours' or 'general', and no number")
        return self

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        if scored_as:  # With no config there is no retriever, and nothing is measured.
            try:
                gate()
                multilingual()
            except InputError as error:
                raise SettingError(self.name, str(error)) from None

    async def measure(self, request: Request) -> SubjectName:
        if not request.question.text:
            return "general"
        try:
            found = await request.lookups.nearest(self.retriever)
        except StageError:
            found = Nearest([])  # The question alone must tell. The action reports the outage.
        return await asyncio.to_thread(lambda: gate().subject(request.lookups.query, found))
