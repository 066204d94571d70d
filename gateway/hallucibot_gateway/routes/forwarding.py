"""Send a prompt upstream, or answer it with a refusal."""

from hallucibot_gateway.call import Call
from hallucibot_gateway.stored import check_stored_ids as check_stored_ids
from hallucibot_guard.serving.replies import EVENT_STREAM as EVENT_STREAM
from hallucibot_guard.serving.replies import Reply
from hallucibot_guard.serving.replies import refusal as refusal
from hallucibot_guard.wire.prompt import Prompt


async def forward(call: Call, prompt: Prompt) -> Reply:
    """To whichever of the team's upstreams serves the prompt's model."""
    return await call.ask(prompt)
