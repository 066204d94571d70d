"""One request through the real flow, with no record. It asks an LLM only when told to."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated

from pydantic import BaseModel, Field

from hallucibot_gateway.backend import UpstreamBackend
from hallucibot_gateway.console.story import View, story
from hallucibot_gateway.proxy import PROXY
from hallucibot_gateway.services import Services
from hallucibot_guard.audit.entry import Retention, to_entry
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Team
from hallucibot_guard.errors import RequestError, StageError, StoreError
from hallucibot_guard.offline.explain import rule_findings
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.serving.record import record_of
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT, MESSAGES, format_of
from hallucibot_guard.wire.jsonbody import Json, object_or_empty
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply, error_reply, text_reply

ROUTE, MAX_TOKENS, MAX_ERROR = "/console/api/playground", 1024, 1000
_EVERYTHING = Retention(text="all", answers=True, redact=())
_BOUND = ("baseline", "block")
Name = Annotated[str, Field(max_length=1000)]


class Attempted(BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    team: Name
    question: Annotated[str, Field(min_length=1)]
    """Or a whole request, as JSON."""
    context: str = ""
    answer: str = ""
    model: Name = ""
    user: Name = ""
    key: Name = ""
    """The name of one of the team's keys."""
    enforce: bool = False
    ask: bool = False


@dataclass(slots=True)
class _Backend(UpstreamBackend):
    may_ask: bool = False
    was_needed: bool = False
    calls: int = 0

    async def admit(self, prompt: Prompt) -> None:
        """Behind LiteLLM a team has no upstream of ours, and a decision needs none."""
        if self.team.upstreams or self.may_ask:
            await UpstreamBackend.admit(self, prompt)

    async def require_reach(self, model: str) -> None:
        if self.team.upstreams:
            await UpstreamBackend.require_reach(self, model)

    async def send(self, prompt: Prompt) -> Reply:
        if not self.may_ask:
            self.was_needed = True
            raise StageError("no LLM is asked in this trial")
        self.calls += 1
        return await UpstreamBackend.send(self, prompt)


async def try_out(services: Services, team: Team, given: Attempted) -> View:
    guard, prompt = services.guard, await asyncio.to_thread(_prompt, given, team, services.store)
    team = _as_tried(team, enforce=given.enforce).on(prompt.format.path)
    # With no client, neither the console's key nor its headers can reach an upstream.
    backend = _Backend(services, guard.setup, team, None, prompt.format.path, "", may_ask=given.ask)
    flow = Flow(guard, None, PROXY, ROUTE)
    if given.ask and (limit := team.settings.requests_per_minute):
        await services.rates.admit(team.name, limit)
    await flow.admit(team, given.user or None, stored=False)
    flow.note(key_name=given.key or None, key_tags=_tags(team, given.key))

    bare: Reply | None = None
    try:
        sent = await flow.request(prompt, backend)
        reply = sent if isinstance(sent, Reply) else None
        if isinstance(sent, Prompt) and (given.ask or given.answer):
            with flow.trace.stage("upstream"):
                first = await _asked(sent, backend, given.answer)
            is_unchanged = flow.history.attempts[0].sent.prompt is prompt
            bare, reply = first if is_unchanged else None, await flow.response(first)
    except RequestError as error:
        bare = reply = await flow.refuse(error)
    finally:
        await flow.close(None if flow.history.status else "complete")
    record = record_of(flow.history, flow.trace.timings_ms)
    # What the baseline blocks goes to no LLM, not even for a comparison.
    is_barred = record.action == "reject" or (record.rule_from, record.decided) == _BOUND
    if given.ask and not (bare or is_barred):
        try:
            bare = await _asked(prompt, backend, given.answer)
        except RequestError as error:
            bare = error_reply(error)
    if backend.calls:
        services.log.write("info", "playground", team=team.name, calls=backend.calls)

    is_answered = given.ask or bool(given.answer)
    record = record if is_answered else record._replace(verdicts=[], would_react=None)
    return story(to_entry(record, _EVERYTHING, guard.setup.secrets)) | {
        "is_answered": is_answered,
        "needs_llm": backend.was_needed,
        "checks_due": [step.by for step in flow.plan.checks] * (not is_answered),
        "guarded": await _shown(reply, prompt.format),
        "unguarded": await _shown(bare, prompt.format),
        "policies": [
            {
                "from": side.origin,
                "name": side.policy.name,
                "mode": side.policy.settings.mode,
                "rules": [
                    {"name": rule.name, "action": rule.action, "finding": finding}
                    for rule, finding in rule_findings(side.ruling.signals, side.policy)
                ],
            }
            for side in flow.history.sides
        ],
    }


def _prompt(given: Attempted, team: Team, store: AuditStore) -> Prompt:
    body = object_or_empty(given.question.encode(errors="replace"))
    if "messages" in body or "input" in body:
        body = {key: value for key, value in body.items() if not key.startswith("stream")}
        body |= {"model": given.model} if given.model else {}
        return Prompt.of(wire := format_of(body), wire.prepare(body))
    model = given.model or _usual_model(team, store)
    documents = f"<document>\n{given.context}\n</document>\n\n" if given.context else ""
    body = {
        "model": model,
        "messages": [{"role": "user", "content": documents + given.question}],
    }
    upstream = team.on(CHAT.path).upstream_for(model)
    if upstream and not upstream.settings.speaks(CHAT.path):
        return Prompt.of(MESSAGES, body | {"max_tokens": MAX_TOKENS})
    return Prompt.of(CHAT, body)


def _usual_model(team: Team, store: AuditStore) -> str:
    with suppress(StoreError):
        for entry in islice(store.search(Filter(team.name), newest_first=True, at_once=20), 20):
            if entry["decided"] and entry["model"]:
                return str(entry["model"])
    return next((name for name in team.settings.models if "*" not in name), "")


def _as_tried(team: Team, *, enforce: bool) -> Team:
    """A trial is always in shadow mode's sample, so that it shows all that would happen."""
    settings = team.policy.settings
    mode = "enforce" if enforce and settings.mode == "shadow" else settings.mode
    settings = settings.model_copy(update={"shadow_sample": 1.0, "mode": mode})
    return replace(team, policy=replace(team.policy, settings=settings), retention=_EVERYTHING)


def _tags(team: Team, name: str) -> tuple[str, ...]:
    if not name:
        return ()
    for key in team.settings.keys:
        if key.name == name:
            return tuple(key.tags)
    raise RequestError(404, "unknown_key", "The team has no key of that name.", param="key")


async def _asked(prompt: Prompt, backend: _Backend, answer: str) -> Reply:
    """An answer that was given stands in for the LLM's first."""
    return text_reply(answer, prompt, "given") if answer else await backend.send(prompt)


async def _shown(reply: Reply | None, wire: WireFormat) -> Json | None:
    if reply is None:
        return None
    if reply.status != 200:
        message = None
        with suppress(LookupError, TypeError):
            message = object_or_empty(reply.body)["error"]["message"]
        return {"status": reply.status, "error": str(message or "")[:MAX_ERROR]}
    completion = await Reader(wire).read_gently(reply.body)
    calls = [{"name": call.name, "arguments": call.arguments} for call in completion.calls]
    return {"status": 200, "text": completion.text, "calls": calls}
