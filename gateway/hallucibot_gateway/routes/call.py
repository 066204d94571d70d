"""What every `/v1` route is given."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.requests import Request

from hallucibot_gateway import dialects
from hallucibot_gateway.backend import UpstreamBackend
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.wire.jsonbody import Json

# Up to this size, parsing is quicker than a hop to a thread.
INLINE_BYTES = 64_000
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Call:
    """One admitted request."""

    flow: Flow
    backend: UpstreamBackend
    request: Request
    body: bytes = field(repr=False)

    async def parse(self, parser: Callable[[bytes], T]) -> T:
        if len(self.body) > INLINE_BYTES:
            return await asyncio.to_thread(parser, self.body)
        return parser(self.body)

    def with_deployment(self, body: Json) -> Json:
        """As at Azure, the deployment in the URL wins over the body's model."""
        deployment = dialects.client_route(self.request.scope["path"])[1]
        return body if deployment in (None, body.get("model")) else {**body, "model": deployment}
