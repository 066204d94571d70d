"""When the upstream refuses: the client gets no error about a request that it never sent."""

import asyncio
from dataclasses import replace

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.context.features import Action, Reaction
from hallucibot_guard.context.request import Forward
from hallucibot_guard.errors import Failure
from hallucibot_guard.llm import binding
from hallucibot_guard.llm.backend import REFUSED
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply

_NO_ACCESS = (401, 403, 404)


async def recover(
    attempt: Attempt, sent: Prompt, reply: Reply, policy: Policy, rule: Rule | None
) -> tuple[Attempt, Reply]:
    """Mends what was `sent`, or else falls back on the client's own request as `on_error` says."""
    own, llm = attempt.request.prompt, attempt.request.llm
    has_acted = attempt.sent.prompt is not own
    if sent is not own:
        sent, reply = await llm.mend(sent, reply, own, tunes=has_acted)
    is_refused = reply.status in REFUSED + (_NO_ACCESS if sent.model != own.model else ())
    if is_refused and has_acted:
        cause = f"'{attempt.upstream}' refused the changed request (HTTP {reply.status})"
        attempt = attempt.remarking(Failure("act", cause))
        if policy.blocks_on_error(rule):
            return replace(attempt, fails_closed=True), reply
        attempt = replace(attempt, sent=Forward(own), upstream=llm.backend.upstream_name(own.model))
    if is_refused and sent.body != own.body:
        reply = await llm.backend.send(own)
    if reply.status not in REFUSED or not _edits(policy):
        return attempt, reply
    # An earlier turn's reasoning may be signed over our edit, or by the model that we chose.
    unsigned = await asyncio.to_thread(binding.without_reasoning, own)
    if unsigned is not own and (again := await llm.backend.send(unsigned)).status == 200:
        return attempt.remarking("sent again without the reasoning of earlier turns"), again
    return attempt, reply


def _edits(policy: Policy) -> bool:
    acting = (each for _, _, each in policy.features() if isinstance(each, Action | Reaction))
    edits = any(each.name not in ("pass", "block", "warn") for each in acting)
    return edits and policy.settings.mode == "enforce"
