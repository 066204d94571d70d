"""`hallucibot policy tune`."""

import json
import math
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, note, print_table
from hallucibot_gateway.cli.records import Exact, Since, Until, during, opened, policy_for, setup_of
from hallucibot_gateway.cli.replay import guard_for
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.labels import labelled, was_withheld
from hallucibot_guard.audit.store import Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.offline.evidence import assuming
from hallucibot_guard.offline.replay import Replay, signals_today
from hallucibot_guard.policy.decide import obstacles
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.tools.schema import nearest
from hallucibot_training.files import write_whole
from hallucibot_training.learning.thresholds import STARTS, Point, Traffic, picture


def tune(
    policy: Annotated[str | None, typer.Argument(help="With --rule: a file or a starter.")] = None,
    config: ConfigOption = None,
    share: Annotated[
        str | None, typer.Option("--share", "--escalate", help="Flag this much traffic: 20%.")
    ] = None,
    max_wrong: Annotated[
        str | None, typer.Option(help="At most this many wrong among those passed: 5%.")
    ] = None,
    confidence: Annotated[str, typer.Option(help="Of --max-wrong's guarantee.")] = "95%",
    rule: Annotated[str | None, typer.Option(help="Count only what reaches this rule.")] = None,
    team: Exact = None,
    model: Exact = None,
    since: Since = None,
    until: Until = None,
    out: Annotated[Path, typer.Option(help="Where the SVG picture goes.")] = Path("tune.svg"),
    as_json: JsonOption = False,
) -> None:
    """Propose a threshold on risk for a target, from the audit log, and draw the trade-off."""
    if (share is None) == (max_wrong is None):
        raise InputError("give one target: --share 20% or --max-wrong 5%")
    if out.suffix.lower() != ".svg":
        raise InputError("--out must end in .svg")
    target = _share(share or max_wrong or "", "--share" if share else "--max-wrong")
    error, setup = 1 - _share(confidence, "--confidence"), setup_of(config)
    chosen = _policy(setup, policy, rule)
    where = replace(during(since, until), team=team)
    traffic, sources = _read(setup, where, model, chosen, rule)
    if max_wrong and not sources:
        raise InputError(
            "--max-wrong needs labels from a person or a grader, and these records have none; "
            "see docs/learning.md"
        )
    threshold = traffic.for_share(target) if share else traffic.for_error(target, error)
    write_whole(out, picture([traffic.at(n / 100, error) for n in range(101)], threshold))
    found = None if threshold is None else traffic.at(threshold, error)
    if as_json:
        counts = {"requests": traffic.requests, "scored": len(traffic.risks), "labels": sources}
        typer.echo(json.dumps((asdict(found) if found else {"threshold": None}) | counts))
    else:
        given = ", ".join(f"{count:,} by {source}" for source, count in sources.items()) or "none"
        typer.echo(
            f"{traffic.requests:,} requests; {len(traffic.risks):,} can be flagged. "
            f"Labels: {given}.\n"
        )
        columns = ["threshold", "flagged", "", "labels passed", "wrong", "at most"]
        rows = (_cells(traffic.at(n / 10, error)) for n in range(1, 11))
        print_table(columns[: 6 if sources else 3], (row[: 6 if sources else 3] for row in rows))
        typer.echo(f"\n{_proposal(found, target if max_wrong else None, error)}")
    if sources and len(traffic.withheld):
        note(
            f"Checks withheld or replaced {len(traffic.withheld):,} answers that have no label. "
            "The bounds allow for all of those being wrong."
        )
    note(f"Drew {out}.")
    raise typer.Exit(0 if found else 1)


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


def _may_reach(
    replay: Replay, entry: Entry, signals: Signals, name: str | None
) -> tuple[bool, bool]:
    """Whether the request reaches the rule, and whether its record is enough to be sure."""
    (holding, doubtful), policy = replay.evidence(entry), replay.outline.policy
    cases = [holding, *([*holding, words.key] for words in doubtful)]
    found = [_reaches(assuming(signals, keys), policy, name) for keys in cases]
    return found[0], len(set(found)) == 1


def _reaches(signals: Signals, policy: Policy, name: str | None) -> bool:
    for rule in policy.rules:
        failed = obstacles(rule, signals).keys()
        if rule.name == name or not failed:
            return rule.name == name and failed <= {"risk"}
    return False


def _read(
    setup: Setup, where: Filter, model: str | None, policy: Policy | None, rule: str | None
) -> tuple[Traffic, Counter[str]]:
    guard, requests, risks, withheld = guard_for(setup, None), 0, list[float](), list[float]()
    pairs, sources = list[tuple[float, bool]](), Counter[str]()
    bundle, left_out, in_doubt = None, 0, 0
    with opened(setup.config) as store:
        replay = Replay(policy, guard, store) if policy else None
        marks = {
            label.entry["id"]: (label.wrong, label.source)
            for label in labelled(store, where)
            # A stronger model's answer does not say how the request would have fared if passed.
            if label.model == (label.entry["model"] or "")
        }
        for entry in store.search(where, newest_first=True):
            if entry["decided"] is None or model not in (None, entry["model"]):
                continue
            bundle = bundle or entry["bundle_id"]
            if entry["bundle_id"] not in (None, bundle):
                left_out += 1
                continue
            requests += 1
            signals = signals_today(entry, guard, policy)
            if signals.risk is None:
                continue
            reaches, is_sure = _may_reach(replay, entry, signals, rule) if replay else (True, True)
            in_doubt += not is_sure
            if not reaches:
                continue
            risks.append(signals.risk)
            if mark := marks.get(entry["id"]):
                pairs.append((signals.risk, mark[0]))
                sources[mark[1]] += 1
            elif was_withheld(entry):
                withheld.append(signals.risk)
    if left_out:
        note(f"Left out {left_out:,} records that an earlier bundle scored.")
    if in_doubt:
        note(
            f"{in_doubt:,} records lack the text to show whether they reach the rule. "
            "A question_matches that cannot be judged is taken not to hold."
        )
    if not risks:
        raise InputError("no scored record matches, so there is nothing to tune on")
    scores, wrong = np.array(pairs, float).reshape(-1, 2).T
    return Traffic(np.array(risks), requests, scores, wrong, np.array(withheld)), sources


def _cells(point: Point) -> list[str]:
    rates = ("-" if rate is None else f"{rate:.1%}" for rate in (point.wrong, point.bound))
    bar = "#" * round(30 * point.flagged)
    return [f"{point.threshold:g}", f"{point.flagged:.1%}", bar, f"{point.passed_labels:,}", *rates]


def _proposal(found: Point | None, most: float | None, error: float) -> str:
    if found is None:
        least = math.ceil(math.log(error / len(STARTS)) / math.log1p(-(most or 0.5)))
        return (
            f"No threshold can be shown to keep wrong answers to {most:.1%}. Even with none wrong, "
            f"that takes {least:,} labels under the threshold. Gather more, or allow more."
        )
    lines = [f"when: {{risk: {{at_least: {min(found.threshold, 1):g}}}}}"]
    lines.append(f"That flags {found.flagged:.1%} of the requests.")
    if most:
        lines.append(
            f"With {1 - error:.1%} confidence, at most {most:.1%} of the scored requests "
            f"that pass get a wrong answer ({found.wrong:.1%} of {found.passed_labels:,} labels).\n"
            "That holds if the labels are right, and a random sample of the traffic to come."
        )
    return "\n".join(lines)
