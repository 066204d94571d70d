"""The LiteLLM plugin. docs/litellm.md shows how to load it."""

from importlib.util import find_spec

from hallucibot_guard.errors import MissingExtraError

if not find_spec("litellm"):
    raise MissingExtraError("The LiteLLM plugin", "litellm")

from hallucibot_guard.litellm.guardrail import HallucibotGuardrail

__all__ = ["HallucibotGuardrail"]
