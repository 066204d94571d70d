"""One admitted request, and its way to the team's upstreams."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.requests import Request

from hallucibot_gateway import dialects, headers, sdk
from hallucibot_gateway.services import Services
from hallucibot_gateway.stored import check_stored_ids
from hallucibot_gateway.stream import note_progress, relay_events
from hallucibot_gateway.upstream import AnyAnswer
from hallucibot_guard import tracing
from hallucibot_guard.actions.sampling import RejectedError
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Team, Upstream
from hallucibot_guard.errors import RequestError, StageError
from hallucibot_guard.guard import Guard
from hallucibot_guard.patterns import matches_any
from hallucibot_guard.serving.host import CHAT, MAY_MEAN_NO_N, MESSAGES, Host
from hallucibot_guard.serving.host import RETRY_N_SECONDS as RETRY_N_SECONDS
from hallucibot_guard.serving.replies import Reply
from hallucibot_guard.wire.jsonbody import Json, dump_body, glance_at, object_or_empty
from hallucibot_guard.wire.prompt import Prompt

# Up to this size, parsing is quicker than a hop to a thread.
INLINE_BYTES = 64_000
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Call(Host):
    services: Services
    guard: Guard
    team: Team
    request: Request
    record: AuditRecord
    cleanup: AsyncExitStack
    key: str = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def path(self) -> str:
        return dialects.client_route(self.request.scope["path"])[0]

    def client_header(self, name: str) -> str | None:
        return self.request.headers.get(name)

    async def parse(self, parser: Callable[[bytes], T]) -> T:
        if len(self.body) > INLINE_BYTES:
            return await asyncio.to_thread(parser, self.body)
        return parser(self.body)

    def with_deployment(self, body: Json) -> Json:
        """As at Azure, the deployment in the URL wins over the body's model."""
        deployment = dialects.client_route(self.request.scope["path"])[1]
        return body if deployment in (None, body.get("model")) else {**body, "model": deployment}

    def admit_model(self, model: str) -> Upstream:
        """For the model that the client asked for. Those that a policy names are not limited."""
        self.record.model = model or None
        if not matches_any(model, self.team.settings.models):
            message = f"The team '{self.team.name}' may not use the model '{model}'."
            raise RequestError(403, "model_not_allowed", message, param="model")
        return self.upstream_for(model)

    def upstream_for(self, model: str) -> Upstream:
        upstream = self.team.upstream_for(model)
        if upstream and upstream.settings.speaks(self.path):
            return upstream
        message = f"No upstream of the team '{self.team.name}' serves the model '{model}'"
        if upstream:
            message += f" on /v1{self.path}: '{upstream.name}' does not speak that route"
        raise RequestError(404, "model_not_found", f"{message}.", param="model")

    async def check_reach(self, model: str) -> None:
        try:
            self.upstream_for(model)
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None

    async def ask(self, prompt: Prompt) -> Reply:
        upstream, record = self.upstream_for(prompt.model), self.record
        if upstream is not self.upstream_for(record.model or ""):
            await check_stored_ids(self, prompt, upstream)
        record.model_used, record.upstream = prompt.model or None, upstream.name
        with record.timing("upstream"):
            answer = await self.forward(upstream, prompt.encode())
            if answer.is_stream:
                # Without the last header, nginx in front of us would hold the stream back.
                kept = [header for header in answer.headers if header[0] != b"x-accel-buffering"]
                events = relay_events(answer, prompt.format, record)
                return Reply(200, [*kept, (b"x-accel-buffering", b"no")], events=events)
            reply = await whole_reply(answer)
        if reply.status < 400:
            note_progress(record, prompt.format.read_reply(glance_at(reply.body)))
        return reply

    async def forward(self, upstream: Upstream, body: bytes | None) -> AnyAnswer:
        """Send the client's request on, with its path, query and headers."""
        query = self.request.scope["query_string"].decode("latin-1")
        if self._leaves_azure(upstream):
            query = dialects.without_api_version(query)
        relayed = [
            (name, value)
            for name, value in headers.for_upstream(self.request.headers.raw)
            if name not in headers.CREDENTIALS and not self._is_team_key(value)
        ]
        model = self.record.model_used or ""
        answer = await self._send(upstream, self.path, model, relayed, body, query)
        self.cleanup.push_async_callback(answer.aclose)
        return answer

    async def own_call(self, model: str, path: str, body: Json) -> Json:
        try:
            upstream = self.team.upstream_for(model) if path == self.path else None
            upstream = upstream or self._own_upstream(model)
            async with aclosing(
                await self._send(upstream, path, model, [], dump_body(body))
            ) as got:
                if got.status != 200:
                    kind = RejectedError if got.status in MAY_MEAN_NO_N else StageError
                    raise kind(f"'{upstream.name}' answered HTTP {got.status}")
                return object_or_empty(await got.read())
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None

    def own_path(self, model: str) -> str:
        return CHAT if self._own_upstream(model).settings.speaks(CHAT) else MESSAGES

    def served_as(self, model: str) -> str:
        return f"{self._own_upstream(model).settings.base_url} {model}"

    def _own_upstream(self, model: str) -> Upstream:
        """Another model than the client's need not speak the client's route."""
        listed = self.guard.setup.teams.get(self.team.name, self.team)
        if upstream := (self.team if model == self.record.model else listed).upstream_for(model):
            return upstream
        raise StageError(f"no upstream of the team '{self.team.name}' serves '{model}'")

    async def _send(
        self,
        upstream: Upstream,
        path: str,
        model: str,
        sent: dialects.Headers,
        body: bytes | None,
        query: str = "",
    ) -> AnyAnswer:
        settings = upstream.settings
        if settings.protocol == "litellm":
            return await sdk.send(upstream, path, body)
        sent = [
            *(header for header in sent if header[0] not in tracing.HEADERS),
            *tracing.carried().items(),
        ]
        sent = dialects.completed(settings, path, sent + self._credentials(upstream))
        target = dialects.target(settings, path, model, query)
        return await self.services.upstreams.send(upstream, target, sent, body)

    def _credentials(self, upstream: Upstream) -> dialects.Headers:
        if key := upstream.settings.api_key:
            return [dialects.key_header(upstream.settings, key.get_secret_value())]
        # The client's own key is meant for the upstream that it asked for, and no other.
        meant = self.team.upstream_for(self.record.model or "") or self.team.upstreams[0]
        same_service = upstream.settings.base_url == meant.settings.base_url
        if not (self.guard.setup.is_open and same_service):
            return []
        given = headers.for_upstream(self.request.headers.raw)
        if self._leaves_azure(upstream):
            return [dialects.key_header(upstream.settings, self.key)]
        return [(name, value) for name, value in given if name in headers.CREDENTIALS]

    def _leaves_azure(self, upstream: Upstream) -> bool:
        is_azure_client = self.request.scope["path"].startswith(("/openai/", "/v1/openai/"))
        return is_azure_client and upstream.settings.protocol != "azure"

    def _is_team_key(self, value: str) -> bool:
        return not self.guard.setup.is_open and self.key in value.split()


async def whole_reply(answer: AnyAnswer) -> Reply:
    return Reply(answer.status, answer.headers, await answer.read())
