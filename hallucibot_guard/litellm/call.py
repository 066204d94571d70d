"""One request's way through LiteLLM's hooks."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from litellm.proxy import proxy_server
from litellm.proxy._types import ProxyException

from hallucibot_guard.audit.kinds import CLIENT_LEFT
from hallucibot_guard.context.answer import Replace
from hallucibot_guard.context.request import Refuse
from hallucibot_guard.errors import Failure, FinalError, RequestError, StageError
from hallucibot_guard.litellm.backend import RouterBackend
from hallucibot_guard.litellm.conversion import Converter, read_prompt, sealed, status_of
from hallucibot_guard.litellm.logs import CallLog
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import MESSAGES
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import BLOCKED, EVENT_STREAM, Reply, error_reply
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import encode_event


class Call:
    """Turns LiteLLM's objects into what a flow takes, and its replies back."""

    def __init__(self, flow: Flow, wire: WireFormat, data: Json, who: Any, log: CallLog) -> None:
        self.flow, self._wire, self._data, self._who, self._log = flow, wire, data, who, log
        flow.wire, self._converter = wire, Converter(wire)
        self._own: Reply | None = None
        """Our answer, when the LLM is not to be asked."""
        self._late_headers: Json | None = None
        self._refusal: Reply | None = None
        """Of a stream that was held."""
        self._was_sent = self._is_flowing = False

    async def request(self) -> None:
        """Edits LiteLLM's data, or raises what LiteLLM turns into our error."""
        flow, wire, data, start = self.flow, self._wire, self._data, time.time()
        config = flow.guard.setup.config
        try:
            # LiteLLM does not say how large the body was.
            prompt = await asyncio.to_thread(read_prompt, wire, data, self._who)
        except RequestError as error:
            raise self._error(await flow.refuse(error)) from None
        self._backend = RouterBackend(prompt, data, self._who, self._converter, config)
        sent = await flow.request(prompt, self._backend)
        self._report("pre_call", start)
        if isinstance(sent, Prompt):
            return self._backend.hand_over(sent)
        if sent.status != 200:
            raise self._error(sent)
        self._own = replace(sent, body=await self._own_stream(sent)) if prompt.stream else sent
        # LiteLLM's own canned answers have no headers, and on one route no valid stream.
        data.update(mock_response="-", stream=False, cache={"no-cache": True, "no-store": True})
        data.pop("stream_options", None)
        return self._log.bill_nothing()

    async def send(self, send: Callable[[], Awaitable[Any]]) -> Any:
        """LiteLLM's own call. If the provider refuses it, the flow may send another instead."""
        if self._was_sent:  # The router calls itself, on a stream's fallback for one.
            return await send()
        self._was_sent = True
        try:
            return await send()
        except Exception as error:
            if self._own or status_of(error) < 400:
                raise
            reply = self._converter.reply_of_error(error)
        try:
            with self._backend.resending():
                reply = await self.flow.recover(reply)
        except (RequestError, StageError) as error:
            raise self._error(await self.flow.refuse(error)) from None
        return self._converter.outcome_of(reply)

    async def whole(self, response: Any) -> Any:
        reply, start = self._own, time.time()
        if reply is None:
            reply = await self.flow.response(self._converter.reply_of(response))
            self._report("post_call", start)
            self._log.correct(self._in_its_place, is_stream=False)
        if reply.status != 200:
            self._log.bill_withheld(response)
            raise self._error(reply)
        if self._own and self.flow.history.stream:
            return proxy_server.Response(reply.body, 200, self.headers(), EVENT_STREAM)
        return self._converter.whole(reply.body, response)

    async def stream(self, response: Any) -> AsyncGenerator[Any, None]:
        start = time.time()
        self._log.correct(self._in_its_place, is_stream=True)
        async with aclosing(self._converter) as converter:
            reply = await self.flow.response(converter.reply_of(response))
            if self._late_headers is not None:
                self._late_headers.update(self.headers(reply))
            if reply.events:
                self._is_flowing = True
                async with aclosing(reply.events) as events:
                    async for chunk in events:
                        # Before the last event, after which the client may hang up.
                        if self.flow.history.outcome != "streaming":
                            self._report("post_call", start)
                        for item in converter.streamed(chunk):
                            yield item
                await converter.drain()
                return
            self._report("post_call", start)
            if reply.status != 200:
                self._refusal = reply
                # As a first event, this makes LiteLLM answer with that status and no stream.
                error = object_or_empty(reply.body)["error"]
                yield encode_event({"error": {**error, "code": str(reply.status)}})
                yield self._wire.error_event(error, 0)
            else:
                last = self.flow.history.delivered
                is_own = last and isinstance(last.response, Refuse | Replace)
                for item in converter.streamed(
                    await self._own_stream(reply) if is_own else reply.body
                ):
                    yield item
                    await asyncio.sleep(0)

    async def failed(self, error: Exception) -> None:
        if self.flow.history.outcome == "streaming":
            number = status_of(error) or 500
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

    async def _own_stream(self, reply: Reply) -> bytes:
        """LiteLLM seals the id of a whole reply, but not one in a stream's bytes."""
        is_responses = isinstance(self._wire, Responses)
        return await sealed(reply.body, self._who) if is_responses else reply.body

    def _report(self, hook: str, start: float) -> None:
        remarks = self.flow.history.every_remark
        failed = any(isinstance(each, Failure) and each.stage != "upstream" for each in remarks)
        self._log.report(hook, start, self.headers(), failed=failed)

    def _in_its_place(self) -> Exception | str | None:
        """The error or the text that the client got, unless it got the first answer."""
        last = self.flow.history.delivered
        if self._refusal:
            return self._error(self._refusal)
        if last and last.fails_closed:
            return self._error(
                error_reply(FinalError(503, "guard_unavailable", "The guard failed."))
            )
        match last and last.response:
            case Refuse(message) if self._is_flowing:
                return self._error(error_reply(FinalError(400, BLOCKED, message)))
            case Refuse(text) | Replace(text):
                return text
        return last.completion.text if last and last.number > 1 else None

    def _error(self, reply: Reply) -> Exception:
        return proxy_error(reply, self.headers(reply), is_whole=self._wire is MESSAGES)


def proxy_error(
    reply: Reply, headers: dict[str, str] | None = None, *, is_whole: bool = False
) -> Exception:
    """On /v1/messages, LiteLLM passes on a message that `is_whole`, and else drops our type."""
    error = object_or_empty(reply.body)["error"]
    message = reply.body.decode() if is_whole else error["message"]
    raised: Exception = ProxyException(
        message, error["type"], error.get("param"), reply.status, headers
    )
    return raised
