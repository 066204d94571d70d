"""What a request must satisfy before any route sees it."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.strategies import RateLimiter
from starlette.requests import Request

from hallucibot_guard.config.setup import Setup, Team
from hallucibot_guard.errors import RequestError


def presented_key(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    return request.headers.get("x-api-key") or request.headers.get("api-key") or ""


def authenticate(setup: Setup, key: str) -> Team:
    if team := setup.team_for(key):
        return team
    if key:
        raise unauthorized("This key belongs to no team of the gateway.")
    raise unauthorized("A team key is needed, as 'Authorization: Bearer KEY'.")


def unauthorized(message: str) -> RequestError:
    return RequestError(401, "invalid_api_key", message, headers={"www-authenticate": "Bearer"})


def end_user(request: Request, team: Team) -> str | None:
    name = team.settings.user_header
    value = request.headers.get(name, "") if name else ""
    return value.encode("latin-1").decode(errors="replace") or None


def check_rate(limiter: RateLimiter, team: Team) -> None:
    allowed = team.settings.requests_per_minute
    if allowed is None or limiter.hit(limit := RateLimitItemPerMinute(allowed), team.name):
        return
    raise over_rate(team, limiter.get_window_stats(limit, team.name).reset_time - time.time())


def over_rate(team: Team, seconds: float) -> RequestError:
    allowed, wait = team.settings.requests_per_minute, max(1, math.ceil(seconds))
    message = f"The team '{team.name}' is limited to {allowed} requests a minute."
    return RequestError(429, "rate_limit_exceeded", message, headers={"retry-after": str(wait)})


async def read_body(request: Request, max_mb: int) -> bytes:
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise RequestError(415, "unsupported_encoding", "The body must not be compressed.")
    size = int(request.headers.get("content-length", 0))
    body = bytearray()
    if size <= max_mb << 20:
        async for chunk in request.stream():
            body += chunk
            if (size := len(body)) > max_mb << 20:
                break
    if size > max_mb << 20:
        message = f"The body is larger than the limit of {max_mb} MiB."
        raise RequestError(413, "request_too_large", message)
    return bytes(body)
