"""Take a rule's action, then each `otherwise`, until one applies."""

from hallucibot_guard.actions import ACTIONS
from hallucibot_guard.actions.job import Declined, Forward, Job, Verdict
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.errors import FinalError, StageError
from hallucibot_guard.policy.decide import blocks_on_error
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule, Step


async def act(rule: Rule, policy: Policy, job: Job) -> Verdict:
    record = job.record
    step: Step | None = rule
    while step:
        try:
            with record.timing("act"):
                result = await ACTIONS[step.action](step, job)
        except StageError as error:
            record.fail("act", str(error))
            if blocks_on_error(rule, policy):
                raise fail_closed(record) from None
            # A retriever's `otherwise` says that nothing was found, which an outage cannot show.
            if step.action != "rewrite":
                break
        else:
            if not isinstance(result, Declined):
                record.action = step.action
                return result
            record.add_note(result.reason)
        step = step.otherwise
    return Forward(job.prompt)


def fail_closed(record: AuditRecord) -> FinalError:
    record.action = "block"
    message = f"The guard failed, and the policy blocks on errors. Cause: {record.error}."
    return FinalError(503, "guard_unavailable", message)
