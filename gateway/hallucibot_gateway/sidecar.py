"""LiteLLM's generic guardrail contract: LiteLLM shows us each request, and then its answer."""

import asyncio
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from cachetools import TTLCache
from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response

from hallucibot_gateway import admission
from hallucibot_gateway.admission import response_of
from hallucibot_gateway.backend import UpstreamBackend
from hallucibot_gateway.reload import SIDECAR
from hallucibot_gateway.routes import INLINE_BYTES
from hallucibot_gateway.services import Services
from hallucibot_guard.audit.record import SIDECAR_ROUTE
from hallucibot_guard.config import keys
from hallucibot_guard.config.teams import Team
from hallucibot_guard.context.answer import Append, Attempt, Keep, Replace, Verdict
from hallucibot_guard.context.request import Forward, Refuse
from hallucibot_guard.errors import Failure, FinalError, RequestError, StageError
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.pipeline.answer import is_prose, react
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.pipeline.request import request_of
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.serving.waiting import Waiting
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json, object_or_empty, parse_body, requested_model
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import BLOCKED, Reply, error_reply, json_reply

PATH = SIDECAR_ROUTE
WAITING_SECONDS, MAX_UNCHECKED = 900, 100_000
FORGOTTEN = "the sidecar does not know this answer's request: it may have restarted since"
T = TypeVar("T")
_UNCHANGED = {"action": "NONE"}


class Caller(BaseModel):
    """LiteLLM strips what a client sends under these names. It tells no tags."""

    user_api_key_hash: str | None = None
    user_api_key_alias: str | None = None
    user_api_key_user_id: str | None = None
    user_api_key_team_id: str | None = None
    user_api_key_team_alias: str | None = None
    user_api_key_end_user_id: str | None = None


class GuardrailCall(BaseModel):
    """A request, or its answer, as LiteLLM shows it."""

    input_type: Literal["request", "response"]
    litellm_call_id: str | None = None
    litellm_trace_id: str | None = None
    request_headers: dict[str, Any] | None = None
    request_data: Caller | None = None
    texts: list[Any] | None = None
    structured_messages: list[Any] | None = None
    tool_calls: list[Any] | None = None
    model: str | None = None

    @property
    def caller(self) -> Caller:
        return self.request_data or Caller()

    @property
    def identity(self) -> dict[str, Any]:
        """LiteLLM's own logs file a request that names no session under its trace id."""
        who, token = self.caller, self.caller.user_api_key_hash
        headers = {name.lower(): value for name, value in (self.request_headers or {}).items()}
        session = headers.get("x-litellm-session-id") or self.litellm_trace_id
        return {
            "key_name": who.user_api_key_alias,
            "key_id": keys.digest(token).hex() if token else None,
            "key_owner": who.user_api_key_user_id,
            "session_id": session if isinstance(session, str) else None,
        }

    @property
    def strings(self) -> list[str]:
        return [text if isinstance(text, str) else "" for text in self.texts or []]

    @cached_property
    def answer(self) -> str:
        return "\n\n".join(self.strings) if self.input_type == "response" else ""

    def prompt(self) -> Prompt:
        model = requested_model({"model": self.model})
        if self.input_type == "response":
            return Prompt.asking("", model)
        last = [{"role": "user", "content": text} for text in self.strings[-1:] or [""]]
        return Prompt.of(CHAT, {"model": model, "messages": self.structured_messages or last})


class _SidecarBackend(UpstreamBackend):
    """Only for side calls: LiteLLM sends the client's request."""

    async def admit(self, prompt: Prompt) -> None:
        self.model = prompt.model

    async def require_reach(self, model: str) -> None:
        raise StageError("LiteLLM's guardrail contract cannot change the model; the plugin can")

    def upstream_name(self, model: str) -> str | None:
        return "litellm" if model == self.model else super().upstream_name(model)


class Sidecar:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.waiting = Waiting[Flow](WAITING_SECONDS, lambda flow: flow.close("complete"))
        self._unchecked = TTLCache[str, bool](MAX_UNCHECKED, WAITING_SECONDS)
        """The calls whose answers need no check, to tell them from those that we have lost."""

    async def handle(self, request: Request) -> Response:
        services, guard = self._services, self._services.guard
        key = admission.presented_key(request.headers)
        fixed = _authenticate(services, request, key)
        if services.shared:
            raise RequestError(404, "unknown_route", "The sidecar needs --workers 1.")
        body = await admission.read_body(request, guard.setup.config.limits.max_body_mb)
        shown, prompt = await _by_size(body, _read, body)
        who = shown.caller
        try:
            team = fixed or guard.setup.litellm_team(
                who.user_api_key_team_id, who.user_api_key_team_alias
            )
        except RequestError as error:
            return response_of(json_reply(_blocked(error_reply(error))))
        # A client can choose its call id, but not its key.
        name = keys.digest(ascii((team.name, who.user_api_key_hash, shown.litellm_call_id))).hex()
        is_answer, flow = shown.input_type == "response", self.waiting.get(name)
        if is_answer and flow:
            return await _on_answer(flow, shown, body)
        if is_answer and (name in self._unchecked or not _checking_rules(team, shown)):
            return response_of(json_reply(_UNCHANGED))

        flow = Flow(guard, services, SIDECAR, PATH, request.headers, key)
        backend = _SidecarBackend(services, guard.setup, team.on(CHAT.path), None, CHAT.path, key)
        flow.note(team=team, call_id=shown.litellm_call_id, **shown.identity)
        if named := fixed and fixed.key_given(key):
            flow.note(key_name=flow.history.key_name or named.name, key_tags=named.tags)
        if is_answer:
            outcome = await _on_stray_answer(flow, team, shown, backend)
            if outcome["action"] != "BLOCKED":
                self._unchecked[name] = True
            return _told(flow, outcome)

        sent: Prompt | Reply | None = None
        try:
            await flow.admit(team, who.user_api_key_end_user_id)
            sent = await flow.request(prompt, backend)
        except RequestError as error:
            sent = await flow.refuse(error)
        finally:
            await self._remember(name, flow, is_sent=isinstance(sent, Prompt))
        if isinstance(sent, Reply):
            return _told(flow, _blocked(sent))
        return await _by_size(body, lambda: _told(flow, _changes(shown, prompt, sent)))

    async def _remember(self, name: str, flow: Flow, *, is_sent: bool) -> None:
        earlier = self.waiting.get(name)
        if is_sent and flow.awaits_answer:
            self._unchecked.pop(name, None)
            self.waiting.close(earlier)
            self.waiting[name] = flow
            return
        # A second request with the same call id must not free the first one's answer of its check.
        if is_sent and not (earlier and earlier.history.status is None):
            self.waiting.close(self.waiting.pop(name, None))
            self._unchecked[name] = True
        await flow.close("complete" if is_sent else None)


async def _by_size(body: bytes, work: Callable[..., T], *given: object) -> T:
    """The work on a large call leaves the event loop."""
    return await asyncio.to_thread(work, *given) if len(body) > INLINE_BYTES else work(*given)


def _read(body: bytes) -> tuple[GuardrailCall, Prompt]:
    shown = admission.body_as(GuardrailCall, parse_body(body))
    return shown, shown.prompt()


async def _on_answer(flow: Flow, shown: GuardrailCall, body: bytes) -> Response:
    """The flow goes on waiting, since LiteLLM may show a stream's answer again as it grows."""
    message = {"content": shown.answer, "tool_calls": shown.tool_calls}
    reply = await flow.response(
        await _by_size(body, json_reply, {"choices": [{"message": message}]})
    )
    if reply.status != 200:
        return _told(flow, _blocked(reply))
    response = await _by_size(body, lambda: _told(flow, _as_delivered(shown, flow)))
    response.background = BackgroundTask(flow.run_deferred)
    return response


def _checking_rules(team: Team, shown: GuardrailCall) -> list[tuple[Rule, Policy]]:
    enforced = [each for each in team.binding if each.settings.mode == "enforce"]
    rules = [(rule, policy) for policy in enforced for rule in policy.rules if rule.check]
    has_answer = shown.answer.strip() or shown.tool_calls
    return [
        (rule, policy)
        for rule, policy in (rules if has_answer else ())
        if rule.applies_to(None) and (shown.answer.strip() or rule.covers_tool_turns)
    ]


async def _on_stray_answer(flow: Flow, team: Team, shown: GuardrailCall, backend: Backend) -> Json:
    """An answer whose request we do not know. Any rule may have matched, so the checks of each
    count as having failed to run, and the strictest outcome holds."""
    try:
        await flow.admit(team, shown.caller.user_api_key_end_user_id)
        prompt, unread = shown.prompt(), (Question(""), Score("abstractive"))
        request = request_of(prompt, *unread, team, flow.guard.resources, backend)
        answer, attempts = Completion((shown.answer,), calls_tool=bool(shown.tool_calls)), []
        for rule, policy in _checking_rules(team, shown):
            plan = replace(Plan.of(rule, policy), checks=rule.check)
            verdicts = tuple(Verdict(step.by, "failed", FORGOTTEN) for step in rule.check)
            attempt = Attempt(1, request, Forward(prompt), "litellm", verdicts, answer)
            attempts.append(await react(attempt, plan, flow.trace))
        attempt = max(
            attempts, key=lambda each: (_withholding(each) or "", each.response != Keep())
        )
        flow.note(handled="pass", model=prompt.model or None, attempts=(attempt,))
        flow.remark(Failure("check", FORGOTTEN))
        if message := _withholding(attempt):
            status = 503 if attempt.fails_closed else 400
            raise FinalError(status, "guard_unavailable" if status == 503 else BLOCKED, message)
        reply = await flow.commit(Reply(200))
    except RequestError as error:
        reply = await flow.refuse(error)
    finally:
        await flow.close()
    return _as_delivered(shown, flow) if reply.status == 200 else _blocked(reply)


def _withholding(attempt: Attempt) -> str | None:
    match attempt.response:
        case Refuse(message) | Replace(message):
            return message
    return f"The answer is withheld, as {FORGOTTEN}." if attempt.fails_closed else None


def _as_delivered(shown: GuardrailCall, flow: Flow) -> Json:
    """LiteLLM drops other texts on a stream, so an answer is only ever replaced by a block."""
    texts, attempt = shown.strings, flow.history.delivered
    if not (texts and attempt):
        return _UNCHANGED
    added = [*attempt.sent.warnings] if attempt.completion.text and is_prose(attempt) else []
    added += [attempt.response.text] if isinstance(attempt.response, Append) else []
    if not added:
        return _UNCHANGED
    texts[-1] = "\n\n".join([texts[-1], *added])
    return {"action": "GUARDRAIL_INTERVENED", "texts": texts}


def _authenticate(services: Services, request: Request, key: str) -> Team | None:
    """None when the caller is trusted to name the team."""
    setup = services.guard.setup
    trusted = setup.config.litellm.keys if setup.config.litellm else ()
    if keys.is_among(keys.digest(key), map(keys.configured_digest, trusted)):
        return None
    if admission.is_keyless(services, request):
        admission.refuse_other_sites(request.headers)
        return None
    if not setup.is_open and (team := setup.team_for(key)):
        return team
    raise admission.unauthorized("This route needs one of the config's litellm.keys, or a team's.")


def _blocked(reply: Reply) -> Json:
    """Also for a limit: on an HTTP error, LiteLLM would answer 500, which clients retry."""
    return {"action": "BLOCKED", "blocked_reason": object_or_empty(reply.body)["error"]["message"]}


def _changes(shown: GuardrailCall, before: Prompt, after: Prompt) -> Json:
    """As texts where it can be, which LiteLLM puts back without converting the request."""
    if before is after or before.turns == after.turns:
        return _UNCHANGED
    texts = shown.strings
    whole = {"action": "GUARDRAIL_INTERVENED", "structured_messages": after.body["messages"]}
    if len(before.turns) != len(after.turns):
        return whole
    for old, new in zip(before.turns, after.turns, strict=True):
        if old == new:
            continue
        start = _last_place(old.parts, texts)
        if start < 0 or len(old.parts) != len(new.parts):
            return whole
        texts[start : start + len(old.parts)] = new.parts
    return {"action": "GUARDRAIL_INTERVENED", "texts": texts}


def _last_place(parts: Sequence[str], texts: Sequence[str]) -> int:
    """Where that run of texts last starts, or -1. It tries one place, so its time is linear."""
    if not parts:
        return -1
    end = next((n + 1 for n in reversed(range(len(texts))) if texts[n] == parts[-1]), 0)
    start = end - len(parts)
    return start if start >= 0 and list(texts[start:end]) == list(parts) else -1


def _told(flow: Flow, outcome: Json) -> Response:
    """Piece by piece, since `json.dumps` lets no other thread run until it is done."""
    body = "".join(json.JSONEncoder().iterencode(outcome)).encode()
    return response_of(replace(json_reply({}, headers=flow.headers()), body=body))
