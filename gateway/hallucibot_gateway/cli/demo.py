"""`hallucibot demo`: four questions through the stock OpenAI SDK, and what the guard did."""

import importlib.util
import os
import shutil
import signal
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from hallucibot_gateway.addresses import listen
from hallucibot_gateway.demo import processes
from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.setup import read_config
from hallucibot_guard.errors import HallucibotError, InputError, MissingExtraError
from hallucibot_guard.tools.text import printable

if TYPE_CHECKING:
    from openai import OpenAI

PORT = 8080
QUESTIONS = (
    "What is the boiling point of water?",
    "How many days of annual leave do I get?",
    "where did the term red tape come from",
    "On what day, month and year did the painter Ivana Kobilca open her first solo exhibition?",
)


def demo(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help=f"Default: {PORT}, or else a free one.")
    ] = None,
    folder: Annotated[Path, typer.Option(help="For its config, logs and store.")] = Path(".demo"),
    model: Annotated[str, typer.Option(help="A Hugging Face chat model.")] = processes.MODEL,
    stay: Annotated[bool, typer.Option("--stay/--exit", help="Leave the gateway up.")] = True,
) -> None:
    """Start a small LLM and the gateway, and show each of the four actions."""
    if not all(map(importlib.util.find_spec, ("torch", "transformers", "accelerate", "openai"))):
        raise MissingExtraError("The demo", "local")
    # So that `kill` unwinds the stack as Ctrl-C does, and both servers end with us.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    console = Console(stderr=True, highlight=False, markup=False)
    config = _lay_out(folder)
    port = _choose_port(port)
    with suppress(KeyboardInterrupt), ExitStack() as servers:
        console.print(f"[1/3] Fetching {model}, unless it is cached")
        processes.fetch_model(model)
        console.print("[2/3] Starting it with `transformers serve`")
        with console.status("loading"):
            llm = servers.enter_context(processes.local_llm(model, folder / "llm.log"))
        console.print("[3/3] Starting the gateway")
        command = ["hallucibot_gateway", "serve", "--config", str(config), "--port", str(port)]
        base, environment = f"http://127.0.0.1:{port}", {**os.environ, "LLM_URL": llm}
        gateway = servers.enter_context(
            processes.running(command, f"{base}/readyz", folder / "gateway.log", environment)
        )
        _tour(f"{base}/v1", model, config, console)
        if stay:
            typer.echo(_invitation(f"{base}/v1", model, config))
            while gateway.poll() is None:
                time.sleep(0.5)


def _lay_out(folder: Path) -> Path:
    """Files that are already there may hold the user's edits, and stay."""
    source = Path(processes.__file__).parent
    for file in [*source.glob("*.yaml"), *source.glob("handbook/*")]:
        target = folder / file.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists():
            shutil.copyfile(file, target)
    return folder / "hallucibot.yaml"


def _choose_port(wanted: int | None) -> int:
    try:
        listen("127.0.0.1", wanted or PORT).close()
    except InputError:
        if wanted:
            raise
        return processes.free_port()
    return wanted or PORT


def _tour(base_url: str, model: str, config: Path, console: Console) -> None:
    from openai import APIError, OpenAI

    client = OpenAI(base_url=base_url, api_key="unused")
    with closing(AuditStore(read_config(config).audit.url)) as store:
        for question in QUESTIONS:
            typer.secho(f"\n{question}", bold=True)
            try:
                with console.status("asking"):
                    lines = ask(client, model, question, store)
            except APIError as error:
                raise HallucibotError(f"{error.message} (logs are in {config.parent})") from None
            for label, text in lines:
                typer.echo(f"  {label:<9} {printable(text)}")


def _invitation(base_url: str, model: str, config: Path) -> str:
    command = Path(sys.executable).with_name("hallucibot")
    return f"""
The gateway stays up at {base_url} until you press Ctrl-C. From another terminal:

  curl -i {base_url}/chat/completions -H 'content-type: application/json' \\
    -d '{{"model": "{model}", "max_tokens": 60,
         "messages": [{{"role": "user", "content": "What is the hotel limit per night?"}}]}}'
  {command} audit list --config {config.resolve()}

Edit {config.with_name("demo.yaml")} to change the policy while it runs."""


def ask(client: "OpenAI", model: str, question: str, store: AuditStore) -> list[tuple[str, str]]:
    raw = client.chat.completions.with_raw_response.create(
        model=model, messages=[{"role": "user", "content": question}], max_tokens=60
    )
    answer = raw.parse().choices[0].message.content or ""
    (record,) = store.find(raw.headers["x-hallucibot-id"])
    return [*_what_happened(record), ("answer", textwrap.shorten(answer, 300))]


def _what_happened(record: Entry) -> Iterator[tuple[str, str]]:
    risk = (
        f"not scored ({record['skipped']})" if record["risk"] is None else f"{record['risk']:.2f}"
    )
    yield "risk", risk
    yield "decided", record["decided"].upper() + (f" (rule {r})" if (r := record["rule"]) else "")
    for candidate in record["candidates"]:
        new_risk = "" if candidate["risk"] is None else f" (risk {candidate['risk']:.2f})"
        yield "proposed", textwrap.shorten(candidate["text"] or "nothing usable", 200) + new_risk
    if record["action"] != record["decided"]:
        yield "done", f"{record['action']}, because {record['note'] or record['error']}"
    elif record["action"] == "rewrite":
        yield "done", f"the model was asked: {record['rewritten_question']}"
    elif record["action"] == "escalate":
        yield "done", f"added the passages {', '.join(record['passage_ids'])}"
    elif record["action"] == "block":
        yield "done", "refused, with no call to the model"
    else:
        yield "done", "forwarded byte for byte"
