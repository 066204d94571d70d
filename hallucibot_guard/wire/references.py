"""What a request names outside itself: things that the upstream keeps, and further models.

Fields are known by how they are named, so that one which a provider adds tomorrow is caught too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from hallucibot_guard.tools.text import well_formed
from hallucibot_guard.wire.jsonbody import Json

EARLIER_REPLIES = frozenset(
    {"previous_response_id", "previous_message_id", "comparison_response_id"}
)
STORED_THINGS = frozenset({"conversation", "container", "cached_content"})
STORED_AT_THE_TOP = frozenset({"conversation", "prompt", "storage_routing"})
# These ids tie the parts of one request together, or name something that is public.
LOCAL_IDS = frozenset(
    """call_id tool_call_id tool_use_id tool_id caller_id approval_request_id tab_id download_id
    video_id continuation_id connector_id user_id request_id trace_id""".split()  # noqa: SIM905
)
# The client's own data, in which an upstream looks nothing up.
DATA = frozenset(
    """metadata parameters schema input_schema output_schema input_examples arguments input json
    headers env attributes filters chat_template_kwargs guided_json structured_outputs documents
    pending_safety_checks acknowledged_safety_checks""".split()  # noqa: SIM905
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|-")


@dataclass(frozen=True, slots=True)
class Reference:
    kind: Literal["reply", "stored", "model"]
    param: str
    value: str = ""


def references(body: Json) -> list[Reference]:
    found, waiting = dict[Reference, None](), [body]
    while waiting:
        holder = waiting.pop()
        if holder is not body and _is_only_an_id(holder):
            found[Reference("stored", "id")] = None
        for key, value in holder.items():
            name = _WORD_START.sub("_", key[-100:]).casefold()
            if not value or (name in DATA and not (holder is body and name == "input")):
                continue
            found |= dict.fromkeys(_named_by(name, value, holder, is_outermost=holder is body))
            waiting += (each for each in _flattened(value) if isinstance(each, dict))
    return list(found)


def previous_reply(body: Json) -> str | None:
    """The id of the stored reply that this request continues."""
    thread = body["thread"] if isinstance(body.get("thread"), dict) else {}
    previous = body.get("previous_response_id") or thread.get("previous_message_id")
    return well_formed(str(previous)) if previous else None


def _named_by(name: str, value: Any, holder: Json, *, is_outermost: bool) -> Iterator[Reference]:
    if name in EARLIER_REPLIES:
        yield Reference("reply", name, well_formed(str(value)))
    elif name.endswith(("_id", "_ids")):
        is_public = name in LOCAL_IDS or (name == "skill_id" and holder.get("type") == "anthropic")
        if not is_public and any(_texts(value)):
            yield Reference("stored", name)
    elif (
        (is_outermost and name in STORED_AT_THE_TOP)
        # A container that is described, and not named, is made for this request.
        or (name in STORED_THINGS and isinstance(value, str))
        or (name in ("container", "audio", "voice") and _has_id(value))
    ):
        yield Reference("stored", name)
    elif name.endswith(("model", "models", "fallbacks")) and not (is_outermost and name == "model"):
        # LiteLLM's fallbacks may be a list of {model: [its substitutes]}.
        tables = (each for each in _flattened(value) if isinstance(each, dict))
        substitutes = [v for each in tables if "model" not in each for v in each.values()]
        yield from (Reference("model", name, text) for text in _texts([value, substitutes]))


def _is_only_an_id(holder: Json) -> bool:
    is_reference = holder.get("type") == "item_reference"
    return is_reference or (_has_id(holder) and holder.keys() <= {"id", "type", "status", "role"})


def _has_id(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("id"), str)


def _texts(value: object) -> Iterator[str]:
    return (each for each in _flattened(value) if isinstance(each, str) and each)


def _flattened(value: object) -> Iterator[object]:
    waiting = [value]
    while waiting:
        if isinstance(each := waiting.pop(), list):
            waiting += each
        else:
            yield each
