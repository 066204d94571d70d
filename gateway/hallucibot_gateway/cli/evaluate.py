"""`hallucibot evaluate`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from hallucibot_gateway.cli.common import ConfigOption, note
from hallucibot_gateway.cli.consistency import Task, TaskOption, evaluate_checker
from hallucibot_gateway.cli.evaluate_policy import on_records, on_upstream, setup_for
from hallucibot_gateway.cli.simulate import api_key, parse_extra_body
from hallucibot_gateway.cli.train import MaxRowsOption
from hallucibot_guard.errors import InputError, MissingExtraError
from hallucibot_guard.guard import Guard
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tools.text import printable, shorten
from hallucibot_training.files import write_whole
from hallucibot_training.proof.run import LiveRun
from hallucibot_training.simulate.datasets import load_dataset
from hallucibot_training.simulate.own import load_own
from hallucibot_training.simulate.plan import Shard, select


class SplitChoice(StrEnum):
    VAL = "val"
    TEST = "test"


def _live(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="A policy, live", **more)


def evaluate(
    data: Annotated[
        Path | None, typer.Option(help="A folder with outcomes/, or one such file.")
    ] = None,
    bundle: Annotated[
        list[Path] | None, typer.Option(help="One to measure, or `bundled`. Repeat it to compare.")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where the reports go.")] = Path("runs/evaluation"),
    split: SplitChoice = SplitChoice.TEST,
    unseen: Annotated[
        list[str] | None, typer.Option(help="Measure all of a dataset that training left out.")
    ] = None,
    max_rows: MaxRowsOption = None,
    policy: Annotated[str | None, typer.Option(help="Measure this file or starter.")] = None,
    model: Annotated[str | None, typer.Option(help="With --policy: what clients ask for.")] = None,
    task: TaskOption = Task.RISK,
    checker: Annotated[str | None, typer.Option(help="For consistency: which one.")] = None,
    config: ConfigOption = None,
    team: Annotated[str | None, typer.Option(help="Whose upstreams and aliases apply.")] = None,
    files: Annotated[
        list[Path] | None, _live("CSV or JSON Lines with `question` and `answer`.", "--input")
    ] = None,
    datasets: Annotated[
        list[str] | None,
        _live("As for `simulate`. For consistency: a name in --data.", "--dataset"),
    ] = None,
    base_url: Annotated[str | None, _live("The endpoint, in place of a config.")] = None,
    api_key_env: Annotated[str, _live("The variable that holds its key.")] = "OPENAI_API_KEY",
    limit: Annotated[int | None, _live("Questions of each dataset.", min=1)] = None,
    max_tokens: Annotated[int, _live("For each answer.", min=1)] = 200,
    extra_body: Annotated[str, _live("JSON to add to requests; null removes a field.")] = "{}",
    judge: Annotated[str | None, _live("A model that grades. Default: matching.")] = None,
    budget: Annotated[int | None, _live("Most tokens, earlier runs included.", min=1)] = None,
    concurrency: Annotated[int, _live("Questions in flight.", min=1, max=64)] = 4,
) -> None:
    """Measure risk models, a checker, or what a policy does to real answers."""
    if task == Task.CONSISTENCY:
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
    run = LiveRun(request, out, api_key(api_key_env), judge, budget, concurrency)
    on_upstream(Guard(setup, scorer), member, items, run)


def _evaluate_bundles(
    data: Path,
    bundle: list[Path] | None,
    out: Path,
    split: SplitChoice,
    unseen: list[str] | None,
    max_rows: int | None,
) -> None:
    try:
        from hallucibot_training.evaluate import page, report
    except ModuleNotFoundError as error:
        raise MissingExtraError("Evaluation", "train") from error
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
