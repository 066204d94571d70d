"""LiteLLM's generic guardrail contract: LiteLLM shows us each request, and then its answer."""

from typing import Any, Literal

from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response

from hallucibot_gateway import admission
from hallucibot_gateway.admission import response_of
from hallucibot_gateway.backend import UpstreamBackend
from hallucibot_gateway.reload import SIDECAR
from hallucibot_gateway.services import Services
from hallucibot_guard.config import keys
from hallucibot_guard.config.teams import Setup, Team
from hallucibot_guard.errors import RequestError, StageError
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.serving.waiting import Waiting
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json, object_or_empty, parse_body, requested_model
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply, json_reply

PATH = "/beta/litellm_basic_guardrail_api"
WAITING_SECONDS = 900
_UNCHANGED = {"action": "NONE"}


class Caller(BaseModel):
    user_api_key_hash: str | None = None
    user_api_key_team_id: str | None = None
    user_api_key_team_alias: str | None = None
    user_api_key_end_user_id: str | None = None


class GuardrailCall(BaseModel):
    """A request, or its answer, as LiteLLM shows it."""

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
    def strings(self) -> list[str]:
        return [text if isinstance(text, str) else "" for text in self.texts or []]

    def prompt(self) -> Prompt:
        last = [{"role": "user", "content": text} for text in self.strings[-1:] or [""]]
        model = requested_model({"model": self.model})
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

    async def handle(self, request: Request) -> Response:
        guard, key = self._services.guard, admission.presented_key(request.headers)
        fixed = _authenticate(guard.setup, key)
        if self._services.shared:
            raise RequestError(404, "unknown_route", "The sidecar needs --workers 1.")
        body = await admission.read_body(request, guard.setup.config.limits.max_body_mb)
        shown = admission.body_as(GuardrailCall, parse_body(body))
        who = shown.caller
        team = fixed or guard.setup.litellm_team(
            who.user_api_key_team_id, who.user_api_key_team_alias
        )
        # A client can choose its call id, but not its key.
        name = ascii((team.name, who.user_api_key_hash, shown.litellm_call_id))
        if shown.input_type == "response":
            return await _on_answer(self.waiting.get(name), shown)

        prompt = shown.prompt()
        flow = Flow(guard, self._services, SIDECAR, PATH, request.headers, key)
        backend = _SidecarBackend(
            self._services, guard.setup, team.on(CHAT.path), None, CHAT.path, key
        )
        flow.note(call_id=shown.litellm_call_id)
        self.waiting.close(self.waiting.pop(name, None))
        sent: Prompt | Reply | None = None
        try:
            await flow.admit(team, who.user_api_key_end_user_id)
            sent = await flow.request(prompt, backend)
        except RequestError as error:
            sent = await flow.refuse(error)
        finally:
            if isinstance(sent, Prompt) and flow.awaits_answer:
                self.waiting[name] = flow
            else:
                await flow.close("complete" if isinstance(sent, Prompt) else None)
        return _told(
            flow, _blocked(sent) if isinstance(sent, Reply) else _changes(shown, prompt, sent)
        )


async def _on_answer(flow: Flow | None, shown: GuardrailCall) -> Response:
    """The flow goes on waiting, since LiteLLM may show a stream's answer again as it grows."""
    if flow is None:
        return response_of(json_reply(_UNCHANGED))
    texts = shown.strings
    message = {"content": (answer := "\n\n".join(texts)), "tool_calls": shown.tool_calls}
    reply = await flow.response(json_reply({"choices": [{"message": message}]}))
    if reply.status != 200:
        return _told(flow, _blocked(reply))
    outcome: Json = _UNCHANGED
    if texts and (text := CHAT.read_reply(object_or_empty(reply.body)).text) != answer:
        appended = [*texts[:-1], texts[-1] + text.removeprefix(answer)]
        changed = appended if text.startswith(answer) else [text, *[""] * len(texts[1:])]
        outcome = {"action": "GUARDRAIL_INTERVENED", "texts": changed}
    response = _told(flow, outcome)
    response.background = BackgroundTask(flow.run_deferred)
    return response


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


def _blocked(reply: Reply) -> Json:
    """Also for a limit: on an HTTP error, LiteLLM would answer 500, which clients retry."""
    return {"action": "BLOCKED", "blocked_reason": object_or_empty(reply.body)["error"]["message"]}


def _changes(shown: GuardrailCall, before: Prompt, after: Prompt) -> Json:
    """As texts where it can be, which LiteLLM puts back without converting the request."""
    if before.turns == after.turns:
        return _UNCHANGED
    texts = shown.strings
    whole = {"action": "GUARDRAIL_INTERVENED", "structured_messages": after.body["messages"]}
    if len(before.turns) != len(after.turns):
        return whole
    for old, new in zip(before.turns, after.turns, strict=True):
        if old == new:
            continue
        starts = [n for n in range(len(texts)) if tuple(texts[n : n + len(old.parts)]) == old.parts]
        if not starts or len(old.parts) != len(new.parts):
            return whole
        texts[starts[-1] : starts[-1] + len(old.parts)] = new.parts
    return {"action": "GUARDRAIL_INTERVENED", "texts": texts}


def _told(flow: Flow, outcome: Json) -> Response:
    return response_of(json_reply(outcome, headers=flow.headers()))
