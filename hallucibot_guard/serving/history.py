"""The values that a request's stages have returned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from hallucibot_guard.audit.record import Outcome
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.request import Remark, Request
from hallucibot_guard.errors import Failure
from hallucibot_guard.pipeline.binding import Side
from hallucibot_guard.pipeline.request import Acted
from hallucibot_guard.policy.schema import Rule


@dataclass(slots=True)
class History:
    """The values that the stages have returned so far. A request that is cut short thus still has
    a record of how far it got. Only `Ledger.note` changes it."""

    id: str
    time: datetime
    route: str
    team: Team | None = None
    user: str | None = None
    other_users: Sequence[str] = ()
    key_name: str | None = None
    key_id: str | None = None
    """Stable, and not the key itself. It is not recorded."""
    key_tags: Sequence[str] = ()
    key_owner: str | None = None
    session_id: str | None = None
    model: str | None = None
    stream: bool = False
    handled: str = "reject"
    """The action, for as long as no policy has taken one."""
    upstream: str | None = None
    """Of a request that is only relayed."""
    call_id: str | None = None
    """The host's name for a call whose completion we never see."""
    request: Request | None = None
    question_key: str | None = None
    sides: tuple[Side, ...] = ()
    """The team's comes first."""
    would_react: Mapping[str, str] = field(default_factory=dict)
    """To the failed checks of rules that are only recorded, by their origin and name."""
    acted: Acted | None = None
    attempts: tuple[Attempt, ...] = ()
    remarks: tuple[Remark, ...] = ()
    status: int | None = None
    outcome: Outcome = "complete"
    awaits_verdicts: bool = True
    changes: int = 0

    @property
    def rules(self) -> list[Rule]:
        """The team's rule that decided, and the baseline's."""
        return [r for s in self.sides if s.origin != "candidate" and (r := s.ruling.decision.rule)]

    @property
    def delivered(self) -> Attempt | None:
        """A second attempt gets verdicts only once its answer has come whole."""
        for each in reversed(self.attempts):
            if each.verdicts or each.number == 1:
                return each
        return None

    @property
    def every_remark(self) -> list[Remark]:
        read = {id(self.request): self.request}
        stages: list[Any] = []
        for side in self.sides:
            read[id(side.request)] = side.request
            stages.append(side.ruling)
        stages = [*read.values(), *stages, self.acted, *self.attempts, self]
        return [remark for stage in stages if stage for remark in stage.remarks]

    @property
    def error(self) -> str:
        return "; ".join(each.cause for each in self.every_remark if isinstance(each, Failure))
