"""`hallucibot policy tune`."""

import asyncio
import json
import math
from collections import Counter
from dataclasses import asdict, fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, note, print_table
from hallucibot_gateway.cli.records import Exact, Since, Until, during, opened, policy_for, setup_of
from hallucibot_gateway.cli.replay import guard_for
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.replay import retrieval_today
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.retrieval.retriever import DEFAULT_RETRIEVER, retriever_name
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import printable
from hallucibot_training.files import write_whole
from hallucibot_training.learning.scores import Target, gather
from hallucibot_training.learning.thresholds import STARTS, STEP, Point, Traffic, picture


def tune(
    policy: Annotated[str | None, typer.Argument(help="With --rule: a file or a starter.")] = None,
    config: ConfigOption = None,
    on: Annotated[
        str, typer.Option(help="What to tune: risk, answer_risk, retrieval, or a check's name.")
    ] = "risk",
    below: Annotated[
        bool, typer.Option("--below", help="With --on retrieval: flag the poor matches.")
    ] = False,
    share: Annotated[
        str | None, typer.Option("--share", "--escalate", help="The share to flag, such as 20%.")
    ] = None,
    max_wrong: Annotated[
        str | None, typer.Option(help="The most wrong answers among those that pass, such as 5%.")
    ] = None,
    confidence: Annotated[str, typer.Option(help="How sure --max-wrong must be.")] = "95%",
    rule: Annotated[str | None, typer.Option(help="Count only what reaches this rule.")] = None,
    team: Exact = None,
    model: Exact = None,
    since: Since = None,
    until: Until = None,
    out: Annotated[Path, typer.Option(help="Where the SVG picture goes.")] = Path("tune.svg"),
    as_json: JsonOption = False,
) -> None:
    """Propose a threshold for a target, from the audit log, and draw the trade-off."""
    if (share is None) == (max_wrong is None):
        raise InputError("give one target: --share 20% or --max-wrong 5%")
    if out.suffix.lower() != ".svg":
        raise InputError("--out must end in .svg")
    aim = _share(share or max_wrong or "", "--share" if share else "--max-wrong")
    error, setup = 1 - _share(confidence, "--confidence"), setup_of(config)
    target = Target.of(on, _policy(setup, policy, rule), rule, setup.registry, below=below)
    with opened(setup.config) as store:
        where = replace(during(since, until), team=team)
        traffic, sources, notes = _gather(store, setup, where, model, target)
    for line in notes:
        note(printable(line))
    if max_wrong and not sources:
        raise InputError(
            "--max-wrong needs labels from a person or a grader, and these records have none; "
            "see docs/learning.md"
        )
    at = partial(target.point, traffic, error=error)
    best = traffic.for_share(aim) if share else traffic.for_error(aim, error)
    threshold = None if best is None else target.turned(best)
    side = "under this score" if target.below else "from this score up"
    write_whole(out, picture([at(n / 100) for n in range(101)], threshold, target.name, side))
    found = None if threshold is None else at(threshold)
    if as_json:
        counts = {"requests": traffic.requests, "scored": len(traffic.risks), "labels": sources}
        typer.echo(json.dumps((asdict(found) if found else {"threshold": None}) | counts))
    else:
        given = ", ".join(f"{count:,} by {source}" for source, count in sources.items()) or "none"
        typer.echo(
            f"{traffic.requests:,} {target.counted}; {len(traffic.risks):,} can be flagged. "
            f"Labels: {given}.\n"
        )
        columns = ["threshold", "flagged", "", "labels passed", "wrong", "at most"]
        rows = (_cells(at(n / 10)) for n in range(1, 11))
        print_table(columns[: 6 if sources else 3], (row[: 6 if sources else 3] for row in rows))
        typer.echo(f"\n{_proposal(found, target, aim if max_wrong else None, error)}")
    if sources and len(traffic.withheld):
        note(
            f"The guard withheld or replaced {len(traffic.withheld):,} answers that have no label. "
            "The bounds allow for all of those being wrong."
        )
    note(f"Drew {out}.")
    raise typer.Exit(0 if found else 1)


def _gather(
    store: AuditStore, setup: Setup, where: Filter, model: str | None, target: Target
) -> tuple[Traffic, Counter[str], list[str]]:
    """Questions that were only observed are looked up now."""
    names, retriever, lost = setup.config.retrievers, target.retriever or DEFAULT_RETRIEVER, 0
    if target.name != "retrieval" or retriever_name(retriever, names) not in names:
        return gather(store, guard_for(setup, None), where, model, target)

    class LookingUp(Target):
        def value(self, entry: Entry, signals: Signals, guard: Guard) -> float | None:
            nonlocal lost
            found = super().value(entry, signals, guard)
            if found is None and entry["mode"] == "shadow":
                found = loop.run(retrieval_today(entry, guard, retriever))
                lost += found is None and entry["skipped"] != "no_question"
            return found

    looking_up = LookingUp(*(getattr(target, each.name) for each in fields(target)))
    with asyncio.Runner() as loop:
        guard = Guard(setup, serves=False)
        try:
            return gather(store, guard, where, model, looking_up)
        finally:
            loop.run(guard.aclose())
            if lost:
                note(f"Left out {lost:,} records whose text was not kept whole; see audit.text.")


def _share(text: str, flag: str) -> float:
    try:
        value = float(text.strip().removesuffix("%").replace(",", ".")) / (
            100 if "%" in text else 1
        )
    except ValueError:
        value = -1
    if not 0 < value < 1:
        raise InputError(f"{flag}: expected a share between 0 and 1, such as 20% or 0.2")
    return value


def _policy(setup: Setup, reference: str | None, rule: str | None) -> Policy | None:
    if bool(reference) != bool(rule):
        raise InputError("a policy and --rule go together")
    policy = policy_for(setup, reference) if reference else None
    if policy and rule not in (names := [each.name for each in policy.rules]):
        raise InputError(f"the policy has no rule named '{rule}'; {nearest(rule or '', names)}")
    return policy


def _cells(point: Point) -> list[str]:
    rates = ("-" if rate is None else f"{rate:.1%}" for rate in (point.wrong, point.bound))
    bar = "#" * round(30 * point.flagged)
    return [f"{point.threshold:g}", f"{point.flagged:.1%}", bar, f"{point.passed_labels:,}", *rates]


def _proposal(found: Point | None, target: Target, most: float | None, error: float) -> str:
    if found is None:
        least = math.ceil(math.log(error / len(STARTS)) / math.log1p(-(most or 0.5)))
        return (
            f"No threshold can be shown to keep wrong answers to {most:.1%}. Even with none wrong, "
            f"that takes {least:,} labels that pass it. Gather more, or allow more."
        )
    threshold = min(max(found.threshold, STEP), 1)
    if target.is_of_answers:
        lines, passed = [f"threshold: {threshold:g}"], "the answers that pass the check are wrong"
    else:
        bound = f"{'below' if target.below else 'at_least'}: {threshold:g}"
        lines = [f"when: {{{target.name}: {{{bound}}}}}"]
        passed = "the scored requests that pass get a wrong answer"
    lines.append(f"That flags {found.flagged:.1%} of the {target.counted}.")
    if most:
        lines.append(
            f"With {1 - error:.1%} confidence, at most {most:.1%} of {passed} "
            f"({found.wrong:.1%} of {found.passed_labels:,} labels).\n"
            "That holds if the labels are right, and a random sample of the traffic to come."
        )
    return "\n".join(lines)
