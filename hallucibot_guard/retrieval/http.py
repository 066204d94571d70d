"""A search service that the team already runs."""

import asyncio
import hashlib
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Literal

import httpx
from pydantic import BaseModel, ConfigDict, ValidationError

from hallucibot_guard.errors import StageError
from hallucibot_guard.retrieval.retriever import Passage, Retriever, TopK
from hallucibot_guard.schema import HttpUrl, Schema, Seconds, Secret, describe
from hallucibot_guard.wire.jsonbody import object_or_empty

MAX_REPLY_BYTES = 4 << 20


class HttpSettings(Schema):
    type: Literal["http"]
    url: HttpUrl
    api_key: Secret | None = None
    top_k: TopK = 3
    min_score: float | None = None
    timeout: Seconds = 5

    def build(self, http: httpx.AsyncClient) -> Retriever:
        return HttpRetriever(self, http)


class _Hit(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str
    id: str | None = None
    title: str | None = None
    score: float | None = None


class _Reply(BaseModel):
    passages: list[_Hit]


def new_client() -> httpx.AsyncClient:
    """Teams share it, so it keeps no cookies. Each search sets its own deadline."""
    return httpx.AsyncClient(
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=4),
        timeout=None,
    )


class HttpRetriever:
    def __init__(self, settings: HttpSettings, http: httpx.AsyncClient) -> None:
        self._settings = settings
        self._http = http

    async def search(self, query: str) -> list[Passage]:
        settings = self._settings
        try:
            async with asyncio.timeout(settings.timeout):
                reply = _Reply.model_validate(object_or_empty(await self._post(query)))
        except TimeoutError:
            raise StageError(f"no answer within {settings.timeout:g} s") from None
        except httpx.HTTPError as error:
            raise StageError(f"cannot be reached ({type(error).__name__})") from None
        except ValidationError as error:
            raise StageError(f"its reply has the wrong shape: {describe(error)[:200]}") from None
        relevant = [hit for hit in reply.passages if hit.text.strip() and self._is_relevant(hit)]
        return [
            Passage(hit.id or _id_from_text(hit.text), hit.text, hit.title, hit.score)
            for hit in relevant[: settings.top_k]
        ]

    def _is_relevant(self, hit: _Hit) -> bool:
        least = self._settings.min_score
        return least is None or hit.score is None or hit.score >= least

    async def _post(self, query: str) -> bytes:
        key = self._settings.api_key
        async with self._http.stream(
            "POST",
            self._settings.url,
            json={"query": query, "top_k": self._settings.top_k},
            headers={"authorization": f"Bearer {key.get_secret_value()}"} if key else None,
        ) as response:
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
