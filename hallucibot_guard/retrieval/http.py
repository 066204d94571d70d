"""A search service that the team already runs."""

import asyncio
import hashlib
import json
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, model_validator

from hallucibot_guard.errors import StageError
from hallucibot_guard.retrieval.mapping import QUERY, TOP_K, Fields, filled
from hallucibot_guard.retrieval.retriever import Passage, Retriever, TopK
from hallucibot_guard.schema import HttpUrl, Schema, Seconds, Secret, describe, field_error
from hallucibot_guard.tracing import carried

if TYPE_CHECKING:
    import httpx  # Loaded on first use: it takes a tenth of the start-up.

MAX_REPLY_BYTES = 4 << 20


class HttpSettings(Schema):
    type: Literal["http"]
    url: HttpUrl
    api_key: Secret | None = None
    top_k: TopK = 3
    min_score: float | None = None
    timeout: Seconds = 5
    method: Literal["POST", "GET"] = "POST"
    headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], Secret] = Field({})
    request: dict[str, JsonValue] = Field({"query": QUERY, "top_k": TOP_K})
    fields: Fields = Fields()
    score_range: tuple[float, float] | None = None
    """The scores of the worst and the best match, if they are not 0 and 1."""

    @model_validator(mode="after")
    def _can_ask(self) -> Self:
        if QUERY not in json.dumps(self.request):
            raise field_error("request", f'needs "{QUERY}", in quotes, as or within a value')
        if self.method == "GET" and any(isinstance(v, dict) for v in self.request.values()):
            raise field_error("request", "a GET's parameters cannot be nested")
        if self.score_range and self.score_range[0] == self.score_range[1]:
            raise field_error("score_range", "needs two different numbers")
        return self

    def build(self, http: "httpx.AsyncClient") -> Retriever:
        return HttpRetriever(self, http)


class _Hit(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    text: str
    id: str | None = None
    title: str | None = None
    score: float | None = None


def new_client() -> "httpx.AsyncClient":
    """Teams share it, so it keeps no cookies. Each search sets its own deadline."""
    import httpx

    return httpx.AsyncClient(
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=4),
        timeout=None,
    )


class HttpRetriever:
    def __init__(self, settings: HttpSettings, http: "httpx.AsyncClient") -> None:
        self._settings = settings
        self._http = http

    async def search(self, query: str) -> list[Passage]:
        import httpx

        settings = self._settings
        try:
            async with asyncio.timeout(settings.timeout):
                content = await self._ask(query)
            hits = [_Hit.model_validate(hit) for hit in settings.fields.hits(json.loads(content))]
        except TimeoutError:
            raise StageError(f"no answer within {settings.timeout:g} s") from None
        except httpx.HTTPError as error:
            raise StageError(f"cannot be reached ({type(error).__name__})") from None
        except ValidationError as error:
            raise StageError(f"its reply has the wrong shape: {describe(error)[:200]}") from None
        except (ValueError, RecursionError):
            raise StageError("its reply has the wrong shape: it is not JSON") from None
        passages = [
            Passage(hit.id or _id_from_text(hit.text), hit.text, hit.title, self._scaled(hit.score))
            for hit in hits
        ]
        return [p for p in passages if p.text.strip() and self._is_relevant(p)][: settings.top_k]

    def _scaled(self, score: float | None) -> float | None:
        if score is None or self._settings.score_range is None:
            return score
        worst, best = self._settings.score_range
        return min(max((score - worst) / (best - worst), 0), 1)

    def _is_relevant(self, passage: Passage) -> bool:
        least = self._settings.min_score
        return least is None or passage.score is None or passage.score >= least

    async def _ask(self, query: str) -> bytes:
        import httpx

        settings = self._settings
        key = settings.api_key
        headers = {"authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        headers |= {name.lower(): v.get_secret_value() for name, v in settings.headers.items()}
        headers |= carried()
        url, request = httpx.URL(settings.url), filled(settings.request, query, settings.top_k)
        sent: dict[str, Any] = {"url": url, "json": request}
        if settings.method == "GET":
            sent = {"url": url.copy_merge_params(request)}
        async with self._http.stream(settings.method, headers=headers, **sent) as response:
            if not response.is_success:
                raise StageError(f"answered HTTP {response.status_code}")
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise StageError(f"its reply is larger than {MAX_REPLY_BYTES >> 20} MiB")
        return bytes(content)


def _id_from_text(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]
