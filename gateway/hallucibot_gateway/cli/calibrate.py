"""`hallucibot calibrate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, need_config, note
from hallucibot_gateway.cli.records import Exact, Since, Until, during, opened, setup_of
from hallucibot_guard.audit.store import Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.bundle import load_bundle
from hallucibot_guard.risk.calibration import exact_name
from hallucibot_guard.tools.text import printable
from hallucibot_training import calibrate as fitting
from hallucibot_training.learning import from_audit as learning

DEFAULT_OUT = Path("runs/calibrated")


def calibrate(
    data: Annotated[
        Path | None,
        typer.Option(help="A folder with outcomes/, such as a simulation's, or a file."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The LLM's name, as requests give it.")] = None,
    out: Annotated[Path, typer.Option(help="With --data: the new bundle.")] = DEFAULT_OUT,
    bundle: Annotated[Path | None, typer.Option(help="With --data: the one to start from.")] = None,
    from_audit: Annotated[
        bool, typer.Option("--from-audit", help="Refit each team's score on its own labels.")
    ] = False,
    config: ConfigOption = None,
    team: Exact = None,
    since: Since = None,
    until: Until = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Compare, but write nothing.")] = False,
) -> None:
    """Fit the score to one LLM from its outcomes, or to your teams from the audit log."""
    if from_audit:
        if data or bundle or out != DEFAULT_OUT:
            raise InputError("--from-audit takes its labels, bundle and file from the config")
        where = replace(during(since, until), team=team)
        _from_audit(setup_of(need_config(config)), where, model, dry_run=dry_run)
        return
    if data is None or model is None or team or since or until or dry_run:
        raise InputError("give --data and --model, or else --from-audit with its filters")
    result = fitting.calibrate(data, model, out, bundle)
    typer.echo(f"{printable(result.name)}, on {result.profile.questions:,} questions:")
    _compare(result.before, result.after)
    if result.after["Brier score"] >= result.before["Brier score"]:
        note("The fit is no better than the score that this model already had.")
    note(printable(f"Wrote {out}. To use it, set scorer.bundle in the config."))


def _from_audit(setup: Setup, where: Filter, model: str | None, *, dry_run: bool) -> None:
    bundle, better, tried = load_bundle(setup.config.scorer.bundle), [], 0
    with opened(setup.config) as store:
        for group in learning.groups(store, setup, bundle, where):
            if (
                model
                and exact_name(setup.team_named(group.team).scored_as(model)[1]) != group.model
            ):
                continue
            sources = ", ".join(f"{count:,} by {name}" for name, count in group.sources.items())
            counts = f"{len(group.rows):,} labels ({sources}), {sum(group.wrong):,} wrong"
            typer.echo(printable(f"{group.team} on {group.model or 'no model'}: {counts}"))
            if group.of_another_bundle:
                typer.echo(f"{group.of_another_bundle:,} more were scored by another bundle.")
            if group.shortfall:
                typer.echo(f"Left as it is: {group.shortfall}.\n")
                continue
            result, fit = learning.fitted(group, store, setup, bundle)
            _compare(result.old, result.new)
            typer.echo(
                "The new fit is better.\n"
                if result.is_better
                else "Left as it is: not clearly better.\n"
            )
            better += [fit] * result.is_better
            tried += 1
    if not tried:
        raise InputError(
            "no team and model has enough labels on scored requests; see docs/learning.md"
        )
    if better and not dry_run:
        learning.save(setup, better)
        note(printable(f"Wrote {setup.config.calibration}. A running gateway reloads it."))
        note("Risks will move: see what that does with `hallucibot policy replay` and `tune`.")
    else:
        note("Nothing was written.")


def _compare(before: dict[str, float], after: dict[str, float]) -> None:
    typer.echo(f"{'':<18} {'before':>7} {'after':>7}  (cross-validated)")
    for name, value in before.items():
        typer.echo(f"{name:<18} {value:>7.3f} {after[name]:>7.3f}")
