"""The parts of a request that are bound to one model, one account or one history."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.jsonbody import Json, object_or_empty, objects
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.references import references

# Each only tunes an answer, so that a model which lacks it can still give what the client expects.
TUNING = (
    *("max_tokens", "max_completion_tokens", "temperature", "top_p", "top_k", "min_p", "seed"),
    *("presence_penalty", "frequency_penalty", "repetition_penalty", "logit_bias", "prediction"),
    *("reasoning_effort", "reasoning", "thinking", "verbosity", "service_tier", "speed"),
    *("prompt_cache_key", "prompt_cache_retention", "prompt_cache_options", "chat_template_kwargs"),
)
_RENAMED = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_SIGNED_BLOCKS = ("thinking", "redacted_thinking")
# Where providers put signed reasoning in a chat message, or in one of its tool calls.
_SIGNED_FIELDS = frozenset(
    {"thinking_blocks", "reasoning_details", "reasoning_items", "extra_content"}
    | {"provider_specific_fields"}
)
_NAMED_BY_CALL_ID = ("message", "function_call", "custom_tool_call")
MAX_ERROR_BYTES = 20_000


def needs_its_account(prompt: Prompt) -> bool:
    """Whether a part of its conversation is stored upstream, or encrypted for that account."""
    items = objects(prompt.body.get("input"))
    is_encrypted = any(item.get("type") == "compaction" for item in items)
    return is_encrypted or any(each.kind != "model" for each in references(prompt.body))


def without_reasoning(
    prompt: Prompt, before: int | None = None, only: Callable[[Json], bool] = lambda _: True
) -> Prompt:
    """Providers sign reasoning over a model and the history before it, and take a conversation
    without it. `before` is a turn. The same prompt comes back when it holds none."""
    key, end = prompt.format.place(prompt.body, len(prompt.turns) if before is None else before)
    if not isinstance(listed := prompt.body.get(key), list):
        return prompt
    earlier = listed[: max(end, 0)]
    if any(item.get("type") == "reasoning" and only(item) for item in objects(earlier)):
        kept = [_unpaired(item) for item in earlier if item.get("type") != "reasoning"]
    else:
        kept = [each for item in earlier if (each := _unsigned(item) if only(item) else item)]
    if kept == earlier:
        return prompt
    return Prompt.of(prompt.format, {**prompt.body, key: [*kept, *listed[len(earlier) :]]})


def is_stored_reasoning(item: Json) -> bool:
    """The upstream looks it up by its id."""
    return item.get("type") == "reasoning" and "id" in item and not item.get("encrypted_content")


def refused_field(names: Sequence[str], error: bytes) -> str | None:
    """The one of these fields that an upstream's error names first."""
    whole = object_or_empty(error[:MAX_ERROR_BYTES])
    told = whole["error"] if isinstance(whole.get("error"), dict) else whole
    words = re.findall(r"\w+", f"{told.get('param')} {told.get('message') or told}")
    if "logprobs" in names and any("logprob" in word.lower() for word in words):
        return "logprobs"
    return next((word for word in words if word in names), None)


def without_field(prompt: Prompt, name: str) -> Prompt:
    """A limit on tokens is never lifted. It only gets the other of its two names."""
    if name == "logprobs":
        return Prompt(prompt.format, prompt.model, logprobs.unasked(prompt.body), prompt.turns)
    body = dict(prompt.body)
    value = body.pop(name)
    if name in _RENAMED:
        if not prompt.format.path.startswith("/chat"):
            return prompt
        body.setdefault(_RENAMED[name], value)
    return Prompt(prompt.format, prompt.model, body, prompt.turns)


def _unpaired(item: Json) -> Json:
    """By its id, OpenAI would look for the reasoning that went before it."""
    is_paired = item.get("type", "message") in _NAMED_BY_CALL_ID
    return {key: value for key, value in item.items() if key != "id"} if is_paired else item


def _unsigned(message: Json) -> Json:
    """Empty when it held nothing else."""
    if message.get("role") != "assistant":
        return message
    kept: Json = _without_signed_fields(message)
    if isinstance(calls := kept.get("tool_calls"), list):
        kept["tool_calls"] = list(map(_without_signed_fields, calls))
    if isinstance(blocks := kept.get("content"), list) and blocks:
        kept["content"] = [
            each
            for each in blocks
            if not (isinstance(each, dict) and each.get("type") in _SIGNED_BLOCKS)
        ]
        return kept if kept["content"] or kept.get("tool_calls") else {}
    return kept


def _without_signed_fields(holder: Any) -> Any:
    if not isinstance(holder, dict):
        return holder
    return {key: value for key, value in holder.items() if key not in _SIGNED_FIELDS}
