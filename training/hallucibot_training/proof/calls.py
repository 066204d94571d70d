"""The LLM calls of one request under evaluation, with what they cost."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from hallucibot_guard.actions.job import Completion
from hallucibot_guard.errors import StageError
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_training.simulate.caller import Caller
from hallucibot_training.simulate.journal import Reply, request_key


class Calls:
    """A reply may come from the journal or wait in our own queue, so the time that it took
    when it was made stands in for the wait. Calls that overlap count once."""

    def __init__(self, caller_for: Callable[[str], Caller]) -> None:
        self._caller_for = caller_for
        self._made: Counter[str] = Counter()
        self._waiting = 0
        self._since = self._longest = 0.0
        self.correction = 0.0
        """Seconds to add to the time on the clock."""
        self.tokens = 0
        self.has_failed = False

    async def complete(self, model: str, messages: Sequence[dict[str, str]]) -> Completion:
        reply = await self.ask({"model": model, "messages": messages})
        return Completion(reply.text, reply.tokens)

    async def answer(self, prompt: Prompt) -> Completion:
        reply = await self.ask(prompt.body)
        return Completion(reply.text, reply.tokens)

    async def ask(self, body: Mapping[str, Any]) -> Reply:
        """The same request again is another sample."""
        key = request_key(body)
        number, self._made[key] = self._made[key], self._made[key] + 1
        if not self._waiting:
            self._since, self._longest = time.perf_counter(), 0.0
        self._waiting += 1
        try:
            await asyncio.sleep(0)  # So that stored replies overlap as their calls did.
            reply = await self._caller_for(body["model"]).ask(body, number)
            self._longest = max(self._longest, reply.seconds if reply else 0)
        finally:
            self._waiting -= 1
            if not self._waiting:
                self.correction += self._longest - (time.perf_counter() - self._since)
        if reply is None:
            self.has_failed = True
            raise StageError("the call failed")
        self.tokens += reply.tokens
        return reply
