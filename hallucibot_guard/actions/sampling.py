"""Several replies to one prompt: in one call where the upstream has `n`, else in parallel."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from hallucibot_guard.actions.job import Completer, Completion
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.errors import StageError

Messages = Sequence[dict[str, str]]


class RejectedError(StageError):
    """The upstream answered with an error that `n` could have caused."""


@runtime_checkable
class Sampler(Protocol):
    """A completer that can pass `n` on."""

    def lacks_n(self, model: str) -> bool: ...

    def note_lacks_n(self, model: str) -> None: ...

    async def complete_many(self, model: str, messages: Messages, n: int) -> Completion: ...


@dataclass(slots=True)
class _Replies:
    record: AuditRecord
    failure: str
    texts: list[str] = field(default_factory=list)

    def add(self, completion: Completion) -> None:
        self.record.extra_tokens += completion.tokens
        self.texts += [completion.text, *completion.others]


async def sample(
    completer: Completer,
    model: str,
    messages: Messages,
    n: int,
    seconds: float,
    record: AuditRecord,
) -> list[str]:
    """The replies that arrive in time. Raises StageError when none does."""
    replies = _Replies(record, f"no answer within {seconds:g} s")

    async def ask_one() -> None:
        try:
            replies.add(await completer.complete(model, messages))
        except StageError as error:
            replies.failure = str(error)

    sampler = completer if isinstance(completer, Sampler) and n > 1 else None
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            if sampler and not sampler.lacks_n(model):
                with suppress(RejectedError):
                    replies.add(await sampler.complete_many(model, messages, n))
            missing = n - len(replies.texts)
            await asyncio.gather(*(ask_one() for _ in range(missing)))
            if sampler and missing > 0 and replies.texts:
                sampler.note_lacks_n(model)
    if not replies.texts:
        raise StageError(replies.failure)
    return replies.texts[:n]
