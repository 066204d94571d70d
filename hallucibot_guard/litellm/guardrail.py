"""The class that LiteLLM loads. It looks for each hook in this class itself, not in its bases."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import aclosing
from contextvars import ContextVar
from typing import Any

from litellm.integrations.custom_guardrail import CustomGuardrail

from hallucibot_guard.guard import Guard
from hallucibot_guard.litellm.items import Items
from hallucibot_guard.litellm.options import config_watch, refuse_unguarded
from hallucibot_guard.litellm.router import RouterHost, metadata_key
from hallucibot_guard.litellm.visit import Visit
from hallucibot_guard.serving.ledger import Ledger
from hallucibot_guard.serving.log import new_log
from hallucibot_guard.serving.pending import Pending
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.wire.anthropic import Anthropic
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.responses import Responses

ID = "hallucibot_id"
_ROUTES: dict[str, tuple[str, WireFormat]] = {
    "acompletion": ("/chat/completions", Chat()),
    "completion": ("/chat/completions", Chat()),
    "aresponses": ("/responses", Responses()),
    "anthropic_messages": ("/messages", Anthropic()),
}


class HallucibotGuardrail(CustomGuardrail):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self._watch = config_watch(options)
        self._runtime = Runtime(Guard(self._watch.load()), new_log())
        self._visits = Pending[Visit]()
        self._is_own_call = ContextVar("is_own_call", default=False)
        self._tasks: set[asyncio.Task[None]] = set()
        super().__init__(**options)

    def __deepcopy__(self, memo: object) -> "HallucibotGuardrail":
        return self

    async def async_pre_call_hook(
        self, user_api_key_dict: Any, cache: Any, data: Json, call_type: str
    ) -> Json:
        if self._is_own_call.get():
            return data
        runtime, guard, who = self._runtime, self._runtime.guard, user_api_key_dict
        if not self._tasks:
            self._spawn(runtime.do_chores())
            self._spawn(self._watch.watch(runtime))
        team = guard.setup.litellm_team(who.team_id, who.team_alias)
        if call_type not in _ROUTES:
            refuse_unguarded(call_type, team.policy)
            return data
        path, wire = _ROUTES[call_type]
        ledger = Ledger(runtime, f"/v1{path}")
        ledger.belongs_to(team)
        ledger.retention, record = team.retention, ledger.record
        headers = (data.get("proxy_server_request") or {}).get("headers") or {}
        record.user = headers.get((team.settings.user_header or "").lower()) or who.end_user_id
        metadata = data.setdefault(metadata_key(path), {})
        metadata[ID] = record.id
        host = RouterHost(
            runtime,
            guard,
            team,
            record,
            path,
            who,
            metadata,
            headers,
            Items(path),
            self._is_own_call,
        )
        visit = Visit(ledger, host, wire)
        try:
            await visit.before(data)
        except BaseException:
            self._finish(visit)
            raise
        if visit.own:
            _cost_nothing(data)
        self._visits.add(record.id, visit)
        for forgotten in self._visits.overdue(seconds=7200):
            self._finish(forgotten)
        return data

    async def async_post_call_success_hook(
        self, data: Json, user_api_key_dict: Any, response: Any
    ) -> Any:
        if not (visit := self._visit(data)) or visit.is_streaming:
            return response
        return await visit.whole(response)

    async def async_post_call_streaming_iterator_hook(
        self, user_api_key_dict: Any, response: Any, request_data: Json
    ) -> AsyncIterator[Any]:
        if not (visit := self._visit(request_data)):
            async for item in response:
                yield item
            return
        visit.is_streaming = True
        self._visits.pop(visit.ledger.record.id)
        try:
            async with aclosing(visit.stream(response)) as items:
                async for item in items:
                    yield item
        except Exception as error:
            await visit.failed(error)
            raise
        finally:
            self._finish(visit)

    async def async_post_call_failure_hook(
        self, request_data: Json, original_exception: Exception, **_: Any
    ) -> None:
        if visit := self._visit(request_data):
            await visit.failed(original_exception)
            # LiteLLM asks for our headers next, but not on every route.
            asyncio.get_running_loop().call_later(1, self._close, visit.ledger.record.id)

    async def async_post_call_response_headers_hook(
        self, data: Json, user_api_key_dict: Any, response: Any, **_: Any
    ) -> dict[str, str] | None:
        if not (visit := self._visit(data)):
            return None
        if visit.ledger.record.outcome == "streaming":
            return visit.stream_headers(response)
        self._close(visit.ledger.record.id)
        return visit.headers()

    def _visit(self, data: Json) -> Visit | None:
        if self._is_own_call.get():
            return None
        holders = (data.get("metadata"), data.get("litellm_metadata"))
        ids = (holder.get(ID) for holder in holders if isinstance(holder, dict))
        return next((found for each in ids if (found := self._visits.get(str(each)))), None)

    def _close(self, record_id: str) -> None:
        if visit := self._visits.pop(record_id):
            self._finish(visit)

    def _finish(self, visit: Visit) -> None:
        async def finish() -> None:
            try:
                if visit.afterwards and visit.ledger.record.outcome == "complete":
                    await visit.afterwards()
            finally:
                await visit.ledger.finish()

        self._spawn(finish())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


def _cost_nothing(data: Json) -> None:
    """LiteLLM would bill the made-up tokens of its mock answer, perhaps before our next hook."""
    if logging := data.get("litellm_logging_obj"):
        logging.response_cost_calculator = lambda *_, **__: 0.0
