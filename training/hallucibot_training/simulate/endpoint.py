"""One Chat Completions call to any OpenAI-compatible endpoint, with retries."""

import asyncio
import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import tenacity

from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.tools.text import well_formed
from hallucibot_training.simulate.budget import prompt_tokens, text_tokens
from hallucibot_training.simulate.journal import Reply

FILTERED = "content_filter"
FIRST_BACKOFF, MAX_BACKOFF, MAX_RETRY_AFTER = 0.5, 30.0, 900.0
MAX_FAILURES_IN_A_ROW = 20
_FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")


class CallError(HallucibotError):
    """This call failed. It is not an answer, and the next run tries it again."""


class _PassingError(CallError):
    """A retry could help."""


class EndpointError(HallucibotError):
    """No call will succeed until something is changed."""


class Endpoint:
    def __init__(self, http: httpx.AsyncClient, base_url: str, key: str, retries: int) -> None:
        url = httpx.URL(base_url)
        self._url = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")
        self._http, self._key, self._retries = http, key, retries
        self._not_before = 0.0
        self._failures = 0
        self._limit_name = "max_tokens"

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
            response = await self._post(body)
        except httpx.HTTPError as error:
            raise _PassingError(
                f"no reply from {self._url.host} ({type(error).__name__})"
            ) from None
        if reply := _reply(response, body):
            return reply
        raise self._failure(response)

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
            return EndpointError(cause)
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
        return Reply(
            text=well_formed(content),
            finish_reason=choice.get("finish_reason"),
            refused=bool(message.get("refusal")),
            tokens=usage.get("total_tokens") or prompt_tokens(body) + text_tokens(content),
        )
    return None
