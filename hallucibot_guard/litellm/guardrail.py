"""The class that LiteLLM loads, and one request's way through its hooks."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.proxy import proxy_server
from litellm.proxy._types import ProxyException

from hallucibot_guard.errors import Failure, RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.litellm.backend import IS_OWN_CALL, RouterBackend, metadata_key
from hallucibot_guard.litellm.conversion import Converter, as_litellms, skip_our_refusal
from hallucibot_guard.litellm.options import config_watch, refuse_unguarded
from hallucibot_guard.serving.flow import CLIENT_LEFT, Flow, Host
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.serving.waiting import Waiting
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT, FORMATS, MESSAGES
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import EVENT_STREAM, Reply
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import encode_event

PLUGIN = Host("the LiteLLM plugin", has_limits=False, hands_over=True)
ID, WAITING_SECONDS = "hallucibot_id", 7200
_CALL_TYPES = {wire.litellm_call: wire for wire in FORMATS.values()} | {"completion": CHAT}
_OF_THE_PROXY = ("litellm_", "_litellm", "proxy_server_request", "secret_fields", "deployment")


class HallucibotGuardrail(CustomGuardrail):  # type: ignore[misc]
    """LiteLLM looks for each hook in this class itself, not in its bases."""

    def __init__(self, **options: Any) -> None:
        self._watch = config_watch(options)
        self._runtime = Runtime(Guard(self._watch.load()))
        self._calls = Waiting[_Call](WAITING_SECONDS, lambda call: call.flow.close())
        self._chores: list[asyncio.Task[None]] = []
        super().__init__(**options)

    def __deepcopy__(self, memo: object) -> "HallucibotGuardrail":
        return self

    async def async_pre_call_hook(
        self, user_api_key_dict: Any, cache: Any, data: Json, call_type: str
    ) -> Json:
        if IS_OWN_CALL.get():
            return data
        runtime, guard, who = self._runtime, self._runtime.guard, user_api_key_dict
        if not self._chores:
            chores = runtime.do_chores(), self._watch.watch(runtime), self._calls.watch()
            self._chores = [asyncio.create_task(chore) for chore in chores]
        team = guard.setup.litellm_team(who.team_id, who.team_alias)
        if not (wire := _CALL_TYPES.get(call_type)):
            refuse_unguarded(call_type, team.policy)
            return data
        headers = (data.get("proxy_server_request") or {}).get("headers") or {}
        call = _Call(Flow(guard, runtime, PLUGIN, f"/v1{wire.path}", headers), wire)
        data.setdefault(metadata_key(wire), {})[ID] = call.flow.history.id
        try:
            user = headers.get((team.settings.user_header or "").lower()) or who.end_user_id
            await call.flow.admit(team, user)
            await call.request(data, who)
        except BaseException:
            self._calls.close(call)
            raise
        self._calls[call.flow.history.id] = call
        return data

    async def async_post_call_success_hook(
        self, data: Json, user_api_key_dict: Any, response: Any
    ) -> Any:
        return await call.whole(response) if (call := self._call(data)) else response

    async def async_post_call_streaming_iterator_hook(
        self, user_api_key_dict: Any, response: Any, request_data: Json
    ) -> AsyncIterator[Any]:
        if not (call := self._call(request_data)):
            async for item in response:
                yield item
            return
        del self._calls[call.flow.history.id]
        try:
            async with aclosing(call.stream(response)) as items:
                async for item in items:
                    yield item
        except Exception as error:
            await call.failed(error)
            raise
        finally:
            self._calls.close(call)

    async def async_post_call_failure_hook(
        self, request_data: Json, original_exception: Exception, **_: Any
    ) -> None:
        if call := self._call(request_data):
            await call.failed(original_exception)
            # LiteLLM asks for our headers next, but not on every route.
            asyncio.get_running_loop().call_later(1, self._close, call)

    async def async_post_call_response_headers_hook(
        self, data: Json, user_api_key_dict: Any, response: Any, **_: Any
    ) -> dict[str, str] | None:
        if not (call := self._call(data)):
            return None
        if call.flow.history.outcome == "streaming":
            return call.stream_headers(response)
        self._close(call)
        return call.headers()

    def _call(self, data: Json) -> "_Call | None":
        if IS_OWN_CALL.get():
            return None
        holders = (data.get("metadata"), data.get("litellm_metadata"))
        ids = (holder.get(ID) for holder in holders if isinstance(holder, dict))
        return next((found for each in ids if (found := self._calls.get(str(each)))), None)

    def _close(self, call: "_Call") -> None:
        self._calls.close(self._calls.pop(call.flow.history.id, None))


class _Call:
    """Turns LiteLLM's objects into what a flow takes, and its replies back."""

    def __init__(self, flow: Flow, wire: WireFormat) -> None:
        self.flow, self._wire, self._converter = flow, wire, Converter(wire)
        flow.wire = wire
        self._own: Reply | None = None
        """Our answer, when the LLM is not to be asked."""
        self._late_headers: Json | None = None

    async def request(self, data: Json, who: Any) -> None:
        """Edits `data`, or raises what LiteLLM turns into our error."""
        flow, wire, is_responses = self.flow, self._wire, isinstance(self._wire, Responses)
        if is_responses:
            await skip_our_refusal(data, who)
        body = {key: value for key, value in data.items() if not key.startswith(_OF_THE_PROXY)}
        try:
            prompt = Prompt.of(wire, body)
        except RequestError as error:
            raise self._error(await flow.refuse(error)) from None
        metadata, settings = data[metadata_key(wire)], flow.guard.setup.config.litellm
        backend = RouterBackend(prompt.model, who, metadata, self._converter, settings)
        sent = await flow.request(prompt, backend)
        if isinstance(sent, Prompt):
            data.update({k: v for k, v in sent.body.items() if body.get(k) is not v})
            for key in body.keys() - sent.body.keys():
                del data[key]
            return
        if sent.status != 200:
            raise self._error(sent)
        self._own = (
            await as_litellms(sent, prompt, flow.history.id, data, who) if is_responses else sent
        )
        # LiteLLM's own canned answers have no headers, and on one route no valid stream.
        data.update(mock_response="-", stream=False)
        data.pop("stream_options", None)
        _cost_nothing(data)

    async def whole(self, response: Any) -> Any:
        reply = self._own or await self.flow.response(self._converter.reply_of(response))
        if reply.status != 200:
            raise self._error(reply)
        if self._own and self.flow.history.stream:
            return proxy_server.Response(reply.body, 200, self.headers(), EVENT_STREAM)
        return self._converter.whole(reply.body, response)

    async def stream(self, response: Any) -> AsyncGenerator[Any, None]:
        async with aclosing(self._converter) as converter:
            reply = await self.flow.response(converter.reply_of(response))
            if self._late_headers is not None:
                self._late_headers.update(self.headers(reply))
            if reply.status != 200:
                # As a first event, this makes LiteLLM answer with that status and no stream.
                error = object_or_empty(reply.body)["error"]
                yield encode_event({"error": {**error, "code": str(reply.status)}})
                yield self._wire.error_event(error, 0)
            elif not reply.events:
                for item in converter.streamed(reply.body):
                    yield item
            else:
                async with aclosing(reply.events) as events:
                    async for chunk in events:
                        for item in converter.streamed(chunk):
                            yield item

    async def failed(self, error: Exception) -> None:
        if self.flow.history.outcome == "streaming":
            status = str(getattr(error, "status_code", None) or getattr(error, "code", None))
            number = int(status) if status.isdigit() else 500
            self.flow.remark(Failure("upstream", f"LiteLLM raised {type(error).__name__}"))
            self.flow.note(status=self.flow.history.status or number)
            await self.flow.close("disconnected" if number == CLIENT_LEFT else "failed")

    def headers(self, reply: Reply | None = None) -> dict[str, str]:
        every = [*self.flow.headers(), *(reply.headers if reply else ())]
        return {name.decode(): value.decode() for name, value in every if name != b"content-type"}

    def stream_headers(self, response: Any) -> dict[str, str]:
        """LiteLLM asks before the stream starts, but reads the hidden ones at its first event."""
        if self.flow.plan.stream_mode == "hold":
            with suppress(AttributeError, TypeError):
                late = response._hidden_params.setdefault("additional_headers", {})
                late.update(self.headers())
                self._late_headers = late
                return {}
        return self.headers()

    def _error(self, reply: Reply) -> Exception:
        error = object_or_empty(reply.body)["error"]
        # On that route, LiteLLM passes on a message that is a whole error, and else drops our type.
        message = reply.body.decode() if self._wire is MESSAGES else error["message"]
        raised: Exception = ProxyException(
            message, error["type"], error.get("param"), reply.status, self.headers(reply)
        )
        return raised


def _cost_nothing(data: Json) -> None:
    """LiteLLM would bill the made-up tokens of its mock answer, perhaps before our next hook."""
    if logging := data.get("litellm_logging_obj"):
        logging.response_cost_calculator = lambda *_, **__: 0.0
