"""Upstreams that LiteLLM's SDK speaks for us."""

import asyncio
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hallucibot_gateway.upstream import upstream_error
from hallucibot_guard.config.teams import Upstream
from hallucibot_guard.errors import MalformedRequestError, RequestError, importing_for
from hallucibot_guard.llm.bill import Rate, listed_rate, litellm_rate
from hallucibot_guard.wire.formats import CHAT, FORMATS
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.litellm_objects import DONE, as_events, as_json
from hallucibot_guard.wire.reply import EVENT_STREAM, Events, RawHeaders, error_reply, json_reply

# The SDK takes a body's fields as its own arguments, among which are addresses and keys.
FIELDS = frozenset(
    """model messages input instructions system stream stream_options n temperature top_p top_k
    seed stop stop_sequences max_tokens max_completion_tokens max_output_tokens max_tool_calls
    presence_penalty frequency_penalty logit_bias logprobs top_logprobs tools tool_choice
    parallel_tool_calls functions function_call response_format text output_config output_format
    reasoning reasoning_effort thinking verbosity modalities audio prediction store include
    truncation previous_response_id user safety_identifier prompt_cache_key service_tier metadata
    cache_control context_management dimensions encoding_format prompt_cache_retention
    prompt_cache_options web_search_options moderation background background_options conversation
    prompt image access_programs storage_routing container diagnostics inference_geo speed
    mcp_servers compaction resumption thread server_timeout_minutes""".split()  # noqa: SIM905
)


def import_litellm() -> Any:
    # It would fetch its price list from the internet as it loads.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    with importing_for("An upstream with 'protocol: litellm'", "litellm"):
        import litellm
    litellm.suppress_debug_info = True
    return litellm


@dataclass(frozen=True, slots=True)
class SdkResponse:
    upstream: Upstream
    status: int
    headers: RawHeaders
    body: bytes = b""
    items: Any = None
    ending: bytes = b""

    @property
    def is_stream(self) -> bool:
        return self.items is not None

    async def chunks(self) -> Events:
        try:
            async for item in self.items:
                yield as_events(item)
        except Exception as error:  # noqa: BLE001 - each provider raises its own
            cause = f"broke off its reply: {type(error).__name__}"
            raise upstream_error(self.upstream, cause) from None
        yield self.ending

    async def read(self) -> bytes:
        return self.body

    async def aclose(self) -> None:
        if close := getattr(self.items, "aclose", None):
            with suppress(Exception):
                await close()


async def send(upstream: Upstream, path: str, raw: bytes | None) -> SdkResponse:
    if raw is None:
        return _listing(upstream, path)
    litellm, arguments = import_litellm(), _arguments(upstream, object_or_empty(raw))
    wire = FORMATS.get(path)
    try:
        async with asyncio.timeout(upstream.settings.timeout):
            result = await getattr(litellm, wire.litellm_call if wire else "aembedding")(
                **arguments
            )
    except TimeoutError:
        silent = f"was silent for {upstream.settings.timeout:g} s"
        raise upstream_error(upstream, silent, timed_out=True) from None
    except Exception as error:  # noqa: BLE001 - each provider raises its own
        reply = error_reply(_as_ours(upstream, error), wire or CHAT)
        return SdkResponse(upstream, reply.status, reply.headers, reply.body)
    if not hasattr(result, "__aiter__"):
        reply = json_reply(as_json(result))
        return SdkResponse(upstream, 200, reply.headers, reply.body)
    headers, ending = [(b"content-type", EVENT_STREAM.encode())], DONE * ("chat" in path)
    return SdkResponse(upstream, 200, headers, items=result, ending=ending)


def rate(upstream: Upstream, model: str) -> Rate | None:
    name = _arguments(upstream, {"model": model})["model"]
    return litellm_rate(upstream.settings.params) or listed_rate(import_litellm().model_cost, name)


def _arguments(upstream: Upstream, body: Json) -> Json:
    settings = upstream.settings
    if unknown := sorted(body.keys() - FIELDS - {*settings.allow_fields}):
        message = (
            f"The field '{unknown[0][:100]}' cannot go to the upstream '{upstream.name}'. "
            "The operator can list it under allow_fields."
        )
        raise MalformedRequestError(message, param=unknown[0][:100])
    own = {"num_retries": 0, "max_retries": 0, "timeout": settings.timeout, **settings.params}
    if settings.base_url:
        own["api_base"] = settings.base_url
    if settings.api_key:
        own["api_key"] = settings.api_key.get_secret_value()
    if settings.provider:
        bare = str(body.get("model")).removeprefix(f"{settings.provider}/")
        own["model"] = f"{settings.provider}/{bare}"
    if settings.base_url and "api_key" not in own:
        # The SDK would send that address the key that it finds in the environment.
        provider, slash, _ = str(own.get("model", body.get("model"))).partition("/")
        if provider == "openai" or not slash:
            own["api_key"] = "none"
    # To the SDK, `metadata` is its own logging's, not the provider's.
    return {key: value for key, value in body.items() if key != "metadata"} | own


def _as_ours(upstream: Upstream, error: Exception) -> RequestError:
    status, settings = getattr(error, "status_code", None), upstream.settings
    if not isinstance(status, int) or "Connection" in type(error).__name__:
        raise upstream_error(upstream, f"gave no answer: {type(error).__name__}") from None
    message = str(getattr(error, "message", error)).partition("Traceback (most")[0]
    secrets = [settings.api_key and settings.api_key.get_secret_value(), *settings.params.values()]
    for secret in secrets:
        if isinstance(secret, str) and len(secret) >= 16:
            message = message.replace(secret, "[key]")
    told = getattr(error, "litellm_response_headers", None) or {}
    headers = {"retry-after": told["retry-after"]} if "retry-after" in told else {}
    return RequestError(status, "upstream_error", message[:2000], headers=headers)


def _listing(upstream: Upstream, path: str) -> SdkResponse:
    """The SDK cannot list a provider's models, so these are the ones that the config names."""
    names = [name for name in upstream.settings.models if not any(c in name for c in "*?[")]
    is_one = path != "/models"
    models = [
        {"id": name, "object": "model", "created": 0, "owned_by": upstream.name}
        for name in ([path.removeprefix("/models/")] if is_one else names)
    ]
    reply = json_reply(models[0] if is_one else {"object": "list", "data": models})
    return SdkResponse(upstream, 200, reply.headers, reply.body)
