"""`hallucibot policy replay`."""

import asyncio
import json
from collections import Counter, deque
from contextlib import aclosing, closing
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import typer

from hallucibot_gateway.cli.common import ConfigOption, JsonOption, note, print_table
from hallucibot_gateway.cli.records import Exact, Since, Until, during, opened, policy_for, setup_of
from hallucibot_guard.audit.record import UNKNOWN
from hallucibot_guard.config.setup import check_policy
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.guard import Guard
from hallucibot_guard.offline.replay import Replay, Replayed
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.serving.rates import HostWindow
from hallucibot_guard.tools.text import printable, shorten


@dataclass(slots=True)
class _Tally:
    total: int = 0
    other_rule: int = 0
    changes: Counter[tuple[str, ...]] = field(default_factory=Counter)
    lacking: Counter[tuple[str, str]] = field(default_factory=Counter)
    looked_up: Counter[str] = field(default_factory=Counter)
    rechecked: Counter[bool | None] = field(default_factory=Counter)
    assumed: Counter[str] = field(default_factory=Counter)

    def is_change(self, each: Replayed) -> bool:
        self.total += 1
        self.rechecked[each.is_rechecked] += 1
        if each.lacks:
            self.lacking[each.lacks, each.after[1]] += 1
        elif each.before[0] == UNKNOWN:
            self.looked_up[each.after[0]] += 1
        elif len(set(outcomes := each.outcomes)) > 1:
            was, would = outcomes
            self.changes[each.entry["team"] or "-", was, each.before[1], would, each.after[1]] += 1
            return True
        else:
            self.other_rule += each.before != each.after
        return False

    def summary(self) -> list[str]:
        lines = [f"{self.changes.total():,} of {self.total:,} decisions would change."]
        if self.other_rule:
            lines.append(f"{self.other_rule:,} more keep their action, under another rule.")
        if (ran := self.rechecked[True]) + (unrun := self.rechecked[False]):
            lines.append(f"The checks ran on {ran:,} kept answers, and could not on {unrun:,}.")
        for (what, rule), count in self.lacking.most_common():
            needs = f"{what} that the rule '{rule}' needs"
            lines.append(f"{count:,} records lack {needs}, and cannot be judged.")
        if self.looked_up:
            found = ", ".join(f"{count:,} {name}" for name, count in self.looked_up.most_common())
            lines.append(f"Shadow decisions that a lookup had left open would be: {found}.")
        for how, count in self.assumed.items():
            lines.append(f"{count:,} records were {how}, and keep the score that they got then.")
        return lines


def replay(
    policy: Annotated[str, typer.Argument(help="The proposed policy: a file or a starter.")],
    config: ConfigOption = None,
    team: Exact = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=0, help="How many changed records to list.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """Run the audit log through a policy, and list the decisions that would change."""
    proposed = policy_for(setup := setup_of(config), policy)
    where, tally = replace(during(since, until), team=team), _Tally()
    listed = deque[dict[str, Any]](maxlen=None if as_json else limit)

    async def run() -> None:
        async with aclosing(guard_for(setup, proposed)) as guard:
            with opened(setup.config) as store, closing(HostWindow()) as budgets:
                replaying = Replay(proposed, guard, store, budgets.spend)
                for entry in store.search(where):
                    if entry["decided"] is None:
                        continue
                    if how := replaying.assumption(entry):
                        tally.assumed[how] += 1
                    if tally.is_change(each := await replaying.judged(entry)):
                        listed.appendleft(_as_json(each) if as_json else _as_example(each))

    asyncio.run(run())
    for change in listed if as_json else ():
        typer.echo(json.dumps(change))
    for line in tally.summary():
        (note if as_json else typer.echo)(printable(line))
    if tally.changes and not as_json:
        typer.echo()
        rows = ([*key, f"{count:,}"] for key, count in sorted(tally.changes.items()))
        print_table(["team", "was", "by rule", "would be", "by rule", "records"], rows)
    if listed and not as_json:
        typer.echo(f"\nThe newest {len(listed)}; --json lists all:")
        print_table(list(listed[0]), (list(each.values()) for each in listed), flexible=1)


def _as_json(each: Replayed) -> dict[str, Any]:
    names = ("decided", "rule", "would", "by_rule", "reacted", "would_react")
    found = zip(names, (*each.before, *each.after, *each.reactions), strict=True)
    return {name: each.entry[name] for name in ("id", "time", "team")} | dict(found)


def _as_example(each: Replayed) -> dict[str, Any]:
    return {
        **{name: each.entry[name] for name in ("id", "team")},
        "change": " -> ".join(each.outcomes),
        "rule": each.after[1],
        "question": shorten(each.entry["question"] or "-", 80),
    }


def guard_for(setup: Setup, policy: Policy | None, *, looks_up: bool = False) -> Guard:
    """With no checker, and with retrievers only if the caller or a condition looks anything up."""
    if not (looks_up or (policy and policy.looks_up)):
        setup = replace(setup, config=setup.config.model_copy(update={"retrievers": {}}))
    elif policy and setup.config.retrievers:
        check_policy(policy, setup.config)
    guard = Guard(setup, serves=False)
    if policy:
        policy.load_features(guard.scorer)
    return guard
