"""The LLM calls of one request under evaluation, with what they cost."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from hallucibot_guard.errors import StageError
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply as HttpReply
from hallucibot_guard.wire.reply import json_reply
from hallucibot_training.simulate.caller import Caller
from hallucibot_training.simulate.journal import Reply, request_key


class Calls(Backend):
    """A reply may come from the journal or wait in our own queue, so the time that it took
    when it was made stands in for the wait. Calls that overlap count once."""

    def __init__(self, caller_for: Callable[[str], Caller]) -> None:
        self._caller_for = caller_for
        self._made: Counter[str] = Counter()
        self._waiting = 0
        self._since = self._longest = 0.0
        self.correction = 0.0
        """Seconds to add to the time on the clock."""
        self.replies: dict[str, Reply] = {}
        """By the id that each was given."""
        self.tokens = 0
        self.has_failed = False

    async def send(self, prompt: Prompt) -> HttpReply:
        """The journal keeps one reply a call, so `n` is left to parallel calls."""
        if "n" in prompt.body:
            return HttpReply(400)
        reply = await self.ask(prompt.body)
        self.replies[name := str(len(self.replies))] = reply
        choices, usage = [{"message": {"content": reply.text}}], {"total_tokens": reply.tokens}
        return json_reply({"id": name, "choices": choices, "usage": usage})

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
