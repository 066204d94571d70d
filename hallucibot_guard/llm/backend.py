"""The way to LLMs that a host supplies, and what features call through it."""

import asyncio
import time
from collections.abc import MutableMapping, Sequence
from contextlib import suppress

from hallucibot_guard.errors import RequestError, StageError
from hallucibot_guard.llm import derive
from hallucibot_guard.wire.completion import Completion, Reader
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply

_MAY_MEAN_NO_N = (400, 422, 500, 501)


class Backend:
    """For one request. This base reaches no LLM, as suits a preview of a decision."""

    async def admit(self, prompt: Prompt) -> None:
        """Raises RequestError when the client's own request cannot be served."""

    async def require_reach(self, model: str) -> None:
        """Raises StageError when the client's request may not go to that other model."""

    def shares_storage(self, model: str) -> bool:
        """Whether that model's account holds what the client has stored with its own model."""
        return True

    async def send(self, prompt: Prompt) -> Reply:
        """Raises StageError or RequestError when there is no reply at all."""
        raise StageError("no LLM is called here")

    def upstream_name(self, model: str) -> str | None:
        return None

    def own_format(self, model: str) -> WireFormat:
        """The API on which the guard asks that model questions of its own."""
        return CHAT


class _RejectedError(StageError):
    """The upstream answered with an error that `n` could have caused."""


class LLM:
    """One request's side calls. It counts their tokens."""

    def __init__(
        self, backend: Backend, model: str, lacking_n: MutableMapping[object, bool]
    ) -> None:
        self.backend, self._model, self._lacking_n = backend, model, lacking_n
        self.tokens = 0

    async def complete(self, prompt: Prompt) -> Completion:
        """For a prompt that does not stream. Raises StageError when there is no answer."""
        try:
            reply = await self.backend.send(prompt)
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None
        if reply.status != 200:
            kind = _RejectedError if reply.status in _MAY_MEAN_NO_N else StageError
            raise kind(f"'{self.backend.upstream_name(prompt.model)}' answered HTTP {reply.status}")
        completion = Reader(prompt.format).read(reply.body)
        self.tokens += completion.tokens
        return completion

    async def complete_all(self, prompts: Sequence[Prompt], seconds: float) -> list[str]:
        """In parallel. Gives the answers that come in time, and raises StageError if none does."""
        texts, causes = list[str](), list[str]()

        async def complete(prompt: Prompt) -> None:
            try:
                texts.append((await self.complete(prompt)).choices[0])
            except StageError as error:
                causes.append(str(error))

        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*map(complete, prompts))
        if not texts:
            raise StageError(causes[0] if causes else "no answer came in time")
        return texts

    async def ask(
        self, messages: derive.Messages, model: str | None = None, n: int = 1, seconds: float = 15
    ) -> list[str]:
        """Up to `n` replies, by default of the client's model: in one call if it takes `n`."""
        model, texts, end = model or self._model, list[str](), time.monotonic() + seconds
        wire, key = self.backend.own_format(model), (self.backend.upstream_name(model), model)
        tries_n = n > 1 and wire is CHAT and key not in self._lacking_n
        if tries_n:
            with suppress(_RejectedError, TimeoutError):
                async with asyncio.timeout(seconds):
                    several = await self.complete(derive.own_prompt(wire, model, messages, n))
                    texts += several.choices
        if len(texts) < n:
            prompts = [derive.own_prompt(wire, model, messages)] * (n - len(texts))
            try:
                texts += await self.complete_all(prompts, end - time.monotonic())
            except StageError:
                if not texts:
                    raise
            if tries_n:
                self._lacking_n[key] = True
        return texts[:n]
