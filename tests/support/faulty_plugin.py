"""Features that raise, hang or return nonsense. Their messages quote the user."""

import asyncio
from typing import ClassVar

from hallucibot_guard.extend import Action, Check, Reaction, Retriever, Signal


class Faulty:
    deadline: ClassVar[float] = 0.2

    async def fail(self, given):
        if self.how == "hang":
            await asyncio.sleep(60)
        if self.how == "raise":
            raise KeyError("Quuxbarge")
        return {"nonsense": True}


class FaultySignal(Faulty, Signal, name="faulty"):
    how: str = "raise"
    measure = Faulty.fail


class FaultyAction(Faulty, Action, name="faulty"):
    how: str = "raise"
    run = Faulty.fail


class FaultyCheck(Faulty, Check, name="faulty"):
    how: str = "raise"
    timeout: float = 0.2
    measure = Faulty.fail


class FaultyReaction(Faulty, Reaction, name="faulty"):
    how: str = "raise"
    react = Faulty.fail


class FaultyRetriever(Faulty, Retriever, name="faulty"):
    how: str = "raise"
    search = Faulty.fail
