"""Have an LLM reword the question, and use the least risky faithful candidate."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from hallucibot_guard.actions.job import Declined, Forward, Job
from hallucibot_guard.actions.meaning import changed_meaning
from hallucibot_guard.actions.rewriter import EXAMPLES as EXAMPLES
from hallucibot_guard.actions.rewriter import INSTRUCTION as INSTRUCTION
from hallucibot_guard.actions.rewriter import instruction_for
from hallucibot_guard.actions.rewriter import parse_rewrite as parse_rewrite
from hallucibot_guard.actions.rewriter import rewriter_messages as rewriter_messages
from hallucibot_guard.actions.sampling import sample
from hallucibot_guard.audit.record import Candidate
from hallucibot_guard.errors import StageError
from hallucibot_guard.policy.schema import Step
from hallucibot_guard.question.finder import MAX_QUESTION
from hallucibot_guard.question.follow_up import earlier_turns, may_lack_subject, points_back
from hallucibot_guard.risk.language import is_foreign

ACCEPT_ANY = -1


async def run(step: Step, job: Job) -> Forward | Declined:
    question, record = job.question, job.record
    if question.span is None or not 0 < len(question.text) <= MAX_QUESTION:
        return Declined("there is no question that can be replaced")
    if job.score.prediction is None and step.min_gain > ACCEPT_ANY:
        return Declined("the question has no risk to lower")

    earlier = earlier_turns(job.prompt.turns)
    instruction = instruction_for(step.method, job.score.prediction)
    messages = rewriter_messages(question.text, instruction, earlier)
    model = step.rewriter or job.prompt.model
    try:
        replies = await sample(
            job.completer, model, messages, step.candidates, step.timeout, record
        )
    except StageError as error:
        raise StageError(f"the rewriter: {error}") from None

    said = [turn.text for turn in earlier] if may_lack_subject(question.text) else []
    candidates = await asyncio.to_thread(_screened, replies, job, said)
    candidates = await _ranked(candidates, step, job)
    record.candidates += candidates
    accepted = [candidate for candidate in candidates if not candidate.refused]
    if not accepted:
        reasons = dict.fromkeys(str(candidate.refused) for candidate in candidates)
        return Declined(f"the rewrite was refused: {'; '.join(reasons)}")
    best = min(accepted, key=lambda candidate: 1 if candidate.risk is None else candidate.risk)
    record.rewritten_question = best.text
    return Forward(job.prompt.with_text(question.span, best.text or ""))


def _screened(replies: Sequence[str], job: Job, said: Sequence[str]) -> list[Candidate]:
    candidates = []
    for text in dict.fromkeys(map(parse_rewrite, replies)):
        if not text:
            candidates.append(Candidate(None, refused="the reply holds no rewritten question"))
        elif job.score.prediction and is_foreign(text):
            candidates.append(Candidate(text, refused="it is in another language"))
        else:
            reason = changed_meaning(job.question.text, text, said)
            candidates.append(Candidate(text, refused=reason))
    return candidates


async def _ranked(candidates: list[Candidate], step: Step, job: Job) -> list[Candidate]:
    """The faithful ones get their risk, from one batch."""
    before = job.score.prediction
    texts = [c.text for c in candidates if c.text and not c.refused]
    if before is None or not texts:
        return candidates
    # One that still points back names no more than the original did, and is scored as that was.
    fallback = job.question.standalone
    worded = [fallback if fallback and points_back(text) else text for text in texts]
    questions = [replace(job.question, text=text, standalone=None) for text in worded]
    predictions = await job.pool.predict_many(questions, job.scoring_model)
    scored: dict[str | None, Candidate] = {}
    for text, after in zip(texts, predictions, strict=True):
        too_little = round(before.risk - after.risk, 4) < step.min_gain
        reason = "it lowers the risk by less than min_gain" if too_little else None
        scored[text] = Candidate(text, after.risk, reason)
    return [scored.get(candidate.text, candidate) for candidate in candidates]
