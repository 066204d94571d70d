"""What follows a verdict: a warning, a block, or one more answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from hallucibot_guard.actions import escalate
from hallucibot_guard.actions.job import Forward, Job, Refuse
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.checks.prose import is_json
from hallucibot_guard.checks.said import Said
from hallucibot_guard.policy.checks import Reaction
from hallucibot_guard.policy.schema import Step
from hallucibot_guard.wire.jsonbody import objects
from hallucibot_guard.wire.prompt import Prompt

_SEVERITY = ("pass", "warn", "escalate", "block")
_CAUSES = {
    "grounding": "is not fully supported by its sources",
    "agreement": "differs from other answers to the same question",
    "citations": "cites something that is not in its sources",
}


@dataclass(frozen=True, slots=True)
class Due:
    reaction: Reaction
    verdict: dict[str, Any]

    @property
    def fallback(self) -> "Due | None":
        """For when there can be no other answer."""
        if self.reaction.action != "escalate":
            return self
        otherwise = self.reaction.otherwise
        return most_severe([Due(otherwise, self.verdict)] if otherwise else [])

    @property
    def _cause(self) -> str:
        return _CAUSES[self.verdict["by"]] if self.verdict["verdict"] else "could not be checked"

    def refusal(self, prompt: Prompt, record: AuditRecord) -> Refuse:
        """A client that expects JSON could not parse our message, and gets the error."""
        record.action = self.verdict["acted"] = "block"
        message = self.reaction.message or f"The answer was withheld, because it {self._cause}."
        return Refuse(message, "error" if expects_json(prompt) else self.reaction.reply)

    def warning(self, said: Said, prompt: Prompt, record: AuditRecord) -> str | None:
        """None when text cannot be appended without spoiling the answer."""
        if said.calls_tool or expects_json(prompt) or is_json(said.first):
            record.add_note("no warning is appended to JSON or a tool call")
            return None
        self.verdict["acted"] = "warn"
        record.action = "warn" if record.action == "pass" else record.action
        return "\n\n" + (self.reaction.message or f"Caution: this answer {self._cause}.")

    async def second_request(self, job: Job, sent: Forward) -> Forward | None:
        """None when no passage is relevant. Raises StageError when the retriever fails."""
        reaction = self.reaction
        model = reaction.model or sent.prompt.model
        if reaction.model:
            await job.check_reach(model)
        if not reaction.retriever:
            return Forward(sent.prompt.with_model(model), sent.passages)
        step = Step(action="escalate", retriever=reaction.retriever)
        again = replace(
            job,
            prompt=job.prompt.with_model(model) if sent.passages else sent.prompt.with_model(model),
        )
        result = await escalate.run(step, again)
        if isinstance(result, Forward):
            return result
        job.record.add_note(result.reason)
        return None


def most_severe(due: Sequence[Due]) -> Due | None:
    acting = [each for each in due if each.reaction.action != "pass"]
    return max(acting, key=lambda each: _SEVERITY.index(each.reaction.action), default=None)


def expects_json(prompt: Prompt) -> bool:
    body = prompt.body
    formats = [body.get("response_format"), body.get("output_format")]
    formats += [
        each.get("format") for each in objects([body.get("text"), body.get("output_config")])
    ]
    guided = any(key.startswith(("guided_", "structured_outputs")) for key in prompt.body)
    return guided or any(isinstance(f, dict) and f.get("type") != "text" for f in formats)
