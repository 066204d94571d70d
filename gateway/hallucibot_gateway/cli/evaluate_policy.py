"""`hallucibot evaluate --policy`."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from hallucibot_gateway.cli.common import find_config, note, progress_bar
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import check_policy, load_setup, setup_for_upstream
from hallucibot_guard.config.teams import Setup, Team
from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.load import load_policy
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import printable
from hallucibot_training.files import write_whole
from hallucibot_training.proof.recorded import Replay, load_recorded
from hallucibot_training.proof.report import summary
from hallucibot_training.proof.run import LiveRun, run_live
from hallucibot_training.proof.tables import as_markdown
from hallucibot_training.proof.trial import Trial, acting_rules
from hallucibot_training.simulate.item import Item
from hallucibot_training.splits import stable_hash

_RECORDED_NOTE = (
    "Records hold no tokens or times: extra tokens are an estimate for the passages, and latency "
    "is the guard's own. The recorded passage stands in for the retriever."
)


def setup_for(
    reference: str, config: Path | None, base_url: str | None, name: str | None, *, live: bool
) -> tuple[Setup, Team]:
    """A setup whose one team enforces the policy, whatever its mode."""
    if config and base_url:
        raise InputError("give --config or --base-url, not both: a config names its upstreams")
    path = None if base_url else find_config(config)
    setup = load_setup(path, need_keys=live) if path else setup_for_upstream(base_url or OPENAI_URL)
    if name is None and len(setup.teams) == 1:
        (name,) = setup.teams
    if name is None or name not in setup.teams:
        raise InputError(f"name a team with --team; {nearest(name or '', setup.teams)}")
    policy = load_policy(reference, registry=setup.registry)
    if not acting_rules(policy):
        raise InputError(f"the policy '{policy.name}' has no rule that acts, so it changes nothing")
    policy = replace(policy, settings=policy.settings.model_copy(update={"mode": "enforce"}))
    team = replace(setup.teams[name], policy=policy)
    if live:
        check_policy(policy, setup.config, team)
    return replace(setup, teams={name: team}), team


def on_records(
    team: Team,
    scorer: OnnxScorer,
    model: str,
    data: Path,
    split: str,
    most: int | None,
    out: Path,
) -> None:
    team.policy.load_features(scorer, team.scored_as)
    replay = Replay(Guard(scorer=scorer), team, model)
    rows = load_recorded(data, [split])
    rows.sort(key=lambda row: stable_hash("rows", row.dataset, row.question.text))
    trials = replay.trials(rows)[:most]
    _report(trials, team, model, f"recorded ({split} split)", [_RECORDED_NOTE], out)


def on_upstream(guard: Guard, team: Team, items: Sequence[Item], run: LiveRun) -> None:
    with progress_bar() as bar:
        task = bar.add_task("Evaluating", total=len(items))
        trials, cause = asyncio.run(run_live(guard, team, items, run, lambda: bar.advance(task)))
    left_out = f"{len(items) - len(trials):,} of {len(items):,} questions are left out"
    _report(trials, team, run.request["model"], "live", [f"{left_out}."] if cause else [], run.out)
    if cause:
        raise HallucibotError(f"{left_out}; run again to retry: {cause}")


def _report(
    trials: Sequence[Trial], team: Team, model: str, source: str, notes: list[str], out: Path
) -> None:
    policy = team.policy
    found: dict[str, Any] = {"policy": policy.name, "policy_hash": policy.hash, "model": model}
    found |= {"source": source, **summary(trials), "notes": notes}
    text = as_markdown(found)
    write_whole(out / "policy.json", f"{json.dumps(found, indent=2)}\n")
    write_whole(out / "policy.md", text)
    typer.echo(text, nl=False)
    note(printable(f"Wrote {out / 'policy.md'} and policy.json."))
