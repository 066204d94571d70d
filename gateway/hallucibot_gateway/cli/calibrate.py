"""`hallucibot calibrate`."""

import asyncio
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, need_config, note, print_table
from hallucibot_gateway.cli.records import Exact, Since, Until, config_of, during, opened, setup_of
from hallucibot_gateway.cli.replay import guard_for
from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.risk.bundle import load_bundle
from hallucibot_guard.risk.calibration import Fit, exact_name
from hallucibot_guard.tools.text import printable
from hallucibot_training import calibrate as fitting
from hallucibot_training.learning import applying
from hallucibot_training.learning import from_audit as learning

MOST_UNASKED = 0.05
"""The share of a team's decisions that may change with nobody to ask."""
DEFAULT_OUT = Path("runs/calibrated")


def calibrate(
    data: Annotated[
        Path | None,
        typer.Option(help="A folder with outcomes/, such as a simulation's, or a file."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The LLM's name, as requests give it.")] = None,
    out: Annotated[Path, typer.Option(help="With --data: the new bundle.")] = DEFAULT_OUT,
    bundle: Annotated[
        Path | None, typer.Option(help="With --data: the bundle to start from.")
    ] = None,
    from_audit: Annotated[
        bool, typer.Option("--from-audit", help="Refit each team's risks on its own labels.")
    ] = False,
    config: ConfigOption = None,
    team: Exact = None,
    since: Since = None,
    until: Until = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Compare, but write nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Apply it, whatever it changes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last --from-audit.")] = False,
) -> None:
    """Fit the score to one LLM from its outcomes, or to your teams from the audit log."""
    if undo:
        if data or model or team or since or until or dry_run:
            raise InputError("--undo restores the whole calibration file, and takes only --config")
        applying.undo(path := config_of(need_config(config)).calibration)
        note(printable(f"{path} is as it was before. A second --undo brings the new one back."))
        return
    if from_audit:
        if data or bundle or out != DEFAULT_OUT:
            raise InputError("--from-audit takes its labels, bundle and file from the config")
        where = replace(during(since, until), team=team)
        _from_audit(setup_of(need_config(config)), where, model, dry_run=dry_run, yes=yes)
        return
    if data is None or model is None or team or since or until or dry_run:
        raise InputError("give --data and --model, or else --from-audit with its filters")
    result = fitting.calibrate(data, model, out, bundle)
    typer.echo(f"{printable(result.name)}, on {result.profile.questions:,} questions:")
    _compare(result.before, result.after)
    if result.after["Brier score"] >= result.before["Brier score"]:
        note("The fit is no better than the score that this model already had.")
    note(printable(f"Wrote {out}. To use it, set scorer.bundle in the config."))


def _from_audit(
    setup: Setup, where: Filter, model: str | None, *, dry_run: bool, yes: bool
) -> None:
    with opened(setup.config) as store:
        if (fits := _better_fits(store, setup, where, model)) == setup.fits:
            note("Nothing was written.")
            return
        changes = asyncio.run(applying.changes(store, guard_for(setup, None), fits))
    moved = max(_show_changes(team, counts) for team, counts in changes.items())
    if dry_run:
        note("Nothing was written.")
        return
    if moved and not yes and sys.stdin.isatty():
        typer.confirm("Apply it?", abort=True, err=True)
    elif moved > MOST_UNASKED and not yes:
        raise HallucibotError(
            f"nothing was written, since {moved:.0%} of a team's decisions would change. "
            "To apply it all the same, add --yes"
        )
    applying.save(setup.config.calibration, fits)
    note(printable(f"Wrote {setup.config.calibration}. A running gateway reloads it."))
    note("Choose thresholds again with `policy tune`, or go back with `calibrate --undo`.")


def _better_fits(
    store: AuditStore, setup: Setup, where: Filter, model: str | None
) -> tuple[Fit, ...]:
    bundle, fits, tried = load_bundle(setup.config.scorer.bundle), setup.fits, 0
    for group in learning.groups(store, setup, bundle, where):
        if model and exact_name(setup.team_named(group.team).scored_as(model)[1]) != group.model:
            continue
        sources = ", ".join(f"{count:,} by {name}" for name, count in group.sources.items())
        counts = f"{len(group.rows):,} labels ({sources or 'none'}), {sum(group.wrong):,} wrong"
        score = f"answer_risk by {group.check}" if group.check else "risk"
        typer.echo(printable(f"{group.team} on {group.model or 'no model'}, {score}: {counts}"))
        for why, count in group.left_out.items():
            typer.echo(f"{count:,} more {why}, and are left out.")
        if group.shortfall:
            typer.echo(f"Left as it is: {group.shortfall}.\n")
            continue
        result, fit = learning.fitted(group, fits, store, setup, bundle)
        _compare(result.old, result.new)
        if result.is_better:
            fits = (*(f for f in fits if (f.team, f.model) != (fit.team, fit.model)), fit)
        said = "The new fit is better" if result.is_better else "Left as it is: not clearly better"
        typer.echo(f"{said}.\n")
        tried += 1
    if not tried:
        raise InputError(
            "no team and model has enough labels on scored requests; see docs/learning.md"
        )
    return fits


def _show_changes(team: str, counts: Counter[tuple[str, str]]) -> float:
    """Returns the share of the decisions that change, or may."""
    rows = [[*pair, f"{count:,}"] for pair, count in counts.most_common() if pair[0] != pair[1]]
    moved = sum(count for (was, would), count in counts.items() if was != would)
    typer.echo(
        printable(f"{team}: {moved:,} of its last {counts.total():,} decisions would change.")
    )
    if rows:
        print_table(["now", "would be", "records"], rows)
    return moved / (counts.total() or 1)


def _compare(before: dict[str, float], after: dict[str, float]) -> None:
    typer.echo(f"{'':<18} {'before':>7} {'after':>7}  (cross-validated)")
    for name, value in before.items():
        typer.echo(f"{name:<18} {value:>7.3f} {after[name]:>7.3f}")
