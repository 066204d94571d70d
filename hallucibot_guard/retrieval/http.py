"""A search service that the team already runs."""

import asyncio
import hashlib
import json
import re
import ssl
from collections.abc import Iterator
from http.cookiejar import CookieJar, DefaultCookiePolicy
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, JsonValue, ValidationError, model_validator

from hallucibot_guard.errors import StageError
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.retriever import Retriever, TopK
from hallucibot_guard.tools.schema import (
    HttpUrl,
    Name,
    Schema,
    Seconds,
    Secret,
    describe,
    field_error,
)
from hallucibot_guard.tools.text import normalised
from hallucibot_guard.tools.tracing import carried

QUERY, TOP_K = "{query}", "{top_k}"
if TYPE_CHECKING:
    import httpx

MAX_REPLY_BYTES = 4 << 20
SMALL_REPLY_BYTES = 16 << 10  # Read faster than a thread would take it up.


class Fields(Schema):
    """Paths in the reply, with dots between keys and list indexes. `.` is the whole of it."""

    passages: Name = "passages"
    text: Name = "text"
    id: Name = "id"
    title: Name = "title"
    score: Name = "score"
    url: Name = "url"

    def hits(self, reply: Any) -> Iterator[dict[str, Any]]:
        listed = _at(reply, self.passages)
        if not isinstance(listed, list):
            raise StageError(f"its reply has the wrong shape: no list at '{self.passages}'")
        paths = self.model_dump(exclude={"passages"})
        for each in listed:
            hit = {name: _as_text(_at(each, path)) for name, path in paths.items()}
            if hit["text"] is None:
                raise StageError(f"its reply has the wrong shape: a passage has no '{self.text}'")
            yield hit


def filled(template: Any, query: str, top_k: int) -> Any:
    """Values are filled in after parsing, so a question cannot change the request's structure."""
    if isinstance(template, dict):
        return {key: filled(value, query, top_k) for key, value in template.items()}
    if isinstance(template, list):
        return [filled(value, query, top_k) for value in template]
    if template == TOP_K:
        return top_k
    if isinstance(template, str):
        return template.replace(TOP_K, str(top_k)).replace(QUERY, query)
    return template


def _at(value: Any, path: str) -> Any:
    """A key may itself hold dots, as Azure's `@search.score` does."""
    if path in (".", ""):
        return value
    if isinstance(value, list):
        index, _, rest = path.partition(".")
        return (
            _at(value[int(index)], rest) if index.isdecimal() and int(index) < len(value) else None
        )
    if isinstance(value, dict):
        for end in (len(path), *(dot.start() for dot in re.finditer(r"\.", path))):
            if path[:end] in value:
                return _at(value[path[:end]], path[end + 1 :])
    return None


def _as_text(value: Any) -> Any:
    """A text may come as a list of fragments."""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    return normalised(value) if isinstance(value, str) else value


class HttpRetriever(Retriever, name="http"):
    deadline = None
    mend = "Start that service, or correct its url, key or mapping."

    url: HttpUrl
    """The address of the search."""
    api_key: Secret | None = None
    """A key, which is sent as a bearer token."""
    top_k: TopK = 3
    """The most passages to use."""
    min_score: float | None = None
    """A passage that scores less is not used."""
    timeout: Seconds = 5
    """How many seconds to wait for a search."""
    method: Literal["POST", "GET"] = "POST"
    """With `POST`, `request` is sent as JSON. With `GET`, it is sent as query parameters."""
    headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], Secret] = Field({})
    """More headers, which are treated as secrets."""
    request: dict[str, JsonValue] = Field({"query": QUERY, "top_k": TOP_K})
    """What to send. `{query}` and `{top_k}` are filled in as values, so a question cannot change
    its structure."""
    fields: Fields = Fields()
    """Where the reply has `passages`, and where each has its `text`, `id`, `title`, `url` and
    `score`. A path has dots between keys and list indexes, and `.` is the whole."""
    score_range: tuple[float, float] | None = None
    """The scores of the worst and the best match, if they are not 0 and 1."""
    _tls: ssl.SSLContext
    _clients: dict[object, "httpx.AsyncClient"]

    @model_validator(mode="after")
    def _can_ask(self) -> Self:
        if QUERY not in json.dumps(self.request):
            raise field_error("request", f'needs "{QUERY}", in quotes, as or within a value')
        if self.method == "GET" and any(isinstance(v, dict) for v in self.request.values()):
            raise field_error("request", "a GET's parameters cannot be nested")
        if self.score_range and self.score_range[0] == self.score_range[1]:
            raise field_error("score_range", "needs two different numbers")
        return self

    def open(self) -> None:
        import httpx  # Not at the top: it takes a tenth of the start-up.

        self._tls, self._clients = httpx.create_ssl_context(), {}

    async def aclose(self) -> None:
        if client := self._clients.pop(asyncio.get_running_loop(), None):
            await client.aclose()

    async def search(self, question: str) -> list[Passage]:
        import httpx

        try:
            async with asyncio.timeout(self.timeout):
                content = await self._ask(question)
            if len(content) > SMALL_REPLY_BYTES:
                return await asyncio.to_thread(self._passages, content)
            return self._passages(content)
        except TimeoutError:
            raise StageError(f"no answer within {self.timeout:g} s") from None
        except httpx.HTTPError as error:
            raise StageError(f"cannot be reached ({type(error).__name__})") from None
        except ValidationError as error:
            raise StageError(f"its reply has the wrong shape: {describe(error)[:200]}") from None
        except (ValueError, RecursionError):
            raise StageError("its reply has the wrong shape: it is not JSON") from None

    def _passages(self, content: bytes) -> list[Passage]:
        passages = (
            Passage(
                hit.id or _id_from_text(hit.text),
                hit.text,
                hit.title,
                self._scaled(hit.score),
                hit.url if isinstance(hit.url, str) else None,
            )
            for hit in map(_Hit.model_validate, self.fields.hits(json.loads(content)))
        )
        return list(islice(filter(self._is_relevant, passages), self.top_k))

    def _scaled(self, score: float | None) -> float | None:
        if score is None or self.score_range is None:
            return score
        worst, best = self.score_range
        return min(max((score - worst) / (best - worst), 0), 1)

    def _is_relevant(self, passage: Passage) -> bool:
        least = self.min_score
        is_enough = least is None or passage.score is None or passage.score >= least
        return is_enough and bool(passage.text.strip())

    async def _ask(self, query: str) -> bytes:
        import httpx

        key = self.api_key
        headers = {"authorization": f"Bearer {key.get_secret_value()}"} if key else {}
        headers |= {name.lower(): v.get_secret_value() for name, v in self.headers.items()}
        headers |= carried()
        url, request = httpx.URL(self.url), filled(self.request, query, self.top_k)
        sent: dict[str, Any] = {"url": url, "json": request}
        if self.method == "GET":
            sent = {"url": url.copy_merge_params(request)}
        async with self._client().stream(self.method, headers=headers, **sent) as response:
            if not response.is_success:
                raise StageError(f"answered HTTP {response.status_code}")
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise StageError(f"its reply is larger than {MAX_REPLY_BYTES >> 20} MiB")
        return bytes(content)

    def _client(self) -> "httpx.AsyncClient":
        """One for each event loop. Teams share it, so it keeps no cookies."""
        import httpx

        if (loop := asyncio.get_running_loop()) not in self._clients:
            self._clients[loop] = httpx.AsyncClient(
                verify=self._tls,
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
                limits=httpx.Limits(max_keepalive_connections=20, keepalive_expiry=4),
                timeout=None,
            )
        return self._clients[loop]


class _Hit(BaseModel, coerce_numbers_to_str=True, allow_inf_nan=False):
    text: str
    id: str | None = None
    title: str | None = None
    score: float | None = None
    url: Any = None
    """A link that is no text is left out, since the passage is of use without it."""


def _id_from_text(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:12]
