"""From a page's query string to a filter of records."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hallucibot_guard.audit.entry import as_label, timestamp
from hallucibot_guard.audit.filter import Filter, parse_time
from hallucibot_guard.audit.store import Place
from hallucibot_guard.errors import InputError
from hallucibot_guard.tools.schema import describe

Words = Annotated[str | None, Field(max_length=1000)]
Risk = Annotated[float | None, Field(ge=0, le=1)]


class Query(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    team: Words = None
    user: Words = None
    action: Words = None
    rule: Words = None
    verdict: Words = None
    text: Words = None
    min_risk: Risk = None
    max_risk: Risk = None
    since: Words = None
    until: Words = None
    after: Words = None
    format: Literal["csv", "jsonl"] = "csv"

    @classmethod
    def of(cls, given: Mapping[str, str]) -> "Query":
        try:
            return cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            raise InputError(describe(error)[:300]) from None

    @property
    def filter(self) -> Filter:
        same = {"team", "user", "rule", "verdict", "text", "min_risk", "max_risk"}
        return Filter(
            actions=self.action.split(",") if self.action else (),
            since=parse_time(self.since, "since"),
            until=parse_time(self.until, "until", whole_day=True),
            **self.model_dump(include=same),
        )

    @property
    def place(self) -> Place | None:
        time, _, record_id = (self.after or "").partition("_")
        moment = parse_time(time or None, "after")
        return (timestamp(moment), as_label(record_id)) if moment else None
