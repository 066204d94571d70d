"""The two actions that need no work."""

from hallucibot_guard.actions.job import Forward, Job, Refuse
from hallucibot_guard.policy.schema import Step


async def let_pass(step: Step, job: Job) -> Forward:
    return Forward(job.prompt)


async def block(step: Step, job: Job) -> Refuse:
    return Refuse(step.message, step.reply)
