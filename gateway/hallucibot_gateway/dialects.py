"""How each protocol spells a route and a key."""

import re
from functools import lru_cache, partial
from urllib.parse import parse_qsl, quote, urlencode

from hallucibot_guard.config.schema import UpstreamSettings
from hallucibot_guard.errors import MalformedRequestError

ANTHROPIC_VERSION = "2023-06-01"
AZURE_VERSION, AZURE_RESPONSES_SINCE = "2024-10-21", "2025-03-01"
Headers = list[tuple[str, str]]

_AZURE_CLIENT = re.compile(r"(?:/v1)?/openai(?:/v1|/deployments/([^/]+))?(/.*)", re.S)
_AZURE_BASE = re.compile(r"(?:/openai(?:/deployments/([^/]+))?)?(?:/v1)?$")
_BY_DEPLOYMENT = ("/chat/completions", "/embeddings")
_quoted = lru_cache(maxsize=64)(partial(quote, safe="/:@"))


def client_route(path: str) -> tuple[str, str | None]:
    """The route as it follows a base URL, and the deployment that an Azure client named."""
    if "/openai" in path and (azure := _AZURE_CLIENT.fullmatch(path)):
        return azure[2].removesuffix("/"), azure[1]
    return path.removeprefix("/v1").removesuffix("/"), None


def root_url(settings: UpstreamSettings) -> str:
    url = settings.base_url
    return _AZURE_BASE.sub("", url, count=1) if settings.protocol == "azure" else url


def target(settings: UpstreamSettings, path: str, model: str, query: str = "") -> str:
    """What follows the root URL, percent-encoded."""
    path = _quoted(path)
    if settings.protocol == "azure":
        return _azure_target(settings, path, model, query)
    return f"{path}?{query}" if query else path


def without_api_version(query: str) -> str:
    return "&".join(pair for pair in query.split("&") if not pair.startswith("api-version="))


def key_header(settings: UpstreamSettings, key: str) -> tuple[str, str]:
    name = {"azure": "api-key", "anthropic": "x-api-key"}.get(settings.protocol)
    return (name, key) if name else ("authorization", f"Bearer {key}")


def completed(settings: UpstreamSettings, path: str, headers: Headers) -> Headers:
    is_anthropic = settings.protocol == "anthropic" or path.startswith("/messages")
    if is_anthropic and not any(name == "anthropic-version" for name, _ in headers):
        return [*headers, ("anthropic-version", ANTHROPIC_VERSION)]
    return headers


def _azure_target(settings: UpstreamSettings, path: str, model: str, query: str) -> str:
    """The v1 API, unless the config or the client asks for a dated version."""
    fixed = found[1] if (found := _AZURE_BASE.search(settings.base_url)) else None
    asked = dict(parse_qsl(query)).get("api-version")
    version = settings.api_version or asked or (AZURE_VERSION if fixed else None)
    if version and path == "/responses" and version < AZURE_RESPONSES_SINCE:
        version = None
    if version in (None, "v1", "preview", "latest") or settings.base_url.endswith("/openai/v1"):
        version, prefix = version if version == "preview" else None, "/openai/v1"
    elif path in _BY_DEPLOYMENT:
        if not (fixed or re.fullmatch(r"\w[\w.:@ -]*", model)):
            raise MalformedRequestError("That is not a deployment's name.", param="model")
        prefix = f"/openai/deployments/{fixed or quote(model)}"
    else:
        prefix = "/openai"
    pairs = [without_api_version(query), urlencode({"api-version": version}) if version else ""]
    return prefix + path + f"?{'&'.join(filter(None, pairs))}".removesuffix("?")
