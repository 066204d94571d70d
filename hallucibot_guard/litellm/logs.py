"""What LiteLLM's own logs and bills say of a request that we guard."""

import time
from collections.abc import Callable
from copy import copy
from typing import Any

import httpx
from litellm import Choices, Message, ModelResponse, ResponsesAPIResponse, Usage
from litellm.proxy import proxy_server
from litellm.types.guardrails import GuardrailEventHooks

from hallucibot_guard.serving.headers import OUR_PREFIX
from hallucibot_guard.wire.jsonbody import Json, dump_body
from hallucibot_guard.wire.litellm_objects import as_json
from hallucibot_guard.wire.responses import Responses

# Of our headers, those that hold nobody's text.
_REPORTED = ("id", "action", "would", "risk", "answer-risk", "policy", "rule", "check")


class CallLog:
    def __init__(self, guardrail: Any, data: Json, identity: Any) -> None:
        self._guardrail, self._data, self._identity = guardrail, data, identity
        self._logging = data["litellm_logging_obj"]
        self._reported: set[str] = set()

    def report(self, hook: str, start: float, headers: dict[str, str], *, failed: bool) -> None:
        """One entry of LiteLLM's `guardrail_information` for each hook."""
        if hook in self._reported:
            return
        self._reported.add(hook)
        found = {name: headers[key] for name in _REPORTED if (key := OUR_PREFIX + name) in headers}
        if failed:
            status = "guardrail_failed_to_respond"
        elif found.get("action", "pass") != "pass":
            status = "guardrail_intervened"
        else:
            status = "guardrail_flagged" if found.get("check") == "fail" else "success"
        end = time.time()
        self._guardrail.add_standard_logging_guardrail_information_to_request_data(
            found,
            self._data,
            status,
            start,
            end,
            end - start,
            guardrail_provider="hallucibot",
            event_type=GuardrailEventHooks(hook),
        )

    def bill_nothing(self) -> None:
        """LiteLLM would bill the made-up tokens of its mock answer."""
        self._logging.response_cost_calculator = lambda *_, **__: 0.0

    def bill_withheld(self, answer: Any) -> None:
        """LiteLLM would log the error that takes its place as costing nothing."""
        answer = getattr(answer, "response", answer)  # A Responses stream's last event.
        if not isinstance(usage := getattr(answer, "usage", None), Usage):
            counts = as_json(answer).get("usage") or {}
            cached = sum(counts.get(f"cache_{n}_input_tokens") or 0 for n in ("read", "creation"))
            read, written = counts.get("input_tokens", 0) + cached, counts.get("output_tokens", 0)
            usage = Usage(read, written, read + written)
        cost = self._logging.response_cost_calculator(result=answer)
        self._logging.record_partial_usage_for_failure(usage, cost or 0.0)

    def correct(self, outcome: Callable[[], Exception | str | None], *, is_stream: bool) -> None:
        """LiteLLM logs what the provider said, and any stream that it finished as a success.
        `outcome` gives the error or the text that the client got in its place."""
        name = "dispatch_success_handlers" if is_stream else "async_success_handler"
        log_success = getattr(self._logging, name)

        async def log(result: Any = None, *more: Any, **named: Any) -> None:
            if isinstance(got := outcome(), Exception):
                self.bill_withheld(result)
                hooks = proxy_server.proxy_logging_obj
                await hooks.post_call_failure_hook(self._data, got, self._identity)
                return
            if got is not None:
                result, details = _saying(result, got), self._logging.model_call_details
                # On /v1/messages, LiteLLM reads the provider's bytes again.
                if isinstance(result, dict) and details.get("httpx_response"):
                    details["httpx_response"] = httpx.Response(
                        200, content=dump_body(as_json(result))
                    )
            await log_success(result, *more, **named)

        setattr(self._logging, name, log)


def _saying(answer: Any, text: str) -> Any:
    """A copy of LiteLLM's object for any API's answer, with another text and the same usage."""
    changed = copy(answer)
    if isinstance(answer, ModelResponse):
        changed.choices = [Choices(message=Message(text))]
    elif isinstance(answer, ResponsesAPIResponse):
        changed.output = ResponsesAPIResponse(**Responses().own_reply({}, text, "")).output
    elif isinstance(answer, dict):
        changed["content"] = [{"type": "text", "text": text}]
    elif hasattr(answer, "response"):  # A Responses stream's last event.
        changed.response = _saying(answer.response, text)
    return changed
