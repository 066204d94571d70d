"""Calls to any OpenAI-compatible endpoint, within a budget. A reply is paid for only once."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any, Literal

import httpx
import tenacity

from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.tools.text import well_formed
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.logprobs import unasked
from hallucibot_training.simulate.journal import Journal, Reply, request_key

BYTES_A_TOKEN = 4
MESSAGE_TOKENS = 16
UNLIMITED_REPLY = 800
FILTERED = "content_filter"
FIRST_BACKOFF, MAX_BACKOFF, MAX_RETRY_AFTER = 0.5, 30.0, 900.0
MAX_FAILURES_IN_A_ROW = 20
Wish = Literal["welcome", "needed"]
_FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")


def completions_url(base_url: str) -> httpx.URL:
    url = httpx.URL(base_url)
    return url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")


def endpoint_id(base_url: str) -> str:
    """A hash, since an address may hold a secret."""
    return request_key({"url": str(completions_url(base_url))})[:16]


class BudgetSpentError(HallucibotError):
    """The next call could take the run past its budget."""


def prompt_tokens(body: Mapping[str, Any]) -> int:
    """A guess, since the endpoint's tokenizer is unknown."""
    return sum(MESSAGE_TOKENS + text_tokens(message["content"]) for message in body["messages"])


def text_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_A_TOKEN)


def most_tokens(body: Mapping[str, Any]) -> int:
    return prompt_tokens(body) + int(body.get("max_tokens", UNLIMITED_REPLY))


class Budget:
    def __init__(self, limit: int | None, spent: Callable[[], int]) -> None:
        self._limit = limit
        self._spent = spent
        self._reserved = 0
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def reserve(self, tokens: int) -> AsyncIterator[None]:
        async with self._changed:
            while self._limit is not None and self._spent() + self._reserved + tokens > self._limit:
                if not self._reserved:
                    raise BudgetSpentError(
                        f"{self._spent():,} of the budget's {self._limit:,} tokens are spent, and "
                        f"the next call may take {tokens:,}. Raise --budget to go on."
                    )
                await self._changed.wait()
            self._reserved += tokens
        try:
            yield
        finally:
            self._reserved -= tokens
            async with self._changed:
                self._changed.notify_all()


class CallError(HallucibotError):
    """This call failed. It is not an answer, and the next run tries it again."""


class _PassingError(CallError):
    """A retry could help."""


class EndpointError(HallucibotError):
    """No call will succeed until something is changed."""


class Endpoint:
    def __init__(self, http: httpx.AsyncClient, base_url: str, key: str, retries: int) -> None:
        self._url, self.id = completions_url(base_url), endpoint_id(base_url)
        self._http, self._key, self._retries = http, key, retries
        self._not_before = 0.0
        self._failures = 0
        self._limit_name = "max_tokens"
        self._takes_logprobs: dict[str, bool] = {}

    async def complete(self, body: Mapping[str, Any]) -> Reply:
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            stop=tenacity.stop_after_attempt(self._retries + 1),
            wait=tenacity.wait_random_exponential(
                FIRST_BACKOFF, MAX_BACKOFF, min=FIRST_BACKOFF / 2
            ),
            reraise=True,
        )
        try:
            reply: Reply = await retrying(self._attempt, body)
        except CallError as error:
            self._failures += 1
            if self._failures >= MAX_FAILURES_IN_A_ROW:
                raise EndpointError(f"{self._failures} calls in a row failed: {error}") from None
            raise
        self._failures = 0
        return reply

    async def _attempt(self, body: Mapping[str, Any]) -> Reply:
        # A rate limit is the whole run's, so every worker waits.
        while (pause := self._not_before - time.monotonic()) > 0:
            await asyncio.sleep(pause)
        try:
            response = await (self._post_weighed if body.get("logprobs") else self._post)(body)
        except httpx.HTTPError as error:
            raise _PassingError(
                f"no reply from {self._url.host} ({type(error).__name__})"
            ) from None
        if reply := _reply(response, body):
            return reply
        raise self._failure(response)

    async def _post_weighed(self, body: Mapping[str, Any]) -> httpx.Response:
        """Asking for log-probabilities must not fail a call that would have worked."""
        model, plain = body["model"], unasked(dict(body))
        if (takes := self._takes_logprobs.get(model)) is not None:
            return await self._post(body if takes else plain)
        response, takes = await self._post(body), True
        may_be_why = response.status_code in (400, 403, 422) or "logprob" in response.text.lower()
        if may_be_why and "context_length" not in response.text and not _reply(response, body):
            response, takes = await self._post(plain), False
        if response.is_success:
            self._takes_logprobs[model] = takes
        return response

    async def _post(self, body: Mapping[str, Any]) -> httpx.Response:
        name = self._limit_name
        sent = {name if key == "max_tokens" else key: value for key, value in body.items()}
        headers = {"content-type": "application/json"}
        headers |= {"authorization": f"Bearer {self._key}"} if self._key else {}
        response = await self._http.post(self._url, content=json.dumps(sent), headers=headers)
        # OpenAI's reasoning models take the limit only under its newer name.
        refused = response.status_code == 400 and "max_completion_tokens" in response.text
        if refused and name == "max_tokens":
            self._limit_name = "max_completion_tokens"
            return await self._post(body)
        return response

    def _failure(self, response: httpx.Response) -> HallucibotError:
        status, cause = response.status_code, self._cause(response)
        out_of_credit = status == 429 and "insufficient_quota" in response.text
        if response.is_redirect or status in (401, 402, 403, 404, 405) or out_of_credit:
            hint = ". No key was sent: name its variable with --api-key-env"
            return EndpointError(cause + hint * (status in (401, 403) and not self._key))
        if response.is_client_error and status not in (408, 409, 429):
            return CallError(cause)
        if (wait := retry_after(response.headers)) > MAX_RETRY_AFTER:
            return EndpointError(f"{cause}. It asks for a wait of {wait:,.0f} s")
        self._not_before = max(self._not_before, time.monotonic() + wait)
        return _PassingError(cause)

    def _cause(self, response: httpx.Response) -> str:
        message = response.text
        with suppress(ValueError, KeyError, TypeError):
            message = str(response.json()["error"]["message"])
        message = message.replace(self._key, "***") if self._key else message
        kind = "no chat completion" if response.is_success else f"HTTP {response.status_code}"
        return f"{self._url.host} answered with {kind}: {' '.join(message.split())[:300]}"


def retry_after(headers: Mapping[str, str]) -> float:
    """Seconds, from any of the three forms in use; 0 when none is given."""
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0.0


def _reply(response: httpx.Response, body: Mapping[str, Any]) -> Reply | None:
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        data = response.json()
        if not response.is_success:
            is_filtered = response.status_code == 400 and data["error"]["code"] in _FILTER_CODES
            return Reply(finish_reason=FILTERED) if is_filtered else None
        choice = data["choices"][0]
        message = choice.get("message") or {}
        content = message.get("content") or message.get("refusal") or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        usage = data.get("usage") or {}
        weighed = Reader(CHAT).read(response.content) if body.get("logprobs") else None
        return Reply(
            logprobs=weighed.logprobs[0] if weighed else None,
            alternatives=weighed.alternatives if weighed and body.get("top_logprobs") else (),
            text=well_formed(content),
            finish_reason=choice.get("finish_reason"),
            refused=bool(message.get("refusal")),
            tokens=usage.get("total_tokens") or prompt_tokens(body) + text_tokens(content),
        )
    return None


class Caller:
    def __init__(
        self, endpoint: Endpoint, journal: Journal, budget: int | None, concurrency: int
    ) -> None:
        self._endpoint, self._journal = endpoint, journal
        self._budget = Budget(budget, lambda: journal.tokens)
        self._slots = asyncio.Semaphore(concurrency)
        self._in_flight: dict[str, asyncio.Task[Reply | None]] = {}
        self.failures: Counter[str] = Counter()
        self.stopped: HallucibotError | None = None
        """Why no more calls are made. Those in flight finish, since they are paid for."""

    async def ask(
        self, body: Mapping[str, Any], sample: int = 0, logprobs: Wish | None = None
    ) -> Reply | None:
        """None when the call failed or was not made. `sample` tells equal requests apart.

        The wish for log-probabilities is no part of what a reply is filed under. One that was
        stored without them is bought again only if they are `needed`.
        """
        filed = {**body, "sample": sample} if sample else body
        self._journal.claim(self._endpoint.id, filed)
        stored = self._journal.get(self._endpoint.id, filed)
        if stored and not (logprobs == "needed" and stored.text and stored.logprobs is None):
            return stored
        key, sent = request_key(filed), {**body, "logprobs": True} if logprobs else body
        if key not in self._in_flight:
            self._in_flight[key] = asyncio.create_task(self._call(sent, filed))
        try:
            return await self._in_flight[key]
        finally:
            self._in_flight.pop(key, None)

    async def _call(self, body: Mapping[str, Any], filed: Mapping[str, Any]) -> Reply | None:
        try:
            async with self._slots, self._budget.reserve(most_tokens(body)):
                if self.stopped:
                    return None
                start = time.perf_counter()
                reply = await self._endpoint.complete(body)
                reply = reply.model_copy(update={"seconds": round(time.perf_counter() - start, 3)})
                self._journal.add(self._endpoint.id, filed, reply)
                return reply
        except CallError as error:
            self.failures[str(error)] += 1
        except (BudgetSpentError, EndpointError) as error:
            self.stopped = self.stopped or error
        return None
