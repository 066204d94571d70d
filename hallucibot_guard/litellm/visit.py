"""One request through LiteLLM's hooks, from the question to the record."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from litellm.proxy import proxy_server
from litellm.proxy._types import ProxyException

from hallucibot_guard.actions.job import Forward, Refuse
from hallucibot_guard.errors import RequestError
from hallucibot_guard.litellm import response_ids
from hallucibot_guard.litellm.router import RouterHost
from hallucibot_guard.pipeline import Review
from hallucibot_guard.serving.answering import answered
from hallucibot_guard.serving.host import MESSAGES
from hallucibot_guard.serving.ledger import Ledger, unaudited
from hallucibot_guard.serving.replies import EVENT_STREAM, Reply, error_reply, refusal
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.responses import Responses
from hallucibot_guard.wire.sse import encode_event

_OF_THE_PROXY = ("litellm_", "_litellm", "proxy_server_request", "secret_fields", "deployment")


class Visit:
    def __init__(self, ledger: Ledger, host: RouterHost, wire: WireFormat) -> None:
        self.ledger, self._host, self._wire = ledger, host, wire
        self.afterwards: Callable[[], Awaitable[None]] | None = None
        self.is_streaming = False
        self.own: Reply | None = None
        """Our answer, when the LLM is not to be asked."""
        self._review: Review | None = None
        self._late_headers: Json | None = None

    async def before(self, data: Json) -> None:
        """Edits `data`, or raises what LiteLLM turns into our error."""
        host, record = self._host, self.ledger.record
        if isinstance(self._wire, Responses):
            await response_ids.skip_our_refusal(data, host.identity)
        body = {key: value for key, value in data.items() if not key.startswith(_OF_THE_PROXY)}
        try:
            prompt = Prompt.of(self._wire, body)
            record.model, record.stream = prompt.model or None, prompt.stream
            host.note_user(body)
            self._review = await host.guard.review(prompt, host.team, host, record, host)
        except RequestError as error:
            raise await self._error(self._failure(error)) from None
        if isinstance(sent := self._review.verdict, Refuse):
            self.own = await self._refusal(
                sent, replace(prompt, body=body | response_ids.as_addressed(data))
            )
            # LiteLLM's own canned answers have no headers, and on one route no valid stream.
            data.update(mock_response="-", stream=False)
            data.pop("stream_options", None)
        else:
            record.model_used, record.upstream = sent.prompt.model or None, "litellm"
            data.update({k: v for k, v in sent.prompt.body.items() if body.get(k) is not v})
        record.outcome = "streaming"
        if not await self.ledger.save():
            raise await self._error(self._failure(unaudited()))

    async def whole(self, response: Any) -> Any:
        self.ledger.record.outcome = "complete"
        reply = await self._answered(response)
        if reply.status != 200:
            raise await self._error(reply)
        await self._settle(reply)
        if self.own and self.ledger.record.stream:
            return proxy_server.Response(reply.body, 200, self.headers(), EVENT_STREAM)
        return self._host.items.whole(reply.body, response)

    async def stream(self, response: Any) -> AsyncGenerator[Any, None]:
        items, record = self._host.items, self.ledger.record
        async with aclosing(items):
            reply = await self._answered(response)
            if not reply.events and record.outcome == "streaming":
                record.outcome = "complete"
            await self._settle(reply)
            if self._late_headers is not None:
                self._late_headers.update(self.headers() | _own_headers(reply))
            if reply.status != 200:
                # As a first event, this makes LiteLLM answer with that status and no stream.
                error = object_or_empty(reply.body)["error"]
                yield encode_event({"error": {**error, "code": str(reply.status)}})
                yield self._wire.error_event(error, 0)
            elif not reply.events:
                for item in items.streamed(reply.body):
                    yield item
            else:
                async with aclosing(reply.events) as events:
                    async for chunk in events:
                        if record.outcome != "streaming":
                            await self.ledger.save()
                        for item in items.streamed(chunk):
                            yield item

    def headers(self) -> dict[str, str]:
        return {name.decode(): value.decode() for name, value in self.ledger.headers()}

    def stream_headers(self, response: Any) -> dict[str, str]:
        """LiteLLM asks before the stream starts, but reads the hidden ones at its first event."""
        headers, inspection = self.headers(), self._review and self._review.inspection
        if inspection and inspection.checks and inspection.stream_mode == "hold":
            with suppress(AttributeError, TypeError):
                late = response._hidden_params.setdefault("additional_headers", {})
                late.update(headers)
                self._late_headers = late
                return {}
        return headers

    async def failed(self, error: Exception) -> None:
        record = self.ledger.record
        status = getattr(error, "status_code", None) or getattr(error, "code", None)
        if record.outcome == "streaming":
            record.status = record.status or (int(str(status)) if str(status).isdigit() else 500)
            record.outcome = "disconnected" if record.status == 499 else "failed"
            record.fail("upstream", f"LiteLLM raised {type(error).__name__}")
            record.close_verdicts()
            await self.ledger.save()

    async def _refusal(self, refuse: Refuse, prompt: Prompt) -> Reply:
        record_id = self.ledger.record.id
        reply = refusal(refuse, prompt, record_id)
        if reply.status != 200:
            raise await self._error(reply)
        if not (prompt.stream and isinstance(self._wire, Responses)):
            return reply
        whole = self._wire.own_reply(prompt.body, refuse.message, record_id)
        return replace(
            reply, body=await response_ids.sealed(reply.body, whole, self._host.identity)
        )

    async def _answered(self, response: Any) -> Reply:
        review, record = self._review, self.ledger.record
        if self.own or not (review and isinstance(review.verdict, Forward)):
            return self.own or Reply(200)
        try:
            reply = self._host.items.reply_of(response, self._wire, record)
            return await answered(self._host, review, review.verdict, reply)
        except RequestError as error:
            return self._failure(error)

    async def _settle(self, reply: Reply) -> None:
        record = self.ledger.record
        record.status, self.afterwards = reply.status, reply.afterwards
        if not (reply.events or reply.afterwards):
            record.close_verdicts()
        await self.ledger.save()

    def _failure(self, error: RequestError) -> Reply:
        self.ledger.note_error(error)
        return error_reply(error, self._wire)

    async def _error(self, reply: Reply) -> Exception:
        record = self.ledger.record
        record.outcome = "failed" if reply.status >= 500 else "complete"
        await self._settle(reply)
        error = object_or_empty(reply.body)["error"]
        # On that route, LiteLLM passes on a message that is a whole error, and else drops our type.
        message = reply.body.decode() if self._host.path == MESSAGES else error["message"]
        headers = self.headers() | _own_headers(reply)
        raised: Exception = ProxyException(
            message, error["type"], error.get("param"), reply.status, headers
        )
        return raised


def _own_headers(reply: Reply) -> dict[str, str]:
    return {n.decode(): v.decode() for n, v in reply.headers if n != b"content-type"}
