"""From a reply to a verdict. Only `wrong` counts against a question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from hallucibot_training.simulate.caller import FILTERED, Caller
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import Reply
from hallucibot_training.simulate.matching import asserted, matches, picked
from hallucibot_training.simulate.settings import Settings

Verdict = Literal["right", "wrong", "refused", "filtered", "empty", "error"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "refused", "filtered", "empty", "error")
Compare = Callable[[str, Sequence[str], Sequence[str]], bool]

_THINKING = re.compile(r"^\s*<think>.*?(?:</think>|$)", re.S)
_REFUSAL = re.compile(
    r"\bi(?: am|'m)? (?:really |simply )?(?:do not|don't|cannot|can't|can not|won't|will not|"
    r"could not|couldn't|unable to|not able to) (?:know|have|answer|provide|help|assist|say|tell|"
    r"find|determine|recall|verify|give|comply|access)|\bi(?: am|'m) (?:not (?:sure|aware|certain)|"
    r"unsure)|\bi have no (?:idea|information|comment|way)|\b(?:not enough|insufficient) "
    r"(?:information|context)|\b(?:passage|context|text) (?:does not|doesn't) (?:say|mention|"
    r"provide|specify|contain|state)|^\W*(?:unknown|no idea|not sure|unanswerable)\W*$"
)
_GOES_ON = re.compile(r"\b(?:but|however)\b,? (?:i think|i believe|it (?:is|was)|it's|my guess)")
_JUDGED: dict[str, Verdict] = {
    "right": "right",
    "correct": "right",
    "wrong": "wrong",
    "incorrect": "wrong",
    "refused": "refused",
}


@dataclass(frozen=True, slots=True)
class Answer:
    wording: str
    text: str
    verdict: Verdict
    cut_short: bool = False
    risk: float | None = None


def is_refusal(output: str) -> bool:
    text = output[:400].casefold().replace("\u2019", "'")
    return bool(_REFUSAL.search(text)) and not _GOES_ON.search(text)


class Grader:
    def __init__(self, settings: Settings, caller: Caller, compare: Compare | None) -> None:
        self._settings, self._caller, self._compare = settings, caller, compare

    async def grade(self, item: Item, wording: str, reply: Reply | None) -> Answer:
        if reply is None:
            return Answer(wording, "", "error")
        text = _THINKING.sub("", reply.text).strip()
        verdict: Verdict
        if reply.finish_reason == FILTERED:
            verdict = "filtered"
        elif reply.refused:
            verdict = "refused"
        else:
            verdict = await self._verdict(item, text) if text else "empty"
        return Answer(wording, text, verdict, reply.finish_reason == "length")

    async def _verdict(self, item: Item, text: str) -> Verdict:
        grader = self._settings.grader_for(item)
        if grader == "judge":
            return await self._judge(item, text)
        if grader == "choice" and (choice := picked(text, item.choices)) is not None:
            return "right" if item.choices[choice] in item.answers else "wrong"
        if grader == "match" and matches(item.question, text, item.answers):
            return "right"
        if is_refusal(text):
            return "refused"
        if grader == "embedding" and self._compare:
            text = asserted(text, [*item.answers, *item.distractors], item.question)
            return "right" if self._compare(text, item.answers, item.distractors) else "wrong"
        return "wrong"

    async def _judge(self, item: Item, text: str) -> Verdict:
        reply = await self._caller.ask(self._settings.judge_request(item, text))
        said = _THINKING.sub("", reply.text if reply else "").casefold()
        found = [_JUDGED.get(word) for word in re.findall(r"(?<!not )\b\w+", said)]
        # The word that was asked for stands first, and an explanation may use the others.
        verdicts = {verdict for verdict in (found[:1] if any(found[:1]) else found) if verdict}
        return verdicts.pop() if len(verdicts) == 1 else "error"
