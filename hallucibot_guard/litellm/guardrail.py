"""The class that LiteLLM loads, and its place among LiteLLM's hooks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

import litellm
from litellm.assistants import main as assistants
from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.proxy import proxy_server
from litellm.types.guardrails import GuardrailEventHooks

from hallucibot_guard.errors import RequestError
from hallucibot_guard.guard import Guard
from hallucibot_guard.litellm.backend import IS_OWN_CALL
from hallucibot_guard.litellm.call import Call, proxy_error
from hallucibot_guard.litellm.caller import of_the_key, session_of
from hallucibot_guard.litellm.conversion import metadata_key
from hallucibot_guard.litellm.endpoints import PLUGIN, add_endpoints
from hallucibot_guard.litellm.logs import CallLog
from hallucibot_guard.litellm.options import read_options
from hallucibot_guard.litellm.routes import BYPASS, GENERATING, acts, guarded_format
from hallucibot_guard.litellm.workers import forget_the_dead, shared_folder
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.serving.waiting import Waiting
from hallucibot_guard.wire.formats import FORMATS
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.reply import error_reply

ID, SEEN, WAITING_SECONDS = "hallucibot_id", "hallucibot_seen", 7200
_PRE_CALL = GuardrailEventHooks.pre_call
Send = Callable[..., Awaitable[Any]]


class HallucibotGuardrail(CustomGuardrail):  # type: ignore[misc]
    """We sit nearest to the model: last for a request, and first for its answer. So our own calls
    carry nothing that another guardrail masks, and what we deliver passes through all of them.

    LiteLLM looks for each hook in this class itself, not in its bases.
    """

    def __init__(self, **options: Any) -> None:
        self._watch, self._unguarded = read_options(options)
        guard, shared = Guard(self._watch.load()), shared_folder()
        self._runtime = Runtime(guard, Log(shared=shared), shared)
        self._calls = Waiting[Call](WAITING_SECONDS, lambda call: call.flow.close())
        self._chores: list[asyncio.Task[None]] = []
        self._router: object = None
        super().__init__(**options)
        litellm.callbacks[:0] = [self, _LastHook(self.on_request)]
        assistants.run_thread = partial(self._run_thread, assistants.run_thread)
        add_endpoints(self._runtime)
        with suppress(RuntimeError):  # With no loop yet, the first request starts them.
            self._start_chores()

    def __deepcopy__(self, memo: object) -> "HallucibotGuardrail":
        return self

    async def on_request(self, who: Any, data: Json, call_type: str) -> None:
        """Edits `data` in place."""
        arrived = data.get("proxy_server_request")
        if IS_OWN_CALL.get():
            return
        if isinstance(arrived, dict):
            arrived[SEEN] = True
        # A body that is passed through keeps the client's metadata, which could claim an exemption.
        admins = {"user_api_key_metadata": who.metadata}
        admins["user_api_key_team_metadata"] = who.team_metadata
        if not self.should_run_guardrail(
            {"metadata": admins} if self.default_on else data, _PRE_CALL
        ):
            return
        self._start()
        guard, wire = self._runtime.guard, guarded_format(call_type, data)
        try:
            team = guard.setup.litellm_team(who.team_id, who.team_alias)
        except RequestError as error:
            raise proxy_error(error_reply(error)) from None
        if wire is None:
            is_allowed = self._unguarded.allows(call_type, data, who.request_route or "")
            if not is_allowed and any(map(acts, team.binding)):
                raise proxy_error(error_reply(RequestError(400, "unguarded_route", BYPASS)))
            return
        headers = (arrived or {}).get("headers") or {}
        flow = Flow(guard, self._runtime, PLUGIN, f"/v1{wire.path}", headers)
        call = Call(flow, wire, data, who, CallLog(self, data, who))
        data.setdefault(metadata_key(wire), {})[ID] = flow.history.id
        flow.note(**of_the_key(who), session_id=session_of(data, data[metadata_key(wire)]))
        try:
            user = headers.get((team.settings.user_header or "").lower()) or who.end_user_id
            await flow.admit(team, user)
            await call.request()
        except BaseException:
            self._calls.close(call)
            raise
        self._calls[flow.history.id] = call

    async def async_pre_call_deployment_hook(self, kwargs: Json, call_type: Any) -> None:
        if getattr(call_type, "value", None) in GENERATING:
            self._refuse_unseen(kwargs)

    async def async_post_call_success_hook(
        self, data: Json, user_api_key_dict: Any, response: Any
    ) -> Any:
        return await call.whole(response) if (call := self._call(data)) else response

    async def async_post_call_success_deployment_hook(self, *_: Any, **__: Any) -> None:
        """The base class would show us an answer twice, if the request names its guardrails."""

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

    def _start_chores(self) -> None:
        loop, runtime = asyncio.get_running_loop(), self._runtime
        if self._chores and self._chores[0].get_loop() is loop:
            return
        chores = [runtime.do_chores(), self._watch.watch(runtime), self._calls.watch()]
        chores += [forget_the_dead(runtime.shared)] if runtime.shared else []
        self._chores = [loop.create_task(chore) for chore in chores]

    def _start(self) -> None:
        """LiteLLM has no hook that can answer a provider's error, so we wrap its router's calls.
        It may make its router late, and make another when its models change."""
        self._start_chores()
        if (router := proxy_server.llm_router) not in (None, self._router):
            self._router = router
            for name in (wire.litellm_call for wire in FORMATS.values()):
                setattr(router, name, partial(self._send, getattr(router, name)))

    async def _send(self, send: Send, /, *given: Any, **named: Any) -> Any:
        call = self._call(named)
        return await (call.send(partial(send, *given, **named)) if call else send(*given, **named))

    def _run_thread(self, send: Send, /, *given: Any, **named: Any) -> Any:
        """The Assistants API calls no hook at all."""
        self._refuse_unseen(named)
        return send(*given, **named)

    def _refuse_unseen(self, kwargs: Json) -> None:
        """A few routes call no hook for a request. What they say of its team may be the client's
        own claim, so they are closed to all once any policy acts."""
        arrived = kwargs.get("proxy_server_request")
        if self.default_on and isinstance(arrived, dict) and SEEN not in arrived:
            url, teams = arrived.get("url"), self._runtime.guard.setup.every_team
            is_allowed = not url or self._unguarded.allows("", {}, unquote(urlsplit(url).path))
            if not is_allowed and any(acts(each) for team in teams for each in team.binding):
                raise litellm.BadRequestError(BYPASS, kwargs.get("model") or "", "")

    def _call(self, data: Json) -> Call | None:
        if IS_OWN_CALL.get():
            return None
        holders = (data.get("metadata"), data.get("litellm_metadata"))
        ids = (holder.get(ID) for holder in holders if isinstance(holder, dict))
        return next((found for each in ids if (found := self._calls.get(str(each)))), None)

    def _close(self, call: Call) -> None:
        self._calls.close(self._calls.pop(call.flow.history.id, None))


class _LastHook(CustomGuardrail):  # type: ignore[misc]
    """LiteLLM runs a parallel guardrail after its limits and all other guardrails, in whatever
    order they are listed. It drops what one returns, which rules that out for answers."""

    def __init__(self, on_request: Callable[[Any, Json, str], Awaitable[None]]) -> None:
        super().__init__(event_hook=_PRE_CALL, default_on=True, run_in_parallel=True)
        self._on_request = on_request

    def __deepcopy__(self, memo: object) -> "_LastHook":
        return self

    def should_run_guardrail(self, data: Json, event_type: Any) -> bool:
        return bool(event_type == _PRE_CALL)

    async def async_pre_call_deployment_hook(self, *_: Any, **__: Any) -> None:
        """The base class would show us a request twice."""

    async def async_pre_call_hook(
        self, user_api_key_dict: Any, cache: Any, data: Json, call_type: str
    ) -> None:
        await self._on_request(user_api_key_dict, data, call_type)
