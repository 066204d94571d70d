"""`hallucibot demo`: the same questions without and with the guard."""

import io
import os
import re
import shutil
import signal
from collections.abc import Sequence
from contextlib import ExitStack, closing, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated

import httpx
import typer
from rich.console import Console

from hallucibot_gateway.addresses import is_loopback, listen
from hallucibot_gateway.cli import models
from hallucibot_gateway.cli.simulate import KEY_HELP
from hallucibot_gateway.demo import display, processes
from hallucibot_gateway.demo.comparison import Asker
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.setup import read_config, setup_for_upstream
from hallucibot_guard.errors import InputError, importing_for
from hallucibot_guard.policy.load import cascade_to, starter_path
from hallucibot_guard.tools.text import printable
from hallucibot_training.simulate.item import Item, load_own
from hallucibot_training.simulate.keys import OPENAI_KEY, key_for

PORT, PATIENCE_SECONDS = 8080, 600
MODEL, STRONGER = "HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CAVEAT = """\
This is an illustration, and not a measurement. The questions are few, and the
demo's own were picked to show each outcome. For figures, see the README."""


def demo(
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, help=f"The gateway's port. Default: {PORT}, or else a free one."
        ),
    ] = None,
    folder: Annotated[
        Path, typer.Option(help="Where its questions, policy, logs and store go.")
    ] = Path(".demo"),
    model: Annotated[
        str | None,
        typer.Option(help=f"A Llama model on Hugging Face, or one of --upstream. Default: {MODEL}"),
    ] = None,
    stronger: Annotated[
        str | None,
        typer.Option(help=f"The model for doubtful answers. Default, without --model: {STRONGER}"),
    ] = None,
    upstream: Annotated[
        str | None, typer.Option(help="Your own OpenAI-compatible API, in place of local models.")
    ] = None,
    api_key_env: Annotated[str | None, typer.Option(help=KEY_HELP)] = None,
    stay: Annotated[bool, typer.Option("--stay/--exit", help="Leave the gateway up.")] = True,
) -> None:
    """Ask an LLM the same questions without and with the guard, and count the wrong answers."""
    if upstream and not model:
        raise InputError("--upstream needs --model, the model that answers first")
    if not model:
        model, stronger = MODEL, stronger or STRONGER
    # So that `kill` unwinds the stack as Ctrl-C does, and both servers end with us.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    progress = Console(stderr=True, highlight=False, markup=False)
    config, port = _lay_out(folder, stronger), _choose_port(port)
    questions, origin = _questions(folder / "questions.csv"), f"http://127.0.0.1:{port}"
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        names = [model, stronger] if stronger else [model]
        url = _base_url(upstream) if upstream else _start_llm(names, folder, stack, progress)
        key = key_for(url, api_key_env) if upstream else ""

        progress.print("Starting the gateway")
        with redirect_stdout(io.StringIO()):
            models.fetch(config)
        command = ["hallucibot_gateway", "serve", "--config", str(config), "--port", str(port)]
        log, environment = folder / "gateway.log", {**os.environ, "LLM_URL": url}
        gateway = stack.enter_context(
            processes.running(command, f"{origin}/readyz", log, environment)
        )

        llm, guarded = (stack.enter_context(_client(each, key)) for each in (url, f"{origin}/v1"))
        store = stack.enter_context(closing(AuditStore(read_config(config).audit.url)))
        _compare(Asker(llm, guarded, model, store), questions, progress)
        if stay:
            variable = (api_key_env or OPENAI_KEY) if key else None
            typer.echo(_invitation(origin, model, folder, variable))
            gateway.wait()


def _lay_out(folder: Path, stronger: str | None) -> Path:
    """Files that are already there may hold the user's edits, and stay."""
    source = Path(processes.__file__).parent
    for file in [*source.glob("*.yaml"), *source.glob("*.csv"), *source.glob("handbook/*")]:
        target = folder / file.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            shutil.copyfile(file, target)
    cascade = cascade_to(stronger) if stronger else starter_path("cascade").read_text("utf-8")
    (folder / "generated-cascade.yaml").write_text(cascade, "utf-8")
    return folder / "config.yaml"


def _choose_port(wanted: int | None) -> int:
    try:
        listen("127.0.0.1", wanted or PORT).close()
    except InputError:
        if wanted:
            raise
        return processes.free_port()
    return wanted or PORT


def _questions(path: Path) -> list[Item]:
    questions = load_own(path)
    if any(each.context or each.choices for each in questions):
        raise InputError(f"{path}: the demo takes no context or choices; add to its handbook/")
    return questions


def _base_url(upstream: str) -> str:
    """As the gateway reads it, so that both sides ask the same server."""
    (settings,) = setup_for_upstream(upstream).config.upstreams.values()
    return str(settings.base_url)


def _start_llm(names: Sequence[str], folder: Path, stack: ExitStack, progress: Console) -> str:
    with importing_for("The demo's own LLM", "local"):
        from hallucibot_gateway.demo import llama, llm

    for name in names:
        progress.print(f"Preparing {name} (slow only the first time)")
        source = llama.fetch(name)
        with progress.status("converting"):
            llama.prepare(source)
    progress.print("Starting the LLM")
    port = processes.free_port()
    command, url = [llm.__name__, str(port), *names], f"http://127.0.0.1:{port}/v1"
    stack.enter_context(processes.running(command, f"{url}/models", folder / "llm.log"))
    return url


def _client(base_url: str, key: str) -> httpx.Client:
    headers = {"authorization": f"Bearer {key}"} if key else {}
    is_remote = not is_loopback(httpx.URL(base_url).host)
    return httpx.Client(
        base_url=base_url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=is_remote
    )


def _compare(asker: Asker, questions: Sequence[Item], progress: Console) -> None:
    out, compared = Console(highlight=False, markup=False, emoji=False), []
    out.width = min(out.width, 110)
    out.print("", display.heading())
    for number, item in enumerate(questions, 1):
        out.print(f"\n{number}. {printable(item.question)}", style="bold")
        with progress.status("asking"):
            compared.append(asker.compare(item))
        out.print(display.side_by_side(compared[-1]))
    out.print(display.tally(compared))
    typer.echo(CAVEAT)


def _invitation(origin: str, model: str, folder: Path, key_variable: str | None) -> str:
    key = f' -H "authorization: Bearer ${key_variable}"' if key_variable else ""
    printed = re.search(r"^Console: (\S+)", (folder / "gateway.log").read_text("utf-8"), re.M)
    return f"""
The console has the record of each answer above. This link works once:

  {printed[1] if printed else f"{origin}/console"}#audit

The gateway stays up until you press Ctrl-C. To ask it something yourself:

  curl -i {origin}/v1/chat/completions -H 'content-type: application/json'{key} \\
    -d '{{"model": "{model}",
         "messages": [{{"role": "user", "content": "Who discovered Uranus?"}}]}}'

Edits to {folder / "policy.yaml"} and to the documents in {folder / "handbook"} apply at once.
The next run asks whatever you put in {folder / "questions.csv"}."""
