"""The simulation of many questions at once: which it takes, and what it will cost."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from hallucibot_guard.checks.confidence import check_confidence
from hallucibot_guard.errors import InputError, UncheckableError
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import dump_body
from hallucibot_training.simulate.caller import Caller, most_tokens, prompt_tokens, text_tokens
from hallucibot_training.simulate.grading import Answer, Compare, Grader
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import Reply, request_key
from hallucibot_training.simulate.settings import Body, Settings, Strategy
from hallucibot_training.simulate.trial import Quality, Trial, parse_rewordings, qualities_of
from hallucibot_training.splits import question_key, stable_hash

USUAL_ANSWER_TOKENS = 25
Stored = Callable[[Body], Reply | None]


def wordings_of(item: Item, reply: Reply, settings: Settings) -> tuple[list[str], list[Quality]]:
    """The original comes first, and also stands in for each rewording that is missing."""
    count = settings.perturbations
    found = [] if reply.refused else parse_rewordings(reply.text, count)
    qualities = qualities_of(item.question, found, count)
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
        body = self._settings.answer_request(item, wording, agent)
        is_ours = "logprobs" not in self._settings.extra_body
        reply = await self._caller.ask(body, logprobs="welcome" if is_ours else None)
        answer = await self._grader.grade(item, wording, reply)
        return replace(answer, risk=answer_risk(reply, wording)) if reply else answer


def answer_risk(reply: Reply, question: str) -> float | None:
    """As `by: confidence` finds it, before any team's calibration."""
    if reply.logprobs:
        with suppress(UncheckableError):
            completion = Reader(CHAT).read(dump_body(reply.as_chat()))
            return check_confidence(completion, question).score
    return None


@dataclass(frozen=True, slots=True)
class Shard:
    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(f"--shard: expected i/n with i from 1 to n, such as 1/4, not '{text}'")
        return cls(int(found[1]), int(found[2]))

    @property
    def suffix(self) -> str:
        return f"-{self.number}-of-{self.total}" if self.total > 1 else ""


def select(items: Iterable[Item], limit: int | None, shard: Shard) -> list[Item]:
    """A fixed sample of each dataset and scenario. A higher limit only adds to it."""
    groups: dict[tuple[str, str], dict[int, Item]] = defaultdict(dict)
    for item in items:
        groups[item.dataset, item.scenario].setdefault(item.key, item)
    chosen = [
        item
        for group in groups.values()
        for item in sorted(group.values(), key=_rank)[:limit]
        if item.key % shard.total == shard.number - 1
    ]
    # Mixed, so that a run that stops early has a fair sample.
    return sorted(chosen, key=lambda item: item.key)


def _rank(item: Item) -> int:
    """By the question alone, so that a dataset's scenarios sample the same questions."""
    return stable_hash("sample", question_key(item.question))


@dataclass(frozen=True, slots=True)
class Estimate:
    questions: int
    calls: int
    likely_tokens: int
    most_tokens: int

    def __str__(self) -> str:
        return (
            f"{self.questions:,} questions, {self.calls:,} calls left to make: about "
            f"{self.likely_tokens:,} tokens, or {self.most_tokens:,} if no reply stops early"
        )


def estimate_cost(items: Sequence[Item], settings: Settings, stored: Stored) -> Estimate:
    calls = likely = most = 0
    for item in items:
        needed = {request_key(call[0]): call for call in _unstored(item, settings, stored)}
        for body, reply_tokens in needed.values():
            calls += 1
            likely += prompt_tokens(body) + min(reply_tokens, body["max_tokens"])
            most += most_tokens(body)
    return Estimate(len(items), calls, likely, most)


def _unstored(item: Item, settings: Settings, stored: Stored) -> Iterator[tuple[Body, int]]:
    """Each request with the likely length of its reply."""
    count = settings.perturbations
    rounds = [[item.question] * (count + 1)] if "single" in settings.strategies else []
    if "multi" in settings.strategies:
        body = settings.perturbation_request(item)
        if reply := stored(body):
            rounds.append(wordings_of(item, reply, settings)[0])
        else:
            yield body, count * (text_tokens(item.question) + 4)
            rounds.append([item.question, *[f"{item.question} (reworded)"] * count])
    for wordings in rounds:
        for agent, wording in enumerate(wordings):
            body = settings.answer_request(item, wording, agent)
            if not (reply := stored(body)):
                yield body, USUAL_ANSWER_TOKENS
            if settings.grader_for(item) == "judge":
                text = reply.text.strip() if reply else f"Answer {agent} to: {wording[-80:]}"
                body = settings.judge_request(item, text)
                if not stored(body):
                    yield body, 2
