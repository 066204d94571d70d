"""The APIs that we guard."""

from hallucibot_guard.wire.anthropic import Anthropic
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import Json, objects
from hallucibot_guard.wire.responses import Responses

CHAT, MESSAGES = Chat(), Anthropic()
FORMATS = {each.path: each for each in (CHAT, Responses(), MESSAGES)}


def format_of(body: Json) -> WireFormat:
    """For a body that comes with no route: from a file, a policy's test or Python.

    `Chat` also reads Responses, and those Messages bodies that have nothing of their own.
    """
    blocks = (block for m in objects(body.get("messages")) for block in objects(m.get("content")))
    is_anthropic = "system" in body or any(b.get("type") == "tool_result" for b in blocks)
    return MESSAGES if is_anthropic and "messages" in body else CHAT
