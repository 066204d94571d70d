"""Run a rule's checks on an answer, record their verdicts, and say what must follow."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from hallucibot_guard.actions.job import Forward, Job
from hallucibot_guard.actions.steps import fail_closed
from hallucibot_guard.audit.verdicts import NOT_SAMPLED, Verdict
from hallucibot_guard.checks.agreement import check_agreement, is_comparable
from hallucibot_guard.checks.citations import check_citations
from hallucibot_guard.checks.drawing import draw
from hallucibot_guard.checks.finding import Finding, UncheckableError
from hallucibot_guard.checks.grounding import check_grounding
from hallucibot_guard.checks.nli import Checker
from hallucibot_guard.checks.pool import CheckPool
from hallucibot_guard.checks.reactions import Due, most_severe
from hallucibot_guard.checks.said import Said
from hallucibot_guard.checks.sources import Sources, sources_of
from hallucibot_guard.errors import StageError
from hallucibot_guard.policy.checks import STREAM_MODES, Check, StreamMode
from hallucibot_guard.policy.decide import blocks_on_error
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule

MAX_DOUBTED = 50


@dataclass(frozen=True, slots=True)
class Inspector:
    """The model has its own pool, so that the quick checks never wait for it."""

    checker: Checker | None
    model_pool: CheckPool
    word_pool: CheckPool


@dataclass(slots=True)
class Inspection:
    inspector: Inspector
    policy: Policy
    rule: Rule
    job: Job
    checks: list[Check] = field(default_factory=list)
    """Those of the rule that this request was sampled for."""
    _open: list[Verdict] = field(default_factory=list)

    def __post_init__(self) -> None:
        for check in self.rule.check:
            if random.random() < check.share:
                self.checks.append(check)
            else:
                self._verdict(check, 1).update(status="skipped", reason=NOT_SAMPLED)
        self.expect_answer(1)

    @property
    def stream_mode(self) -> StreamMode:
        modes = [check.stream_mode for check in self.checks]
        return max(modes, key=STREAM_MODES.index, default="record")

    def expect_answer(self, attempt: int) -> None:
        self._open = [self._verdict(check, attempt) for check in self.checks]

    async def run(self, said: Said, sent: Forward, *, may_act: bool = True) -> Due | None:
        """Raises a 503 FinalError when a check broke, and the policy blocks on errors."""
        pairs = list(zip(self.checks, self._open, strict=True))
        if said.calls_tool and not said.text.strip():
            for _, verdict in pairs:
                verdict.update(status="skipped", reason="the answer is a tool call")
            return None
        with self.job.record.timing("check"):
            await asyncio.gather(*(self._judge(*pair, said, sent) for pair in pairs))
        due = []
        for check, verdict in pairs:
            mode = check.stream_mode if sent.prompt.stream else "hold"
            if not may_act or mode == "record" or verdict["verdict"] == "pass":
                continue
            reaction = check.on_fail if verdict["verdict"] else check.on_unchecked
            is_broken = verdict["status"] == "failed"
            if is_broken and not reaction and blocks_on_error(self.rule, self.policy):
                raise fail_closed(self.job.record)
            due += [Due(reaction, verdict)] if reaction else []
        return most_severe(due)

    async def settle(
        self,
        said: Said,
        sent: Forward,
        again: Callable[[Due], Awaitable[tuple[Said, Forward] | None]],
    ) -> Due | None:
        """A warning or a block, after at most one more answer, which `again` gets if it can."""
        due = await self.run(said, sent)
        if due and due.reaction.action == "escalate" and (second := await again(due)):
            self.job.record.action = due.verdict["acted"] = "escalate"
            self.expect_answer(2)
            due = await self.run(*second)
        return due and due.fallback

    def _verdict(self, check: Check, attempt: int) -> Verdict:
        verdict = {"by": check.by, "attempt": attempt, "status": "pending", "verdict": None}
        self.job.record.verdicts.append(verdict)
        return verdict

    async def _judge(self, check: Check, verdict: Verdict, said: Said, sent: Forward) -> None:
        try:
            said.check_usable()
            try:
                async with asyncio.timeout(check.timeout):
                    finding = await self._finding(check, said, sent)
            except TimeoutError:
                raise StageError(f"no verdict within {check.timeout:g} s") from None
        except UncheckableError as error:
            verdict.update(status="skipped", reason=str(error))
        except StageError as error:
            verdict.update(status="failed", reason=str(error))
            self.job.record.fail("check", f"the check by {check.by}: {error}")
        else:
            least = check.fails_from
            fails = bool(finding.doubted) if least is None else finding.score >= least
            verdict.update(status="checked", verdict="fail" if fails else "pass")
            verdict.update(score=finding.score, threshold=least, doubted=_located(finding, said))

    async def _finding(self, check: Check, said: Said, sent: Forward) -> Finding:
        job, inspector, question = self.job, self.inspector, self.job.question.text

        def sources() -> Sources:
            patterns = self.policy.settings.question_patterns
            return sources_of(job.prompt.turns, sent.passages, patterns)

        def grounding(is_abandoned: Callable[[], bool]) -> Finding:
            if inspector.checker is None:
                raise UncheckableError("no checker is loaded")
            return check_grounding(inspector.checker, said.text, sources(), question, is_abandoned)

        if check.by == "grounding":
            return await inspector.model_pool.run(grounding)
        if check.by == "citations":
            patterns = check.patterns or ()
            return await inspector.word_pool.run(
                lambda _: check_citations(said.text, sources(), patterns)
            )
        if not await asyncio.to_thread(is_comparable, said.first, question):
            return Finding(0.0)
        samples = await draw(check, job, sent.prompt)
        return await inspector.word_pool.run(
            lambda _: check_agreement(said.first, samples, question)
        )


def _located(finding: Finding, said: Said) -> Sequence[Verdict]:
    """`at` points into the answer, for a log that keeps no text."""
    text = said.text
    return [
        {
            "text": each.text,
            "score": each.score,
            "at": [at, at + len(each.text)] if at >= 0 else None,
        }
        for each in finding.doubted[:MAX_DOUBTED]
        for at in [text.find(each.text)]
    ]
