"""`hallucibot simulate`."""

import asyncio
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import httpx
import typer
from pydantic import TypeAdapter, ValidationError

from hallucibot_gateway.cli.common import note, progress
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.errors import HallucibotError, InputError, importing_for
from hallucibot_guard.tools.schema import HttpUrl, describe
from hallucibot_guard.tools.text import printable
from hallucibot_training.metrics import described
from hallucibot_training.simulate.caller import Caller, Endpoint, endpoint_id
from hallucibot_training.simulate.datasets import NAMES, load_dataset
from hallucibot_training.simulate.grading import Compare
from hallucibot_training.simulate.item import GraderName, Item, load_own
from hallucibot_training.simulate.journal import Journal
from hallucibot_training.simulate.keys import key_for, paired_url
from hallucibot_training.simulate.report import write_results
from hallucibot_training.simulate.run import Shard, Simulation, estimate_cost, select
from hallucibot_training.simulate.settings import Settings, Strategy
from hallucibot_training.simulate.trial import Trial

KEY_HELP = "The variable that holds the key. OPENAI_API_KEY goes only to OpenAI or OPENAI_BASE_URL."
_DEFAULT = Settings("")
_OURS = ("model", "messages", "max_tokens", "max_completion_tokens", "stream", "n")


def _option(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, case_sensitive=False, **more)


def simulate(
    model: Annotated[str, _option("The model that answers.")],
    files: Annotated[
        list[Path] | None, _option("CSV or JSON Lines with `question` and `answer`.", "--input")
    ] = None,
    datasets: Annotated[
        list[str] | None,
        _option(f"NAME[:SCENARIO][=FILE], where NAME is one of {', '.join(NAMES)}.", "--dataset"),
    ] = None,
    out: Annotated[Path, _option("Where replies, outcomes and the report go.")] = Path(
        "runs/simulation"
    ),
    base_url: Annotated[
        str | None, _option("The endpoint. Default: OPENAI_BASE_URL, or OpenAI.")
    ] = None,
    api_key_env: Annotated[str | None, _option(KEY_HELP)] = None,
    strategy: Annotated[
        Literal[Strategy, "both"],
        _option("`single` repeats the question, and `multi` rewords it."),
    ] = "multi",
    limit: Annotated[
        int | None, _option("How many questions to take of each dataset and scenario.", min=1)
    ] = None,
    shard: Annotated[str, _option("Take only part i of n.", metavar="i/n")] = "1/1",
    budget: Annotated[
        int | None, _option("The most tokens to spend, earlier runs included.", min=1)
    ] = None,
    estimate: Annotated[bool, _option("Print the cost, and make no call.", "--estimate")] = False,
    yes: Annotated[bool, _option("In a terminal, do not ask before spending.", "--yes")] = False,
    grader: Annotated[
        Literal["auto", GraderName], _option("`auto` takes the one that suits each dataset.")
    ] = "auto",
    judge: Annotated[str | None, _option("The model that judges. Implies --grader judge.")] = None,
    embedder: Annotated[
        str, _option("The Hugging Face model of the embedding grader.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    perturber: Annotated[str | None, _option("The model that rewords. Default: --model.")] = None,
    perturbations: Annotated[
        int, _option("How many rewordings or repeats each question gets.", min=1, max=50)
    ] = _DEFAULT.perturbations,
    replace_drifted: Annotated[
        bool, _option("Ask the original in place of a bad rewording.", "--replace-drifted")
    ] = False,
    temperature: Annotated[
        float, _option("The temperature of each call.", min=0, max=2)
    ] = _DEFAULT.temperature,
    top_p: Annotated[float, _option("The top_p of each call.", min=0, max=1)] = _DEFAULT.top_p,
    max_tokens: Annotated[int, _option("The most tokens in a reply.", min=1)] = _DEFAULT.max_tokens,
    answer_tokens: Annotated[
        int | None, _option("Replaces --max-tokens for answers.", min=1)
    ] = None,
    seed: Annotated[int, _option("Each call's seed derives from it.")] = _DEFAULT.seed,
    extra_body: Annotated[str, _option("JSON to add to requests; null removes a field.")] = "{}",
    concurrency: Annotated[int, _option("How many calls are made at once.", min=1, max=512)] = 8,
    retries: Annotated[
        int,
        _option("How often to retry after a 408, 409, 429, 5xx or lost connection.", min=0, max=50),
    ] = 5,
    timeout: Annotated[float, _option("Seconds to wait for a reply.", min=0.1)] = 120,
) -> None:
    """Measure how often a model answers each question wrongly. Run it again to resume."""
    if not files and not datasets:
        raise InputError("give --input FILE, --dataset NAME, or several")
    grader = "judge" if judge and grader == "auto" else grader
    settings = Settings(
        model,
        tuple(name for name in get_args(Strategy) if strategy in (name, "both")),
        perturbations,
        temperature,
        top_p,
        max_tokens,
        answer_tokens,
        seed,
        perturber,
        replace_drifted,
        None if grader == "auto" else grader,
        judge,
        parse_extra_body(extra_body),
    )
    url, part = _url(base_url or paired_url() or OPENAI_URL), Shard.parse(shard)
    key, endpoint = key_for(url, api_key_env), endpoint_id(url)
    loaded = [*map(load_own, files or ()), *map(load_dataset, datasets or ())]
    items = select((item for source in loaded for item in source), limit, part)
    journal = Journal(out, f"calls{part.suffix}")
    cost = estimate_cost(items, settings, partial(journal.get, endpoint))
    typer.echo(str(cost), err=not estimate)
    if estimate:
        return
    compare = _similarity(embedder, items, settings)
    out.mkdir(parents=True, exist_ok=True)
    if cost.calls and not yes and sys.stdin.isatty():
        typer.confirm("Go on?", abort=True, err=True)

    async def run() -> tuple[list[Trial], Caller]:
        limits = httpx.Limits(max_connections=concurrency, max_keepalive_connections=concurrency)
        async with httpx.AsyncClient(timeout=timeout, limits=limits) as http:
            caller = Caller(Endpoint(http, url, key, retries), journal, budget, concurrency)
            with progress("Simulating", len(items)) as advance:
                simulation = Simulation(settings, caller, compare)
                return await simulation.run(items, concurrency, advance), caller

    trials, caller = asyncio.run(run())
    note_claims(journal)
    if trials:
        folder = out / f"shard{part.suffix}" if part.suffix else out
        _summarise(write_results(folder, trials, settings, endpoint), folder, journal.tokens)
    if part.suffix:
        note(f"When every shard's calls file is in {out}, run without --shard to join them.")
    if caller.stopped:
        raise caller.stopped
    if caller.failures:
        cause = caller.failures.most_common(1)[0][0]
        raise HallucibotError(
            f"{caller.failures.total()} calls failed; run again to retry: {cause}"
        )


def _url(given: str) -> str:
    try:
        return TypeAdapter(HttpUrl).validate_python(given)
    except ValidationError as error:
        raise InputError(f"--base-url: {describe(error)}") from None


def note_claims(journal: Journal) -> None:
    for model in map(printable, journal.claimed):
        note(
            f"The stored replies of '{model}' did not name their endpoint, and now count as this "
            "one's. If they came from another, run again with a new --out."
        )


def parse_extra_body(text: str) -> dict[str, Any]:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise InputError('--extra-body: expected a JSON object, such as {"top_p": null}')
    if taken := [name for name in _OURS if name in body]:
        raise InputError(f"--extra-body: '{taken[0]}' is set by the simulation")
    return body


def _similarity(name: str, items: Sequence[Item], settings: Settings) -> Compare | None:
    if not any(settings.grader_for(item) == "embedding" for item in items):
        return None
    with importing_for("The embedding grader", "train"):
        from hallucibot_training.simulate.similarity import Similarity
    return Similarity(name)


def _summarise(report: dict[str, Any], folder: Path, tokens: int) -> None:
    for group in report["groups"]:
        if group["group"] == "all":
            counts = ", ".join(f"{group[name]:,} {name}" for name in ("right", "wrong", "refused"))
            others = group["filtered"] + group["empty"] + group["error"]
            typer.echo(
                f"{group['strategy'].upper()}: {group['questions']:,} questions; "
                f"answers: {counts}, {others:,} not graded"
            )
            if "weighed" in group:
                typer.echo(described(group))
            else:
                note("No answer came with log-probabilities to weigh, so there is no answer_risk.")
    note(printable(f"{tokens:,} tokens spent in all. The report is {folder / 'report.md'}."))
