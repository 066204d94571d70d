"""The way to LLMs that a host supplies, and what features call through it."""

import asyncio
import time
from collections.abc import MutableMapping, Sequence
from contextlib import suppress

from hallucibot_guard.errors import RequestError, StageError
from hallucibot_guard.llm import binding, derive
from hallucibot_guard.llm.bill import Bill, Rate
from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.completion import Completion, Reader
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply

REFUSED = (400, 413, 422)
"""With these an upstream says that the request itself is at fault."""
MAX_MENDINGS = 6
_MAY_MEAN_NO_N = (400, 422, 500, 501)
_MAY_MEAN_NO_LOGPROBS = (*REFUSED, 403, 404, 500, 501)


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

    def rate(self, model: str) -> Rate | None:
        """None when its price is unknown."""
        return None

    def own_format(self, model: str) -> WireFormat:
        """The API on which the guard asks that model questions of its own."""
        return CHAT


class _RejectedError(StageError):
    """The upstream answered with an error that `n` could have caused."""


class LLM:
    """One request's own calls. It keeps the bills of those that are made on the side."""

    def __init__(self, backend: Backend, model: str, lacking: MutableMapping[object, bool]) -> None:
        """`lacking` remembers what each model has lately refused."""
        self.backend, self._model, self._lacking = backend, model, lacking
        self.bills: list[Bill] = []

    def fitted(self, prompt: Prompt, own: Prompt | None = None, *, tunes: bool = True) -> Prompt:
        """A request of our making, without what its model is known to refuse.

        `own` is the client's, whose log-probabilities stay. Without `tunes`, so do its settings.
        """
        for name in _removable(prompt, own, tunes=tunes) if self._lacking else ():
            if self._key(prompt, name) in self._lacking:
                prompt = binding.without_field(prompt, name)
        return prompt

    async def mend(
        self, prompt: Prompt, reply: Reply, own: Prompt | None = None, *, tunes: bool = True
    ) -> tuple[Prompt, Reply]:
        """While the upstream refuses a request of our making, sends it again without the cause."""
        lacking: list[object] = []
        for _ in range(MAX_MENDINGS):
            if reply.status not in _MAY_MEAN_NO_LOGPROBS:
                break
            may_tune = tunes and reply.status in REFUSED
            names = _removable(prompt, own, tunes=may_tune)
            name = binding.refused_field(names, reply.body)
            # "Reasoning" and "thinking" are also the words for what is signed.
            may_be_signed = may_tune and name in (None, "reasoning", "thinking")
            mended = prompt
            if may_be_signed:
                mended = await asyncio.to_thread(binding.without_reasoning, prompt)
            if mended is prompt and (name or "logprobs" in names):
                if (key := self._key(prompt, name or "logprobs")) in lacking:
                    break
                lacking += [key] if name or reply.status in REFUSED else []
                mended = binding.without_field(prompt, name or "logprobs")
            if mended is prompt:
                break
            prompt, reply = mended, await self.backend.send(mended)
        if reply.status == 200:
            self._lacking.update(dict.fromkeys(lacking, True))
        return prompt, reply

    async def complete(self, prompt: Prompt) -> Completion:
        """For a prompt that does not stream. Raises StageError when there is no answer."""
        try:
            prompt = self.fitted(prompt)
            prompt, reply = await self.mend(prompt, await self.backend.send(prompt))
        except RequestError as error:
            raise StageError(str(error).rstrip(".")) from None
        except asyncio.CancelledError:  # The provider has read the prompt all the same.
            self.bills.append(Bill.of(prompt, Completion()))
            raise
        if reply.status != 200:
            kind = _RejectedError if reply.status in _MAY_MEAN_NO_N else StageError
            raise kind(f"'{self.backend.upstream_name(prompt.model)}' answered HTTP {reply.status}")
        completion = await Reader(prompt.format).read_gently(reply.body)
        self.bills.append(Bill.of(prompt, completion))
        return completion

    async def complete_all(self, prompts: Sequence[Prompt], seconds: float) -> list[str]:
        """In parallel. Gives the answers that come in time, and raises StageError if none does."""
        texts, causes = list[str](), list[str]()

        async def complete(prompt: Prompt) -> None:
            try:
                if (completion := await self.complete(prompt)).calls_tool:
                    raise StageError("the model called a tool instead of answering")
                texts.append(completion.choices[0])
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
        tries_n = n > 1 and wire is CHAT and key not in self._lacking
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
                self._lacking[key] = True
        return texts[:n]

    def _key(self, prompt: Prompt, name: str) -> object:
        """With the value, so that one client's bad setting costs no other client theirs."""
        body = prompt.body
        # llama.cpp refuses log-probabilities only in a stream with tools.
        value = (prompt.stream, bool(body.get("tools"))) if name == "logprobs" else body[name]
        return self.backend.upstream_name(prompt.model), prompt.model, name, hash(repr(value))


def _removable(prompt: Prompt, own: Prompt | None, *, tunes: bool) -> list[str]:
    is_ours = logprobs.are_asked(prompt.body) and not (own and logprobs.are_asked(own.body))
    return ["logprobs"] * is_ours + [n for n in binding.TUNING if tunes and n in prompt.body]
