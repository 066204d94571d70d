"""`hallucibot init` and `hallucibot keys new`."""

import json
import os
import re
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import DEFAULT_CONFIG, find_config, note
from hallucibot_guard.config import keys
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import setup_for_upstream
from hallucibot_guard.errors import InputError
from hallucibot_guard.policy.load import cascade_to

CASCADE = "cascade.yaml"
keys_app = typer.Typer(help="Make keys.", no_args_is_help=True)


def init(
    config: Annotated[
        Path, typer.Option("--config", "-c", help="Where to write.")
    ] = DEFAULT_CONFIG,
    upstream: Annotated[str, typer.Option(help="The API to guard.")] = OPENAI_URL,
    stronger: Annotated[
        str | None, typer.Option(help="Also write a policy that sends doubtful answers to it.")
    ] = None,
    documents: Annotated[
        Path | None, typer.Option(help="A folder of documents to answer from.")
    ] = None,
) -> None:
    """Write a commented config, with a new team key."""
    setup_for_upstream(upstream, stronger, documents)
    if config == DEFAULT_CONFIG and (other := find_config(None)):
        raise InputError(f"{other} exists, and is left as it is")
    key = keys.new_key()
    variable = "OPENAI_API_KEY" if upstream == OPENAI_URL else "UPSTREAM_API_KEY"
    text = (
        resources.files(__package__)
        .joinpath("config_template.yaml")
        .read_text("utf-8")
        .replace("@KEY_HASH@", keys.hashed(key))
        .replace("@VARIABLE@", variable)
        .replace("@BASE_URL@", json.dumps(upstream))
    )
    files = {config: _with_documents(text, documents, config) if documents else text}
    if stronger:
        files[config] = text.replace("policy: observe", f"policy: {CASCADE}")
        files[config.with_name(CASCADE)] = cascade_to(stronger)
    if taken := next(filter(os.path.lexists, files), None):
        raise InputError(f"{taken} exists, and is left as it is")
    config.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(content)
    note(f"Wrote {' and '.join(map(str, files))}. Your team's key is shown only this once:")
    typer.echo(key)
    flag = "" if config == DEFAULT_CONFIG else f" --config {config}"
    note(
        "It keeps the text of every question, redacted, so that policies can be tried on your "
        "traffic. To keep less, change audit.text."
    )
    fetch = "`hallucibot models fetch --all`, then " if documents else ""
    note(f"Next: set {variable} to the upstream's key, and run {fetch}`hallucibot serve{flag}`.")


def _with_documents(text: str, documents: Path, config: Path) -> str:
    """A config's paths are relative to it, and the option's to the working folder."""
    if not documents.is_absolute():
        documents = Path(os.path.relpath(documents.resolve(), config.parent.resolve()))
    path = json.dumps(documents.as_posix(), ensure_ascii=False)
    retrievers = f"retrievers:\n  documents: {{type: local, path: {path}, dense: true}}\n"
    text = re.sub(r"policy: observe .*", "policy: assistant", text)
    return re.sub(r"# retrievers:\n(?:#.*\n)+", lambda _: retrievers, text)


@keys_app.command()
def new() -> None:
    """Print a new key, and the hash that stands for it in a config."""
    key = keys.new_key()
    typer.echo(f"key:  {key}\nhash: {keys.hashed(key)}")
