"""One admitted request, and its way to the team's upstreams."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar
from urllib.parse import quote

from starlette.requests import Request

from hallucibot_gateway import headers
from hallucibot_gateway.replies import Reply
from hallucibot_gateway.services import Services
from hallucibot_gateway.upstream import Answer
from hallucibot_guard.actions.job import Completion
from hallucibot_guard.actions.sampling import Messages, RejectedError
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Team, Upstream
from hallucibot_guard.errors import RequestError, StageError, StoreError
from hallucibot_guard.guard import Guard
from hallucibot_guard.patterns import matches_any
from hallucibot_guard.wire.chat import Chat, choice_texts
from hallucibot_guard.wire.jsonbody import Json, dump_body, object_or_empty
from hallucibot_guard.wire.prompt import Prompt

# Up to this size, parsing is quicker than a hop to a thread.
INLINE_BYTES = 64_000
RETRY_N_SECONDS = 3600
_MAY_MEAN_NO_N = (400, 422, 500, 501)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Call:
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
        """The route as it follows an upstream's base URL."""
        full: str = self.request.scope["path"]
        return full.removeprefix("/v1").removesuffix("/")

    async def parse(self, parser: Callable[[bytes], T]) -> T:
        if len(self.body) > INLINE_BYTES:
            return await asyncio.to_thread(parser, self.body)
        return parser(self.body)

    def note_user(self, body: Json) -> None:
        named = body.get("safety_identifier") or body.get("user")
        if self.record.user is None and isinstance(named, str | int):
            self.record.user = str(named)

    def admit_model(self, model: str) -> Upstream:
        """For the model that the client asked for. Those that a policy names are not limited."""
        self.record.model = model or None
        if not matches_any(model, self.team.settings.models):
            message = f"The team '{self.team.name}' may not use the model '{model}'."
            raise RequestError(403, "model_not_allowed", message, param="model")
        return self.upstream_for(model)

    def upstream_for(self, model: str) -> Upstream:
        if upstream := self.team.upstream_for(model):
            return upstream
        message = f"No upstream of the team '{self.team.name}' serves the model '{model}'."
        raise RequestError(404, "model_not_found", message, param="model")

    async def forward(self, upstream: Upstream, body: bytes | None) -> Answer:
        """Send the client's request on, with its path, query and headers."""
        path = quote(self.path, safe="/:@")
        query = self.request.scope["query_string"].decode("latin-1")
        relayed = [
            (name, value)
            for name, value in headers.for_upstream(self.request.headers.raw)
            if name not in headers.CREDENTIALS and not self._is_team_key(value)
        ]
        return await self._send(upstream, f"{path}?{query}" if query else path, relayed, body)

    async def complete(self, model: str, messages: Sequence[dict[str, str]]) -> Completion:
        return await self.complete_many(model, messages, 1)

    async def complete_many(self, model: str, messages: Messages, n: int) -> Completion:
        """No sampling settings are sent: reasoning models refuse most of them."""
        body = {"model": model, "messages": messages, **({"n": n} if n > 1 else {})}
        reply = await self._own_call(model, "/chat/completions", body)
        first, *others = choice_texts(reply) or [""]
        tokens = (Chat().read_reply(reply).usage or {}).get("total_tokens", 0)
        return Completion(first, tokens, tuple(others))

    async def answer(self, prompt: Prompt) -> Completion:
        found = prompt.format.read_reply(await self._own_call(prompt.model, self.path, prompt.body))
        return Completion(found.text, (found.usage or {}).get("total_tokens", 0))

    def lacks_n(self, model: str) -> bool:
        return self.services.lacking_n.get(self._served_as(model)) > 0

    def note_lacks_n(self, model: str) -> None:
        self.services.lacking_n.incr(self._served_as(model), RETRY_N_SECONDS)

    async def earlier_choice(
        self, question_key: str | None, response_id: str | None
    ) -> tuple[str | None, str] | None:
        if not (value := question_key or response_id):
            return None
        equal = {"question_key" if question_key else "completion_id": value}
        search = partial(self.services.store.last_answered, self.team.name, **equal)
        try:
            entry = await asyncio.to_thread(search)
        except StoreError as error:
            self.record.fail("act", str(error))
            return None
        same_model = entry and entry["model"] == self.record.model
        return (entry["rule"], entry["model_used"]) if entry and same_model else None

    async def _own_call(self, model: str, path: str, body: Json) -> Json:
        try:
            answer = await self._send(self.upstream_for(model), path, [], dump_body(body))
            async with answer.response as response:
                if response.status != 200:
                    kind = RejectedError if response.status in _MAY_MEAN_NO_N else StageError
                    raise kind(f"'{answer.upstream.name}' answered HTTP {response.status}")
                return object_or_empty(await answer.read())
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None

    def _served_as(self, model: str) -> str:
        return f"{self.upstream_for(model).settings.base_url} {model}"

    async def _send(
        self, upstream: Upstream, path: str, sent: list[tuple[str, str]], body: bytes | None
    ) -> Answer:
        client = self.services.upstreams
        answer = await client.send(upstream, path, sent + self._credentials(upstream), body)
        self.cleanup.callback(answer.response.close)
        return answer

    def _credentials(self, upstream: Upstream) -> list[tuple[str, str]]:
        if upstream.settings.api_key:
            return [("authorization", f"Bearer {upstream.settings.api_key.get_secret_value()}")]
        # The client's own key is meant for the upstream that it asked for, and no other.
        meant = self.team.upstream_for(self.record.model or "") or self.team.upstreams[0]
        same_service = upstream.settings.base_url == meant.settings.base_url
        if not (self.guard.setup.is_open and same_service):
            return []
        given = headers.for_upstream(self.request.headers.raw)
        return [(name, value) for name, value in given if name in headers.CREDENTIALS]

    def _is_team_key(self, value: str) -> bool:
        return not self.guard.setup.is_open and self.key in value.split()


async def whole_reply(answer: Answer) -> Reply:
    response = answer.response
    return Reply(response.status, headers.for_client(response.raw_headers), await answer.read())
