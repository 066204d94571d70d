"""Who may use the console, and which teams they see."""

import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import Response

from hallucibot_gateway import admission
from hallucibot_guard.audit.store import Filter
from hallucibot_guard.config import keys
from hallucibot_guard.config.schema import Config
from hallucibot_guard.errors import RequestError

SESSION_SECONDS = 12 * 3600
OWN_HEADER = "x-hallucibot-console"


@dataclass(slots=True)
class Link:
    """The way in while the config has no key for the console. It is good for one browser."""

    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    session: str = field(default_factory=secrets.token_urlsafe, repr=False)
    folder: Path | None = None
    """Where several workers agree that it is spent."""
    is_spent: bool = False

    def redeem(self, token: str) -> bool:
        if self.is_spent or not keys.is_among(keys.digest(token), [keys.digest(self.token)]):
            return False
        self.is_spent = True
        try:
            if self.folder:
                (self.folder / "link-spent").touch(exist_ok=False)
        except FileExistsError:
            return False
        return True


@dataclass(frozen=True, slots=True)
class Viewer:
    teams: tuple[str, ...] | None = None
    """None for the admin, who sees all."""

    @property
    def is_admin(self) -> bool:
        return self.teams is None

    def sees(self, team: str | None) -> bool:
        return self.teams is None or team in self.teams

    def narrowed(self, where: Filter) -> Filter:
        if where.team is not None and not self.sees(where.team):
            raise RequestError(403, "forbidden", "This key does not read that team.")
        if self.teams and len(self.teams) == 1:
            return replace(where, team=self.teams[0])
        return replace(where, teams=self.teams)


def has_keys(config: Config) -> bool:
    return bool(config.admin_key) or any(team.reader_keys for team in config.teams.values())


def viewer_for(key: str, config: Config, link: Link | None) -> Viewer:
    presented = keys.digest(key)
    if not has_keys(config):
        if link and keys.is_among(presented, [keys.digest(link.session)]):
            return Viewer()
        hint = "Set"
        if link and link.is_spent:
            hint = "The link has been used. Restart the gateway for a new one, or set"
        elif link:
            hint = "Open the link that the gateway printed; it works once. Or set"
        raise admission.unauthorized(f"{hint} admin_key in the config.")
    if config.admin_key and keys.is_among(presented, [keys.configured_digest(config.admin_key)]):
        return Viewer()
    teams = tuple(
        name
        for name, team in config.teams.items()
        if keys.is_among(presented, map(keys.configured_digest, team.reader_keys))
    )
    if not teams:
        raise admission.unauthorized("The console needs the admin key or a team's reader key.")
    return Viewer(teams)


def key_of(request: Request) -> str:
    """Another site can make a browser send our cookie, but not a header of our own."""
    if key := admission.presented_key(request.headers):
        return key
    if request.method not in ("GET", "HEAD") and OWN_HEADER not in request.headers:
        return ""
    return unquote(request.cookies.get(_cookie(request), ""))


def remember(key: str | None, request: Request, response: Response) -> Response:
    """The key itself, since a session signed with its hash could be forged from the config."""
    forwarded = request.headers.get("x-forwarded-proto", "").lower()  # Each proxy may add one.
    is_secure = request.url.scheme == "https" or forwarded.startswith("https")
    response.set_cookie(
        _cookie(request),
        quote(key or "", safe=""),
        max_age=SESSION_SECONDS if key else 0,
        path="/console",
        secure=is_secure,
        httponly=True,
        samesite="strict",
    )
    return response


def _cookie(request: Request) -> str:
    """A browser shares cookies between the ports of one host."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"hallucibot{port if port.isascii() and port.isdigit() else ''}"
