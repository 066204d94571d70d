"""LiteLLM's generic guardrail contract: LiteLLM shows us each request, and then its answer."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from hallucibot_gateway import admission, dialects
from hallucibot_gateway.call import Call
from hallucibot_gateway.services import Services
from hallucibot_guard.actions.job import Forward, Refuse
from hallucibot_guard.checks.said import Said
from hallucibot_guard.config import keys
from hallucibot_guard.config.setup import Setup, Team, Upstream
from hallucibot_guard.errors import FinalError, MalformedRequestError, RequestError, StageError
from hallucibot_guard.pipeline import Review
from hallucibot_guard.schema import describe
from hallucibot_guard.serving.host import CHAT
from hallucibot_guard.serving.ledger import Ledger, unaudited
from hallucibot_guard.serving.pending import Pending
from hallucibot_guard.serving.replies import Reply, error_reply, json_reply
from hallucibot_guard.wire.chat import Chat
from hallucibot_guard.wire.format import Progress
from hallucibot_guard.wire.jsonbody import Json, parse_body, requested_model
from hallucibot_guard.wire.prompt import Prompt

PATH = "/beta/litellm_basic_guardrail_api"


class Caller(BaseModel):
    user_api_key_hash: str | None = None
    user_api_key_team_id: str | None = None
    user_api_key_team_alias: str | None = None
    user_api_key_end_user_id: str | None = None


class Shown(BaseModel):
    input_type: Literal["request", "response"]
    litellm_call_id: str | None = None
    request_data: Caller | None = None
    texts: list[Any] | None = None
    structured_messages: list[Any] | None = None
    tool_calls: list[Any] | None = None
    model: str | None = None

    @property
    def caller(self) -> Caller:
        return self.request_data or Caller()

    @property
    def said(self) -> list[str]:
        return [text if isinstance(text, str) else "" for text in self.texts or []]

    def prompt(self) -> Prompt:
        last = [{"role": "user", "content": text} for text in self.said[-1:] or [""]]
        model = requested_model({"model": self.model})
        return Prompt.of(Chat(), {"model": model, "messages": self.structured_messages or last})


class SidecarCall(Call):
    __slots__ = ()

    @property
    def path(self) -> str:
        return CHAT

    async def check_reach(self, model: str) -> None:
        raise StageError("LiteLLM's guardrail contract cannot change the model; the plugin can")

    def _credentials(self, upstream: Upstream) -> dialects.Headers:
        return super()._credentials(upstream) if upstream.settings.api_key else []


@dataclass(frozen=True, slots=True)
class _Awaiting:
    ledger: Ledger
    call: Call
    review: Review
    sent: Forward


class Sidecar:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._pending = Pending[_Awaiting]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            request = Request(scope, receive)
            with self._services.tracing.request(request.headers):
                reply = await self._reply(request)
        except RequestError as error:
            reply = error_reply(error)
        headers = {name.decode(): value.decode() for name, value in reply.headers}
        await Response(reply.body, reply.status, headers)(scope, receive, send)
        if reply.afterwards:
            await reply.afterwards()
        for awaiting in self._pending.overdue():
            await awaiting.ledger.finish()

    async def aclose(self) -> None:
        for awaiting in self._pending.overdue(0):
            await awaiting.ledger.finish()

    async def _reply(self, request: Request) -> Reply:
        services, guard, key = (
            self._services,
            self._services.guard,
            admission.presented_key(request),
        )
        fixed = _authenticate(guard.setup, key)
        if services.shared:
            raise RequestError(404, "unknown_route", "The sidecar needs --workers 1.")
        body = await admission.read_body(request, guard.setup.config.limits.max_body_mb)
        try:
            shown = Shown.model_validate(parse_body(body))
        except ValidationError as error:
            raise MalformedRequestError(f"{describe(error)[:500]}.") from None
        who = shown.caller
        team = fixed or guard.setup.litellm_team(
            who.user_api_key_team_id, who.user_api_key_team_alias
        )
        # A client can choose its call id, but not its key.
        name = ascii((team.name, who.user_api_key_hash, shown.litellm_call_id))
        if shown.input_type == "response":
            return await self._on_answer(self._pending.get(name), shown)

        prompt, ledger = shown.prompt(), Ledger(services, PATH, key)
        ledger.belongs_to(team)
        ledger.retention, record = team.retention, ledger.record
        record.user, record.model = who.user_api_key_end_user_id, prompt.model or None
        record.completion_id = shown.litellm_call_id
        call = SidecarCall(
            services, guard, team.on(CHAT), request, record, AsyncExitStack(), key, b""
        )
        try:
            review = await guard.review(prompt, call.team, call, record)
        except FinalError as error:
            ledger.note_error(error)
            return await _told(ledger, _blocked(str(error)))
        if isinstance(sent := review.verdict, Refuse):
            return await _told(ledger, _blocked(sent.message))
        record.model_used, record.upstream = record.model, "litellm"
        waits = bool(review.rehearsal or (review.inspection and review.inspection.checks))
        if waits and (earlier := self._pending.pop(name)):
            await earlier.ledger.finish()
        if waits:
            self._pending.add(name, _Awaiting(ledger, call, review, sent))
        return await _told(ledger, _changes(shown, prompt, sent.prompt), is_last=not waits)

    async def _on_answer(self, awaiting: _Awaiting | None, shown: Shown) -> Reply:
        """It stays pending, since LiteLLM may show a stream's answer again as it grows."""
        if awaiting is None:
            return json_reply({"action": "NONE"})
        ledger, review, sent, texts = awaiting.ledger, awaiting.review, awaiting.sent, shown.said
        record = ledger.record
        said = Said(Progress(text="\n\n".join(texts), calls_tool=bool(shown.tool_calls)))
        record.answer, outcome = said.first or None, {"action": "NONE"}
        if not review.inspection:

            async def rehearse() -> None:
                record.verdicts.clear()
                await awaiting.call.guard.rehearse(review, said)
                await ledger.save()

            reply = json_reply(outcome)
            return Reply(200, reply.headers, reply.body, afterwards=rehearse)
        try:
            due = await review.inspection.run(said, sent)
        except FinalError as error:
            ledger.note_error(error)
            return await _told(ledger, _blocked(str(error)), is_last=False)
        if (due := due and due.fallback) and due.reaction.action == "block":
            return await _told(
                ledger, _blocked(due.refusal(sent.prompt, record).message), is_last=False
            )
        if due and texts and (warning := due.warning(said, sent.prompt, record)):
            warned = {"action": "GUARDRAIL_INTERVENED", "texts": [*texts[:-1], texts[-1] + warning]}
            return await _told(ledger, warned, is_last=False)
        return await _told(ledger, outcome, is_last=False)


def _authenticate(setup: Setup, key: str) -> Team | None:
    """None when LiteLLM is trusted to name the team."""
    trusted = setup.config.litellm.keys if setup.config.litellm else ()
    if keys.is_among(keys.digest(key), map(keys.configured_digest, trusted)):
        return None
    if not setup.is_open:
        return admission.authenticate(setup, key)
    if trusted:
        raise admission.unauthorized("This route needs one of litellm.keys.")
    return None


def _blocked(reason: str) -> Json:
    return {"action": "BLOCKED", "blocked_reason": reason}


def _changes(shown: Shown, before: Prompt, after: Prompt) -> Json:
    """As texts where it can be, which LiteLLM puts back without converting the request."""
    if before.turns == after.turns:
        return {"action": "NONE"}
    texts = shown.said
    for old, new in zip(before.turns, after.turns, strict=True):
        if old == new:
            continue
        starts = [n for n in range(len(texts)) if tuple(texts[n : n + len(old.parts)]) == old.parts]
        if not starts or len(old.parts) != len(new.parts):
            return {"action": "GUARDRAIL_INTERVENED", "structured_messages": after.body["messages"]}
        texts[starts[-1] : starts[-1] + len(old.parts)] = new.parts
    return {"action": "GUARDRAIL_INTERVENED", "texts": texts}


async def _told(ledger: Ledger, outcome: Json, *, is_last: bool = True) -> Reply:
    ledger.record.status = 400 if outcome["action"] == "BLOCKED" else 200
    if not await ledger.save():
        outcome, ledger.record.status = _blocked(str(unaudited())), 400
    if is_last:
        await ledger.finish()
    return json_reply(outcome, headers=ledger.headers())
