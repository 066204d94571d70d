"""Have an LLM reword the question, and use the least risky faithful candidate."""

import asyncio
import json
import re
from dataclasses import replace

from hallucibot_guard.actions.job import Declined, Forward, Job
from hallucibot_guard.actions.meaning import changed_meaning
from hallucibot_guard.audit.record import Candidate
from hallucibot_guard.errors import StageError
from hallucibot_guard.policy.schema import Step
from hallucibot_guard.question.finder import MAX_QUESTION
from hallucibot_guard.text import well_formed

ACCEPT_ANY = -1
INSTRUCTION = (
    "You reword questions. A classifier expects a language model to get the user's question "
    "wrong as it is now written. Reword it so that it is clear and unambiguous. Ask for exactly "
    "the same thing, in the same language. Keep every name, number, date, quotation, negation "
    "and instruction about format. Add no facts, and do not answer it. "
    'Reply with one JSON object and nothing else: {"rewritten_query": "..."}'
)
# Small models answer the question unless they are shown what a reply looks like.
EXAMPLES = (
    ("who built the bridge in mostar", "Who was the builder of the bridge in mostar?"),
    (
        "Year the Rhine didn't freeze, before 1800?",
        "In which year before 1800 did the Rhine not freeze?",
    ),
)
_JSON_FIELD = re.compile(r'"rewritten_query"\s*:\s*("(?:[^"\\]|\\.)*")')


async def run(step: Step, job: Job) -> Forward | Declined:
    question, record = job.question, job.record
    if question.span is None or not 0 < len(question.text) <= MAX_QUESTION:
        return Declined("there is no question that can be replaced")
    if job.score.prediction is None and step.min_gain > ACCEPT_ANY:
        return Declined("the question has no risk to lower")

    texts = dict.fromkeys(map(parse_rewrite, await _ask_rewriter(step, job)))
    candidates = [await _judge(text, step, job) for text in texts]
    record.candidates += candidates
    accepted = [candidate for candidate in candidates if not candidate.refused]
    if not accepted:
        reasons = dict.fromkeys(str(candidate.refused) for candidate in candidates)
        return Declined(f"the rewrite was refused: {'; '.join(reasons)}")
    best = min(accepted, key=lambda candidate: 1 if candidate.risk is None else candidate.risk)
    record.rewritten_question = best.text
    return Forward(job.prompt.with_text(question.span, best.text or ""))


def rewriter_messages(question: str) -> list[dict[str, str]]:
    messages = [{"role": "system", "content": INSTRUCTION}]
    for asked, reworded in EXAMPLES:
        messages.append({"role": "user", "content": asked})
        messages.append({"role": "assistant", "content": json.dumps({"rewritten_query": reworded})})
    return [*messages, {"role": "user", "content": question}]


def parse_rewrite(reply: str) -> str:
    """JSON, fenced or among other words, or plain text. Empty when it is neither."""
    reply = reply.rpartition("</think>")[2].strip()[: 4 * MAX_QUESTION]
    if field := _JSON_FIELD.search(reply):
        try:
            return well_formed(json.loads(field[1], strict=False)).strip()
        except ValueError:
            return ""
    if reply.startswith(("{", "[", "```")) or "rewritten_query" in reply:
        return ""
    return well_formed(reply[1:-1] if re.fullmatch(r'"[^"]*"', reply) else reply)


async def _ask_rewriter(step: Step, job: Job) -> list[str]:
    """The replies that arrive in time. One is enough."""
    model = step.rewriter or job.prompt.model
    messages = rewriter_messages(job.question.text)
    replies: list[str] = []
    failure = f"no answer within {step.timeout:g} s"

    async def ask() -> None:
        nonlocal failure
        try:
            async with asyncio.timeout(step.timeout):
                completion = await job.completer.complete(model, messages)
        except StageError as error:
            failure = str(error)
        except TimeoutError:
            pass
        else:
            job.record.extra_tokens += completion.tokens
            replies.append(completion.text)

    async with asyncio.TaskGroup() as calls:
        for _ in range(step.candidates):
            calls.create_task(ask())
    if not replies:
        raise StageError(f"the rewriter: {failure}")
    return replies


async def _judge(text: str, step: Step, job: Job) -> Candidate:
    if not text:
        return Candidate(None, refused="the reply holds no rewritten question")
    if reason := changed_meaning(job.question.text, text):
        return Candidate(text, refused=reason)
    before = job.score.prediction
    if before is None:
        return Candidate(text)
    reworded = replace(job.question, text=text)
    risk = (await job.pool.score(reworded, job.scoring_model, "all")).risk
    if risk is None:
        return Candidate(text, refused="it is in another language")
    if round(before.risk - risk, 4) < step.min_gain:
        return Candidate(text, risk, "it lowers the risk by less than min_gain")
    return Candidate(text, risk)
