"""The simulation of many questions at once."""

import asyncio
from collections.abc import Callable, Sequence

from hallucibot_training.simulate import perturbations
from hallucibot_training.simulate.caller import Caller
from hallucibot_training.simulate.grading import Answer, Compare, Grader
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import Reply
from hallucibot_training.simulate.perturbations import Quality
from hallucibot_training.simulate.settings import Settings, Strategy
from hallucibot_training.simulate.trial import Trial


def wordings_of(item: Item, reply: Reply, settings: Settings) -> tuple[list[str], list[Quality]]:
    """The original comes first, and also stands in for each rewording that is missing."""
    count = settings.perturbations
    found = [] if reply.refused else perturbations.parse(reply.text, count)
    qualities = perturbations.qualities(item.question, found, count)
    replaced = ("missing", "drifted", "ill_formed") if settings.replace_drifted else ("missing",)
    chosen = [item.question if q in replaced else found[i] for i, q in enumerate(qualities)]
    return [item.question, *chosen], qualities


class Simulation:
    def __init__(self, settings: Settings, caller: Caller, compare: Compare | None) -> None:
        self._settings, self._caller = settings, caller
        self._grader = Grader(settings, caller, compare)

    async def run(
        self, items: Sequence[Item], workers: int, advance: Callable[[], None]
    ) -> list[Trial]:
        """Once calls have stopped, the questions whose replies are all stored still count."""
        waiting = iter(enumerate(items))
        done: dict[int, list[Trial]] = {}

        async def work() -> None:
            for index, item in waiting:
                trials = [await self._trial(item, name) for name in self._settings.strategies]
                done[index] = [trial for trial in trials if trial]
                advance()

        await asyncio.gather(*(work() for _ in range(workers)))
        return [trial for index in sorted(done) for trial in done[index]]

    async def _trial(self, item: Item, strategy: Strategy) -> Trial | None:
        settings = self._settings
        wordings = [item.question] * (settings.perturbations + 1)
        qualities: list[Quality] = []
        if strategy == "multi":
            reply = await self._caller.ask(settings.perturbation_request(item))
            if reply is None:
                return None
            wordings, qualities = wordings_of(item, reply, settings)
        answers = await asyncio.gather(*(self._answer(item, w, i) for i, w in enumerate(wordings)))
        if self._caller.stopped and any(answer.verdict == "error" for answer in answers):
            return None
        return Trial(item, strategy, settings.grader_for(item), tuple(answers), tuple(qualities))

    async def _answer(self, item: Item, wording: str, agent: int) -> Answer:
        reply = await self._caller.ask(self._settings.answer_request(item, wording, agent))
        return await self._grader.grade(item, wording, reply)
