"""One request's way to its team's upstreams."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote_plus

from starlette.requests import Request

from hallucibot_gateway import dialects, headers, sdk
from hallucibot_gateway.services import Services
from hallucibot_gateway.upstream import UpstreamResponse, named
from hallucibot_guard.config.prices import rate_among
from hallucibot_guard.config.teams import Setup, Team, Upstream
from hallucibot_guard.errors import Failure, RequestError, StageError, StoreError
from hallucibot_guard.llm import binding
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.llm.bill import Rate
from hallucibot_guard.tools import tracing
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT, FORMATS, MESSAGES
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.references import references
from hallucibot_guard.wire.reply import Reply

MAX_REPLIES = 4
"""How many earlier replies one request may name. Each costs a query."""


@dataclass(slots=True)
class UpstreamBackend(Backend):
    services: Services
    setup: Setup
    team: Team
    """With the upstreams that speak the client's route ahead of the others."""
    client: Request | None
    """Without it, no header, query or key of a client's goes upstream."""
    path: str
    key: str = field(repr=False)
    streams: list[UpstreamResponse] = field(default_factory=list)
    model: str = ""
    """The one that the client named."""
    is_large: bool = False
    """Work on the whole body then leaves the event loop."""

    async def admit(self, prompt: Prompt) -> None:
        self.model = prompt.model
        await self.require_own(prompt.body, self.upstream_for(prompt.model))

    async def require_reach(self, model: str) -> None:
        try:
            self.upstream_for(model)
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None

    async def send(self, prompt: Prompt) -> Reply:
        upstream = self.upstream_for(prompt.model, prompt.format.path)
        if upstream is not self.team.upstream_for(self.model):
            await self.require_own(prompt.body, upstream)
        encode = partial(self._encoded, prompt, upstream)
        body = await asyncio.to_thread(encode) if self.is_large else encode()
        return await self.forward(upstream, prompt.format.path, prompt.model, body)

    def shares_storage(self, model: str) -> bool:
        ours, other = map(self.team.upstream_for, (self.model, model))
        if not (ours and other):
            return True
        if ours.settings.protocol == "litellm" and not ours.settings.provider:
            return ours is other and model.partition("/")[0] == self.model.partition("/")[0]
        one, two = ours.settings, other.settings
        return (one.base_url, one.api_key, one.provider) == (
            two.base_url,
            two.api_key,
            two.provider,
        )

    def upstream_name(self, model: str) -> str | None:
        return upstream.name if (upstream := self.team.upstream_for(model)) else None

    def rate(self, model: str) -> Rate | None:
        if own := rate_among(self.setup.config.prices, model):
            return own
        upstream = self.team.upstream_for(model)
        is_litellm = upstream and upstream.settings.protocol == "litellm"
        return sdk.rate(upstream, model) if upstream and is_litellm else None

    def own_format(self, model: str) -> WireFormat:
        upstream = self._team_for(model).upstream_for(model)
        return MESSAGES if upstream and not upstream.settings.speaks(CHAT.path) else CHAT

    def upstream_for(self, model: str, path: str | None = None) -> Upstream:
        path = path or self.path
        team = self.team if path == self.path else self._team_for(model)
        upstream = team.upstream_for(model)
        if upstream and upstream.settings.speaks(path):
            return upstream
        message = f"No upstream of the team '{team.name}' serves the model '{model}'"
        if upstream:
            message += f" on /v1{path}: '{upstream.name}' does not speak that route"
        raise RequestError(404, "model_not_found", f"{message}.", param="model")

    async def forward(self, upstream: Upstream, path: str, model: str, body: bytes | None) -> Reply:
        settings = upstream.settings
        got: UpstreamResponse
        if settings.protocol == "litellm":
            got = await sdk.send(upstream, path, body)
        else:
            sent, query = self._of_the_client(upstream, path)
            sent += [*tracing.carried().items(), *self._credentials(upstream)]
            target = dialects.target(settings, path, model, query)
            sent = dialects.completed(settings, path, sent)
            got = await self.services.upstreams.send(upstream, target, sent, body)
        if got.is_stream and path == self.path and path in FORMATS:
            self.streams.append(got)
            # Without the last header, nginx in front of us would hold the stream back.
            kept = [header for header in got.headers if header[0] != b"x-accel-buffering"]
            kept.append((b"x-accel-buffering", b"no"))
            return Reply(200, kept, events=got.chunks(), source=named(upstream))
        try:
            return Reply(got.status, got.headers, await got.read())
        finally:
            await got.aclose()

    def _encoded(self, prompt: Prompt, upstream: Upstream) -> bytes:
        if "input" in prompt.body and self._is_shared(upstream):
            # We cannot tell whose it is, and a conversation goes on without it.
            prompt = binding.without_reasoning(prompt, only=binding.is_stored_reasoning)
        return prompt.encode(gently=self.is_large)

    def _team_for(self, model: str) -> Team:
        """Another model than the client's need not speak the client's route."""
        return self.team if model == self.model else self.setup.teams.get(self.team.name, self.team)

    def _of_the_client(self, upstream: Upstream, path: str) -> tuple[dialects.Headers, str]:
        """On another route than the client's, only the version of Azure's API still applies."""
        if self.client is None:
            return [], ""
        more, query = upstream.settings.forward, self.client.scope["query_string"].decode("latin-1")
        if query:
            allowed = headers.QUERY + more if path == self.path else ("api-version",)
            pairs = headers.query_for_upstream(query, allowed).split("&")
            query = "&".join(each for each in pairs if not self._holds_key(unquote_plus(each)))
        if query and self._leaves_azure(upstream):
            query = dialects.without_api_version(query)
        given = self.client.scope["headers"] if path == self.path else []
        relayed = [
            (name, value)
            for name, value in headers.for_upstream(given, headers.HEADERS + more)
            if not (name in headers.KEYS or name in tracing.HEADERS or self._holds_key(value))
        ]
        return relayed, query

    def _holds_key(self, value: str) -> bool:
        return not self.setup.is_open and self.key in (*value.split(), value.partition("=")[2])

    def _credentials(self, upstream: Upstream) -> dialects.Headers:
        if key := upstream.settings.api_key:
            return [dialects.key_header(upstream.settings, key.get_secret_value())]
        # The client's own key is meant for the upstream that it asked for, and no other.
        meant = self.team.upstream_for(self.model) or self.team.upstreams[0]
        same_service = upstream.settings.base_url == meant.settings.base_url
        if not (self.client and self.setup.is_open and same_service):
            return []
        if self._leaves_azure(upstream):
            return [dialects.key_header(upstream.settings, self.key)]
        return headers.for_upstream(self.client.headers.raw, (*headers.KEYS, *headers.ACCOUNT))

    def _leaves_azure(self, upstream: Upstream) -> bool:
        path = self.client.scope["path"] if self.client else ""
        return (
            path.startswith(("/openai/", "/v1/openai/")) and upstream.settings.protocol != "azure"
        )

    async def require_own(self, body: Json, upstream: Upstream) -> None:
        """A body may name only models that the team may use, and stored things that are its own."""
        limits = (self.team.settings.models, upstream.settings.models)
        is_shared = self._is_shared(upstream)
        if not is_shared and limits == (("*",), ("*",)):
            return
        found = await asyncio.to_thread(references, body) if self.is_large else references(body)
        for each in found:
            if each.kind == "model" and not all(matches_any(each.value, globs) for globs in limits):
                message = f"'{each.param}' names a model that the team may not use here."
                raise RequestError(403, "model_not_allowed", message, param=each.param)
        for number, each in enumerate(e for e in found if is_shared and e.kind != "model"):
            if each.kind == "stored" or number >= MAX_REPLIES or not await self._is_own(each.value):
                message = (
                    f"'{each.param}' names something stored upstream that is not known to be "
                    f"this team's. The operator can set allow_stored_ids on '{upstream.name}'."
                )
                raise RequestError(403, "stored_id_not_allowed", message, param=each.param)

    def _is_shared(self, upstream: Upstream) -> bool:
        """To an upstream, the teams that share its key are one customer with one set of files."""
        return not upstream.settings.allow_stored_ids and self.setup.is_shared(upstream)

    async def _is_own(self, response_id: str) -> bool:
        services, team = self.services, self.team.name
        if (team, response_id) in services.unstored:
            return True
        try:
            return await services.read(partial(services.store.is_own_completion, team, response_id))
        except StoreError as error:
            message = "The audit store is away, so we cannot tell whose response that is."
            failure = Failure("audit", str(error))
            raise RequestError(503, "audit_unavailable", message, failure=failure) from None
