"""How sure the upstream was of the words that carry an answer's facts. It costs no token."""

from functools import partial
from operator import itemgetter
from typing import ClassVar

from hallucibot_guard.checks.sureness.model import bundled, facts_of
from hallucibot_guard.checks.sureness.words import declines
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.llm import derive
from hallucibot_guard.risk.bundle import sigmoid
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.completion import Completion
from hallucibot_guard.wire.prompt import Prompt

QUICK_CHARACTERS = 2000
"""Up to here, a hop to a thread would cost about as much as the work."""
LEAST_COVERED = 0.8
"""Of the text. Some servers give log-probabilities with only a few of a stream's chunks."""
DECLINED = Finding(0.0, note="the answer declines, so it is not wrong")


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
        weighing = partial(check_confidence, answer.completion, answer.question)
        if len(answer.text) <= QUICK_CHARACTERS:
            return weighing()
        return await answer.request.resources.word_checks.run(weighing)


def check_confidence(completion: Completion, question: str) -> Finding:
    """The least sure fact of all the choices decides."""
    model, weighed = bundled(), []
    for text, tokens in zip(completion.choices, completion.logprobs, strict=True):
        if len("".join(map(itemgetter(0), tokens))) > LEAST_COVERED * len(text.strip()):
            weighed += [(model.logit(f), f) for f in facts_of(tokens, question, model.picker)]
        elif text.strip() and not declines(text):
            raise UncheckableError("the upstream gave no log-probabilities")
    if not weighed:
        if any(map(declines, completion.choices)):
            return DECLINED
        raise NotApplicableError("the answer states nothing")
    logit, fact = max(weighed, key=lambda each: each[0])
    risk, (phrase, chance) = round(sigmoid(logit), 4), fact.least_sure
    told = f"{chance:.0%}" if chance >= 0.01 else "less than 1%"
    note = f"the model gave its least sure words a chance of {told}"
    return Finding(risk, (Doubt(phrase, risk),), note if chance < 0.9 else None)
