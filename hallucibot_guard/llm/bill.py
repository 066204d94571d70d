"""The tokens of one call to an LLM, as the upstream reports them or else by estimate."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.prompt import Prompt

BYTES_A_TOKEN = 4
MAX_TOKENS = 10**9
"""An upstream can report any number."""
_READ = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Rate(NamedTuple):
    """What one token costs."""

    input: float
    output: float


class Bill(NamedTuple):
    model: str
    input: int
    output: int

    @classmethod
    def of(cls, prompt: Prompt, completion: Completion, size: int = 0) -> "Bill":
        """Where a total exceeds its parts, the rest is reasoning, which is billed as output.
        `size` is the prompt's `text_size`, if that is known."""
        usage = completion.usage
        read = usage.get("prompt_tokens") or sum(usage.get(name, 0) for name in _READ)
        written = usage.get("completion_tokens") or usage.get("output_tokens", 0)
        total = usage.get("total_tokens", 0)
        if not written:
            texts = (*completion.choices, *(call.arguments for call in completion.calls))
            written = total - read if total and read else sum(map(_size, texts)) // BYTES_A_TOKEN
        if not read:
            read = total - written if total else (size or text_size(prompt)) // BYTES_A_TOKEN
            read = max(read, 0)
        written = total - read if total > read else written
        return cls(prompt.model, *(min(max(count, 0), MAX_TOKENS) for count in (read, written)))


def text_size(prompt: Prompt) -> int:
    """In bytes, which count more evenly across scripts than characters do."""
    return _size("".join([text for turn in prompt.turns for text in (*turn.parts, *turn.attached)]))


def litellm_rate(info: Mapping[str, Any] | None) -> Rate | None:
    """From an entry of LiteLLM's price list, where a model that it does not know costs 0."""
    rate = Rate(*(float((info or {}).get(f"{side}_cost_per_token") or 0) for side in Rate._fields))
    return rate if any(rate) else None


def listed_rate(listed: Mapping[str, Any], model: str) -> Rate | None:
    """From that list, which has some models without their provider in front. LiteLLM's own
    `get_model_info` would ask some providers, and block while it does."""
    provider, _, bare = model.partition("/")
    is_theirs = bare in listed and str(listed[bare].get("litellm_provider")).startswith(provider)
    return litellm_rate(listed.get(model)) or (litellm_rate(listed[bare]) if is_theirs else None)


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
