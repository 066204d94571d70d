"""More answers to the same request, for the check by agreement."""

import asyncio
from contextlib import suppress
from typing import Protocol, runtime_checkable

from hallucibot_guard.actions.job import Completion, Job
from hallucibot_guard.actions.meaning import changed_meaning
from hallucibot_guard.actions.rewriter import instruction_for, parse_rewrite, rewriter_messages
from hallucibot_guard.actions.sampling import sample
from hallucibot_guard.checks.finding import UncheckableError
from hallucibot_guard.errors import StageError
from hallucibot_guard.policy.checks import Check
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.wire.anthropic import Anthropic
from hallucibot_guard.wire.prompt import Prompt

# Of the check's deadline. The rest is for comparing what has arrived.
REWORDING_SHARE, DRAWING_SHARE = 0.4, 0.9
# With these a sample would repeat the answer, stream, or be kept upstream.
_DROPPED = frozenset(
    {"temperature", "top_p", "top_k", "seed", "n", "stream", "stream_options", "background"}
)


@runtime_checkable
class Answerer(Protocol):
    async def answer(self, prompt: Prompt) -> Completion:
        """Sends a whole request on the client's own route. Raises StageError on no answer."""


async def draw(check: Check, job: Job, sent: Prompt) -> list[str]:
    """Those that arrive in time. Raises StageError when none does."""
    host, texts, causes = job.completer, list[str](), list[str]()
    if not isinstance(host, Answerer):
        raise UncheckableError("the host cannot draw more answers")
    if sent.body.get("conversation"):
        raise UncheckableError("more answers would be added to the stored conversation")

    async def ask(prompt: Prompt) -> None:
        try:
            completion = await host.answer(_as_sample(prompt))
        except StageError as error:
            causes.append(str(error))
        else:
            job.record.extra_tokens += completion.tokens
            texts.append(completion.text)

    with suppress(TimeoutError):
        async with asyncio.timeout(DRAWING_SHARE * check.timeout):
            reworded = await _reworded(check, job, sent) if check.paraphrases else []
            await asyncio.gather(*map(ask, [*reworded, *[sent] * check.samples][: check.samples]))
    if not any(texts):
        raise StageError(causes[0] if causes else f"no sample within {check.timeout:g} s")
    return [text for text in texts if text]


def _as_sample(prompt: Prompt) -> Prompt:
    """A sample must call no tool: those that the upstream runs can have effects."""
    body = {key: value for key, value in prompt.body.items() if key not in _DROPPED}
    if body.get("tools"):
        body["tool_choice"] = {"type": "none"} if isinstance(prompt.format, Anthropic) else "none"
    if body.get("store") or "input" in body:
        body["store"] = False
    return Prompt(prompt.format, prompt.model, body, prompt.turns)


async def _reworded(check: Check, job: Job, sent: Prompt) -> list[Prompt]:
    """The request with each faithful rewording. The original stands in for the others."""
    question = job.question if sent.turns == job.prompt.turns else find_question(sent.turns)
    if question.span is None or question.skipped or job.record.passage_ids:
        return []
    messages = rewriter_messages(question.text, instruction_for("naive", None))
    seconds = REWORDING_SHARE * check.timeout
    try:
        replies = await sample(
            job.completer, sent.model, messages, check.samples, seconds, job.record
        )
    except StageError as error:
        job.record.add_note(f"no paraphrases: {error}")
        return []

    def faithful() -> list[str]:
        texts = dict.fromkeys(map(parse_rewrite, replies))
        return [text for text in texts if text and not changed_meaning(question.text, text)]

    return [sent.with_text(question.span, text) for text in await asyncio.to_thread(faithful)]
