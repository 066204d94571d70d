"""One request's way to its team's upstreams."""

from dataclasses import dataclass, field
from functools import partial

from starlette.requests import Request

from hallucibot_gateway import dialects, headers, sdk
from hallucibot_gateway.services import Services
from hallucibot_gateway.upstream import UpstreamResponse, named
from hallucibot_guard.config.teams import Setup, Team, Upstream
from hallucibot_guard.errors import Failure, RequestError, StageError, StoreError
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.tools import tracing
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT, FORMATS, MESSAGES
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply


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

    async def admit(self, prompt: Prompt) -> None:
        self.model = prompt.model
        await self._require_own_ids(prompt, self.upstream_for(prompt.model))

    async def require_reach(self, model: str) -> None:
        try:
            self.upstream_for(model)
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None

    async def send(self, prompt: Prompt) -> Reply:
        upstream = self.upstream_for(prompt.model, prompt.format.path)
        if upstream is not self.team.upstream_for(self.model):
            await self._require_own_ids(prompt, upstream)
        return await self.forward(upstream, prompt.format.path, prompt.model, prompt.encode())

    def upstream_name(self, model: str) -> str | None:
        return upstream.name if (upstream := self.team.upstream_for(model)) else None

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
        """On the client's route, its query and headers go too."""
        settings = upstream.settings
        got: UpstreamResponse
        if settings.protocol == "litellm":
            got = await sdk.send(upstream, path, body)
        else:
            sent, query = self._of_the_client(upstream) if path == self.path else ([], "")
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

    def _team_for(self, model: str) -> Team:
        """Another model than the client's need not speak the client's route."""
        return self.team if model == self.model else self.setup.teams.get(self.team.name, self.team)

    def _of_the_client(self, upstream: Upstream) -> tuple[dialects.Headers, str]:
        if self.client is None:
            return [], ""
        query = self.client.scope["query_string"].decode("latin-1")
        relayed = [
            (name, value)
            for name, value in headers.for_upstream(self.client.scope["headers"])
            if name not in headers.CREDENTIALS
            and name not in tracing.HEADERS
            and (self.setup.is_open or self.key not in value.split())
        ]
        leaves = self._leaves_azure(upstream)
        return relayed, dialects.without_api_version(query) if leaves else query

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
        given = headers.for_upstream(self.client.headers.raw)
        return [(name, value) for name, value in given if name in headers.CREDENTIALS]

    def _leaves_azure(self, upstream: Upstream) -> bool:
        path = self.client.scope["path"] if self.client else ""
        return (
            path.startswith(("/openai/", "/v1/openai/")) and upstream.settings.protocol != "azure"
        )

    async def _require_own_ids(self, prompt: Prompt, upstream: Upstream) -> None:
        """To an upstream, the teams that share its key are one customer with one set of files."""
        if upstream.settings.allow_stored_ids or not self.setup.is_shared(upstream):
            return
        for reference in prompt.format.stored_ids(prompt.body):
            if reference.response_id is None or not await self._is_own(reference.response_id):
                message = (
                    f"'{reference.param}' names something stored upstream that is not known to be "
                    f"this team's. The operator can set allow_stored_ids on '{upstream.name}'."
                )
                raise RequestError(403, "stored_id_not_allowed", message, param=reference.param)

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
