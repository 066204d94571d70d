"""`hallucibot evaluate`."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hallucibot_gateway.cli.common import ConfigOption, find_config, note, progress
from hallucibot_gateway.cli.simulate import KEY_HELP, note_claims, parse_extra_body
from hallucibot_gateway.cli.train import MaxRowsOption, TaskOption
from hallucibot_gateway.cli.verify import load_checker
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import check_policy, load_setup, setup_for_upstream
from hallucibot_guard.config.teams import Setup, Team
from hallucibot_guard.errors import HallucibotError, InputError, importing_for
from hallucibot_guard.guard import Guard
from hallucibot_guard.policy.load import load_policy
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import printable, shorten
from hallucibot_training.checker.rows import (
    Labelled,
    measure,
    read_datasets,
    rows_to_measure,
    training_part,
)
from hallucibot_training.files import write_whole
from hallucibot_training.proof.live import LiveRun, run_live
from hallucibot_training.proof.recorded import Replay, load_recorded
from hallucibot_training.proof.report import Trial, acting_rules, as_markdown, summary
from hallucibot_training.simulate.datasets import load_dataset
from hallucibot_training.simulate.item import Item, load_own
from hallucibot_training.simulate.journal import Journal
from hallucibot_training.simulate.keys import paired_url
from hallucibot_training.simulate.run import Shard, select
from hallucibot_training.splits import stable_hash

_RECORDED_NOTE = (
    "Records hold no tokens or times: extra tokens are an estimate for the passages, and latency "
    "is the guard's own. The recorded passage stands in for the retriever."
)
_WEIGHED_NOTE = (
    "Each question counts by its first answer, and is left out if that has no log-probabilities. "
    "Records hold no judge, so `auto` goes by confidence alone, and questions with sources are "
    "left out of it. The tokens of second answers are not counted."
)


def _live(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="A policy, live", **more)


def evaluate(
    data: Annotated[
        Path | None, typer.Option(help="A folder with outcomes/, or one such file.")
    ] = None,
    bundle: Annotated[
        list[Path] | None,
        typer.Option(help="A bundle to measure, or `bundled`. Repeat it to compare."),
    ] = None,
    out: Annotated[Path, typer.Option(help="Where the reports go.")] = Path("runs/evaluation"),
    split: Annotated[Literal["val", "test"], typer.Option(help="The split to measure.")] = "test",
    unseen: Annotated[
        list[str] | None, typer.Option(help="Measure all of a dataset that training left out.")
    ] = None,
    max_rows: MaxRowsOption = None,
    policy: Annotated[
        str | None, typer.Option(help="A policy file or a starter to measure.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="With --policy: the model that clients ask for.")
    ] = None,
    task: TaskOption = "risk",
    checker: Annotated[
        str | None, typer.Option(help="With --task consistency: the checker to measure.")
    ] = None,
    config: ConfigOption = None,
    team: Annotated[
        str | None, typer.Option(help="The team whose upstreams and aliases apply.")
    ] = None,
    files: Annotated[
        list[Path] | None, _live("CSV or JSON Lines with `question` and `answer`.", "--input")
    ] = None,
    datasets: Annotated[
        list[str] | None,
        _live("A dataset as for `simulate`. For a checker, one of those in --data.", "--dataset"),
    ] = None,
    base_url: Annotated[str | None, _live("The endpoint, in place of a config.")] = None,
    api_key_env: Annotated[str | None, _live(KEY_HELP)] = None,
    limit: Annotated[
        int | None, _live("How many questions to take of each dataset.", min=1)
    ] = None,
    max_tokens: Annotated[int, _live("The most tokens in an answer.", min=1)] = 200,
    extra_body: Annotated[str, _live("JSON to add to requests; null removes a field.")] = "{}",
    judge: Annotated[str | None, _live("A model that grades. Default: matching.")] = None,
    budget: Annotated[
        int | None, _live("The most tokens to spend, earlier runs included.", min=1)
    ] = None,
    concurrency: Annotated[int, _live("How many questions are asked at once.", min=1, max=64)] = 4,
) -> None:
    """Measure risk models, a checker, or what a policy does to real answers."""
    if task == "consistency":
        if data is None or policy or bundle:
            raise InputError("--task consistency needs --data, and takes no --policy or --bundle")
        evaluate_checker(data, checker, datasets or (), split, max_rows, out)
        return
    live = bool(files or datasets)
    if policy is None:
        if data is None or live or model:
            raise InputError("give --data to measure a risk model, or --policy with --model")
        _evaluate_bundles(data, bundle, out, split, unseen, max_rows)
        return
    if not model or live == bool(data):
        raise InputError("--policy needs --model, and either --data, or --input or --dataset")
    if unseen or len(bundle or ()) > 1:
        raise InputError("--policy takes one --bundle, and no --unseen")
    setup, member = setup_for(policy, config, base_url, team, live=live)
    folder = bundle[0] if bundle else setup.config.scorer.bundle
    scorer = OnnxScorer(None if str(folder) == "bundled" else folder)
    if data:
        on_records(member, scorer, model, data, split, max_rows or limit, out)
        return
    loaded = [*map(load_own, files or ()), *map(load_dataset, datasets or ())]
    items = select((item for source in loaded for item in source), limit or max_rows, Shard())
    sampling = {"temperature": 0, **parse_extra_body(extra_body)}
    request = {name: value for name, value in sampling.items() if value is not None}
    request |= {"model": model, "max_tokens": max_tokens}
    run = LiveRun(request, out, api_key_env, judge, budget, concurrency)
    on_upstream(Guard(setup, scorer), member, items, run)


def _evaluate_bundles(
    data: Path,
    bundle: list[Path] | None,
    out: Path,
    split: str,
    unseen: list[str] | None,
    max_rows: int | None,
) -> None:
    with importing_for("Evaluation", "train"):
        from hallucibot_training.evaluate import page, report
    bundles = {str(p): None if str(p) == "bundled" else p for p in bundle or [Path("bundled")]}
    found = report.evaluate(bundles, data, split=split, unseen=unseen or (), max_rows=max_rows)
    write_whole(out / "evaluation.json", f"{json.dumps(found, indent=2)}\n")
    write_whole(out / "evaluation.html", page.as_html(found))

    columns = {"auroc_pooled": "AUROC", "auroc_within": "within", "brier": "Brier"}
    typer.echo(
        f"{found['questions']:,} questions".ljust(32) + "".join(f"{c:>8}" for c in columns.values())
    )
    for model in found["models"]:
        cells = ("-" if model[name] is None else f"{model[name]:.3f}" for name in columns)
        typer.echo(shorten(model["name"], 31).ljust(32) + "".join(f"{cell:>8}" for cell in cells))
    note(printable(f"Wrote {out / 'evaluation.html'} and evaluation.json."))


def setup_for(
    reference: str, config: Path | None, base_url: str | None, name: str | None, *, live: bool
) -> tuple[Setup, Team]:
    """A setup whose one team enforces the policy, whatever its mode."""
    if config and base_url:
        raise InputError("give --config or --base-url, not both: a config names its upstreams")
    path = None if base_url else find_config(config)
    url = base_url or (live and paired_url()) or OPENAI_URL
    setup = load_setup(path, need_keys=live) if path else setup_for_upstream(url)
    if name is None and len(setup.teams) == 1:
        (name,) = setup.teams
    if name is None or name not in setup.teams:
        raise InputError(f"name a team with --team; {nearest(name or '', setup.teams)}")
    policy = load_policy(reference, registry=setup.registry)
    if not acting_rules(policy):
        raise InputError(f"the policy '{policy.name}' has no rule that acts, so it changes nothing")
    policy = replace(policy, settings=policy.settings.model_copy(update={"mode": "enforce"}))
    team = replace(setup.teams[name], policy=policy, baseline=None, candidate=None)
    if live:
        check_policy(policy, setup.config, team)
    return replace(setup, teams={name: team}), team


def on_records(
    team: Team, scorer: OnnxScorer, model: str, data: Path, split: str, most: int | None, out: Path
) -> None:
    team.policy.load_features(scorer, team.scored_as)
    replay = Replay(Guard(scorer=scorer), team, model)
    rows = load_recorded(data, [split])
    rows.sort(key=lambda row: stable_hash("rows", row.dataset, row.question.text))
    trials = replay.trials(rows)[:most]
    notes = [_RECORDED_NOTE, *[_WEIGHED_NOTE] * replay.weighs]
    _report(trials, team, model, f"recorded ({split} split)", notes, out)


def on_upstream(guard: Guard, team: Team, items: Sequence[Item], run: LiveRun) -> None:
    journal = Journal(run.out)
    with progress("Evaluating", len(items)) as advance:
        trials, cause = asyncio.run(run_live(guard, team, items, run, journal, advance))
    note_claims(journal)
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
    weighing = {rule.name for rule in policy.rules if any(c.feature.weighs for c in rule.check)}
    due = [trial.checked for trial in trials if trial.checked and trial.rule in weighing]
    if missed := sum(each.answer_risk is None for each in due):
        notes.append(f"{missed:,} of {len(due):,} checked answers could not be weighed.")
    text = as_markdown(found)
    write_whole(out / "policy.json", f"{json.dumps(found, indent=2)}\n")
    write_whole(out / "policy.md", text)
    typer.echo(text, nl=False)
    note(printable(f"Wrote {out / 'policy.md'} and policy.json."))


def evaluate_checker(
    data: Path, name: str | None, datasets: Sequence[str], split: str, most: int | None, out: Path
) -> None:
    found = read_datasets(data, datasets or ["*"])
    checker = load_checker(name)
    trained_on = {n for stage in checker.manifest.figures.get("stages", ()) for n in stage["data"]}
    for dataset in sorted(trained_on & found.keys()):
        found[dataset] = _not_trained_on(dataset, found[dataset])
    chosen = {dataset: rows_to_measure(rows, split, most) for dataset, rows in found.items()}
    with progress("Checking", sum(map(len, chosen.values()))) as advance:
        figures = {d: measure(checker, rows, advance) for d, rows in chosen.items()}
    write_whole(out / "consistency.json", f"{json.dumps(figures, indent=2)}\n")
    typer.echo(f"{'AUROC':<24}{'rows':>7}{'checker':>9}{'length':>9}{'novel':>9}")
    for dataset, own in figures.items():
        cells = ("-" if value is None else f"{value:.3f}" for value in own["auroc"].values())
        typer.echo(
            f"{shorten(dataset, 23):<24}{own['rows']:>7}" + "".join(f"{c:>9}" for c in cells)
        )
    note(printable(f"Wrote {out / 'consistency.json'}."))


def _not_trained_on(dataset: str, rows: Sequence[Labelled]) -> list[Labelled]:
    tests, validation = [row for row in rows if row.split == "test"], training_part(rows)[1]
    if not tests and not validation:
        raise InputError(f"the checker was trained on every row of '{dataset}'")
    if not tests:
        note(
            f"The checker was trained on '{printable(dataset)}', which has no test rows, so it is "
            "measured on the rows that it was calibrated on."
        )
    return tests + validation
