"""When the upstream refuses: the client gets no error about a request that it never sent."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.features import Action, Reaction
from hallucibot_guard.context.request import Forward
from hallucibot_guard.errors import Failure
from hallucibot_guard.llm import binding
from hallucibot_guard.llm.backend import REFUSED
from hallucibot_guard.pipeline.binding import Side
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply

_NO_ACCESS = (401, 403, 404)


async def recover(
    attempt: Attempt, sent: Prompt, reply: Reply, sides: Sequence[Side]
) -> tuple[Attempt, Reply]:
    """Mends what was `sent`, or else falls back on the client's own request as `on_error` says.

    `sides` are those that are enforced.
    """
    own, llm = attempt.request.prompt, attempt.request.llm
    has_acted = attempt.sent.prompt is not own
    if sent is not own:
        sent, reply = await llm.mend(sent, reply, own, tunes=has_acted)
    is_refused = was_refused(sent, own, reply)
    if is_refused and has_acted:
        cause = f"'{attempt.upstream}' refused the changed request (HTTP {reply.status})"
        attempt = attempt.remarking(Failure("act", cause))
        if blocks_on_error(sides):
            return replace(attempt, fails_closed=True), reply
        unchanged = Forward(own, warnings=attempt.sent.warnings)
        attempt = replace(attempt, sent=unchanged, upstream=llm.backend.upstream_name(own.model))
    if is_refused and sent.body != own.body:
        reply = await llm.backend.send(own)
    if reply.status not in REFUSED or not any(_edits(side.policy) for side in sides):
        return attempt, reply
    # An earlier turn's reasoning may be signed over our edit, or by the model that we chose.
    unsigned = await asyncio.to_thread(binding.without_reasoning, own)
    if unsigned is not own and (again := await llm.backend.send(unsigned)).status == 200:
        return attempt.remarking("sent again without the reasoning of earlier turns"), again
    return attempt, reply


def was_refused(sent: Prompt, own: Prompt, reply: Reply) -> bool:
    return reply.status in REFUSED + (_NO_ACCESS if sent.model != own.model else ())


def blocks_on_error(sides: Sequence[Side]) -> bool:
    return any(side.policy.blocks_on_error(side.ruling.decision.rule) for side in sides)


def _edits(policy: Policy) -> bool:
    acting = (each for _, _, each in policy.features() if isinstance(each, Action | Reaction))
    return any(each.name not in ("pass", "block", "warn") for each in acting)
