"""What a request must satisfy before any route sees it."""

import re
from collections.abc import Mapping

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from hallucibot_gateway.addresses import is_loopback
from hallucibot_gateway.services import Services
from hallucibot_guard.config.teams import Setup, Team
from hallucibot_guard.errors import InputError, MalformedRequestError, RequestError
from hallucibot_guard.tools.schema import Model, parsed
from hallucibot_guard.wire.reply import Reply, joined

_WEB_ORIGIN = re.compile(r"null|https?://(?:\[(.*)\]|([^:]*)).*", re.I)


def headers_of(request: Request) -> dict[str, str]:
    """The first of each name. Starlette's own mapping searches the whole list for each."""
    return {n.decode("latin-1"): v.decode("latin-1") for n, v in reversed(request.scope["headers"])}


def presented_key(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    return headers.get("x-api-key") or headers.get("api-key") or ""


def authenticate(setup: Setup, key: str) -> Team:
    if team := setup.team_for(key):
        return team
    if key:
        raise unauthorized("This key belongs to no team of the gateway.")
    raise unauthorized("A team key is needed, as 'Authorization: Bearer KEY'.")


def is_keyless(services: Services, request: Request) -> bool:
    """Whether nobody has been given a key, and only this machine can reach us."""
    config = services.guard.setup.config
    teams = config.teams.values()
    if config.admin_key or any(team.keys or team.reader_keys for team in teams):
        return False
    # A program that serves our app itself does not say where it listens.
    address, port = request.scope.get("server") or ("", None)
    is_local = not services.is_exposed and (port is None or is_loopback(address))
    return is_local and not (config.litellm and config.litellm.keys)


def refuse_other_sites(headers: Mapping[str, str]) -> None:
    """Where no key is needed, any page that a browser shows could otherwise post to us."""
    origin = _WEB_ORIGIN.fullmatch(headers.get("origin", ""))
    if origin and not is_loopback(origin[1] or origin[2] or ""):
        message = "A gateway with no team keys takes no requests from a page on another site."
        raise RequestError(403, "origin_not_allowed", message)
    is_plain = headers.get("content-type", "").lower().startswith("text/plain")
    if is_plain and not presented_key(headers):
        raise RequestError(415, "unsupported_media_type", "Send 'Content-Type: application/json'.")


def unauthorized(message: str) -> RequestError:
    return RequestError(401, "invalid_api_key", message, headers={"www-authenticate": "Bearer"})


def end_user(request: Request, team: Team) -> str | None:
    name = team.settings.user_header
    value = request.headers.get(name, "") if name else ""
    return value.encode("latin-1").decode(errors="replace") or None


async def read_body(request: Request, max_mb: int) -> bytes:
    headers = dict(reversed(request.scope["headers"]))
    if headers.get(b"content-encoding", b"identity").lower() != b"identity":
        raise RequestError(415, "unsupported_encoding", "The body must not be compressed.")
    size = int(headers.get(b"content-length", 0))
    chunks, arrived, is_whole = [], 0, False
    while size <= max_mb << 20 and not is_whole:
        if (event := await request.receive())["type"] == "http.disconnect":
            raise ClientDisconnect
        chunks.append(event.get("body", b""))
        size = arrived = arrived + len(chunks[-1])
        is_whole = not event.get("more_body")
    if size > max_mb << 20:
        message = f"The body is larger than the limit of {max_mb} MiB."
        raise RequestError(413, "request_too_large", message)
    return await joined(chunks)


def body_as(model: type[Model], body: object) -> Model:
    try:
        return parsed(model, body)
    except InputError as error:
        raise MalformedRequestError(f"{error}.") from None


def response_of(reply: Reply) -> Response:
    return Response(reply.body, reply.status, reply.text_headers)
