import asyncio
from dataclasses import replace

from hallucibot_guard.context.answer import Attempt, Retry
from hallucibot_guard.context.features import Ability, Reaction
from hallucibot_guard.context.request import Decline
from hallucibot_guard.llm import derive
from hallucibot_guard.reactions.escalate import STORED_TWICE
from hallucibot_guard.wire.sources import is_json

MAX_QUOTED = 20
INSTRUCTION = (
    "A fact check found that your answer {complaint}.{quoted}\n\n"
    "Write the whole answer again. Correct only {doubted}, from the documents and tool results in "
    "this conversation. Where they do not settle a point and you are not sure of it, say that you "
    "do not know. Keep everything else as it was, in the same language. Reply with the answer "
    "alone, {form}, and do not mention this check or your first answer."
)


class Repair(Reaction, name="repair"):
    """Asks the same model once for the whole answer, with the doubted sentences corrected."""

    deadline = None

    @property
    def needs(self) -> Ability:
        return "ask again"

    async def react(self, attempt: Attempt) -> Retry | Decline:
        sent, answer = attempt.sent, attempt.completion.choices[0]
        findings = [each.finding for each in attempt.verdicts if each.fails and each.finding]
        if not findings or attempt.completion.calls_tool or not answer.strip():
            return Decline("only a text that failed its check can be repaired")
        if sent.prompt.body.get("conversation"):
            return Decline(STORED_TWICE)
        doubted = dict.fromkeys(doubt.text for each in findings for doubt in each.doubted)
        lines = "".join(f"\n- {text}" for text in list(doubted)[:MAX_QUOTED])
        response = INSTRUCTION.format(
            complaint=attempt.complaint,
            quoted=lines and f" These parts are in doubt:{lines}",
            doubted="those parts" if lines else "what is wrong",
            form="as JSON of the same shape" if is_json(answer) else "in plain text",
        )
        prompt = await asyncio.to_thread(derive.with_reply, sent.prompt, answer, response)
        return Retry(replace(sent, prompt=prompt))
