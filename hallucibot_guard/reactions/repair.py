import asyncio
from dataclasses import replace

from hallucibot_guard.context.answer import Attempt, Doubt, Retry
from hallucibot_guard.context.features import Ability, Reaction
from hallucibot_guard.context.request import Decline
from hallucibot_guard.llm import derive
from hallucibot_guard.reactions.escalate import STORED_TWICE
from hallucibot_guard.wire.sources import is_json

MAX_QUOTED, MAX_ARGUMENTS = 20, 4000
FOR_CALLS = (
    "A check stopped your last turn, so none of its tool calls was run:{calls}\n\n"
    "This is what it found:{quoted}\n\n"
    "Take that turn again, and make each call that is still needed. Use only the tools that you "
    "were given, keep to their schemas, and take every id, amount, address and path from this "
    "conversation. If a value is not there, look it up with a tool or ask the user for it. "
    "Do not mention this check or your first try."
)
INSTRUCTION = (
    "A fact check found that your answer {complaint}.{quoted}\n\n"
    "Write the whole answer again. Correct only {doubted}, from the documents and tool results in "
    "this conversation. Where they do not settle a point and you are not sure of it, say that you "
    "do not know. Keep everything else as it was, in the same language. Reply with the answer "
    "alone, {form}, and do not mention this check or your first answer."
)


class Repair(Reaction, name="repair"):
    """The same model is told what was wrong, and is asked once more for its answer or its calls."""

    deadline = None

    @property
    def needs(self) -> Ability:
        return "ask again"

    async def react(self, attempt: Attempt) -> Retry | Decline:
        sent, answer = attempt.sent, attempt.completion.choices[0]
        findings = [each.finding for each in attempt.verdicts if each.fails and each.finding]
        calls = attempt.completion.calls
        if not findings or not (calls or (answer.strip() and not attempt.completion.calls_tool)):
            return Decline("only a text or a call that failed its check can be repaired")
        if sent.prompt.body.get("conversation"):
            return Decline(STORED_TWICE)
        doubted = dict.fromkeys(_told(doubt) for each in findings for doubt in each.doubted)
        lines = "".join(f"\n- {text}" for text in list(doubted)[:MAX_QUOTED])
        if calls:
            # They are quoted, since a call in the history would need its model's signed reasoning.
            made = "".join(
                f"\n- {c.name} {c.arguments[:MAX_ARGUMENTS]}" for c in calls[:MAX_QUOTED]
            )
            response = FOR_CALLS.format(calls=made, quoted=lines or f" it {attempt.complaint}.")
            answer = answer.strip() or "I will use a tool for this."
        else:
            is_data = sent.prompt.expects_json or is_json(answer) or answer.lstrip()[0] == "{"
            response = INSTRUCTION.format(
                complaint=attempt.complaint,
                quoted=lines and f" These parts are in doubt:{lines}",
                doubted="those parts" if lines else "what is wrong",
                form="as JSON of the same shape" if is_data else "in plain text",
            )
        prompt = await asyncio.to_thread(
            derive.with_reply, sent.prompt, answer, response, may_call=bool(calls)
        )
        return Retry(replace(sent, prompt=prompt))


def _told(doubt: Doubt) -> str:
    place = f" at {doubt.pointer}" if doubt.pointer else ""
    return f"{doubt.text} ({doubt.reason}{place})" if doubt.reason else doubt.text
