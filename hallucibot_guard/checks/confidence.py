"""How sure the upstream was of the words that carry an answer's facts. It costs no token."""

import sys
from collections.abc import Sequence
from copy import copy
from functools import partial
from operator import itemgetter
from typing import ClassVar

from hallucibot_guard.checks.sureness.model import Mention, bundled, facts_of, mentions_in
from hallucibot_guard.checks.sureness.words import Answered, declines
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.inference.queue import Batcher, WorkQueue
from hallucibot_guard.llm import derive
from hallucibot_guard.risk.bundle import sigmoid
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.logprobs import Tokens
from hallucibot_guard.wire.prompt import Prompt

QUICK_CHARACTERS = 2000
"""Up to here, a hop to a thread would cost about as much as the work."""
BATCH = 32
"""A batch has a fixed cost of about three answers of 100 tokens."""
LEAST_COVERED = 0.8
"""Of the text. Some servers give log-probabilities with only a few of a stream's chunks."""
DECLINED = Finding(0.0, note="the answer declines, so it is not wrong")
Outcome = Finding | UncheckableError


class Confidence(Check, name="confidence"):
    """The upstream's log-probabilities tell how sure it was of the words that carry the facts."""

    weighs: ClassVar[bool] = True
    judges_sentences = False
    complaint = "may be wrong, since the model was unsure of it"

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        bundled()
        english()

    async def prepare(self, request: Request) -> Prompt:
        return derive.with_logprobs(request.prompt)

    async def measure(self, answer: Answer) -> Finding:
        completion, question = answer.completion, answer.question
        if len(answer.text) <= QUICK_CHARACTERS:
            return _or_raise(await _WAITING.submit((completion, question)))
        weighing = partial(check_confidence, completion, question)
        return await answer.request.resources.word_checks.run(weighing)


def check_confidence(completion: Completion, question: str) -> Finding:
    return _or_raise(*check_together([(completion, question)]))


def check_together(asked: Sequence[tuple[Completion, str]]) -> list[Outcome]:
    """For each completion with its question, what it would get alone."""
    answers = [
        Answered(tokens.text, question) for each, question in asked for tokens in each.weighed
    ]
    mentions, found = iter(mentions_in(answers, bundled().picker)), list[Outcome]()
    for completion, _ in asked:
        try:
            found.append(_finding(completion, [next(mentions) for _ in completion.weighed]))
        except UncheckableError as error:
            found.append(error.with_traceback(None))
    return found


# Short answers that arrive together are read together. That takes no thread, and refuses none.
_WAITING = Batcher(
    WorkQueue("checker", "checking", 1, sys.maxsize), check_together, BATCH, inline=True
)


def _or_raise(outcome: Outcome) -> Finding:
    if isinstance(outcome, UncheckableError):
        raise copy(outcome)  # Its own traceback would hold it in a cycle.
    return outcome


def _finding(completion: Completion, mentions: Sequence[list[Mention]]) -> Finding:
    """The least sure fact of all the choices decides."""
    model, weighed = bundled(), []
    for number, text in enumerate(completion.choices):
        tokens = completion.weighed[number] if completion.weighed else Tokens()
        if len(tokens.text) > LEAST_COVERED * len(text.strip()):
            weighed += [(model.logit(fact), fact) for fact in facts_of(tokens, mentions[number])]
        elif text.strip() and not declines(text):
            raise UncheckableError("the upstream gave no log-probabilities")
    if not weighed:
        if any(map(declines, completion.choices)):
            return DECLINED
        raise NotApplicableError("the answer states nothing")
    logit, fact = max(weighed, key=itemgetter(0))
    risk, (phrase, chance) = round(sigmoid(logit), 4), fact.least_sure
    told = f"{chance:.0%}" if chance >= 0.01 else "less than 1%"
    note = f"the model gave its least sure words a chance of {told}"
    return Finding(risk, (Doubt(phrase, risk),), note if chance < 0.9 else None)
