"""The manual is held against the product. scripts/docs checks its links."""

import importlib
import json
import os
import re
import runpy
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import typer
from ruamel.yaml import YAML

from hallucibot_gateway.cli.commands import app
from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard.audit.record import FIELDS
from hallucibot_guard.config.schema import Config
from hallucibot_guard.retrieval import fetch_models
from support.sureness import answering, tokens

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language=r"\w+"):
    return re.findall(rf"^```({language})\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def file_name(text):
    named = re.match(r"# (\S+\.\w+)\n", text)
    return named and named[1]


def needs_a_download(text):
    return bool(re.search(r"subject:|type: pgvector", text))


def every(language):
    slow = [pytest.mark.slow]
    return [
        pytest.param(page, text, id=f"{page.stem}-{number}", marks=slow * needs_a_download(text))
        for page in PAGES
        for number, (_, text) in enumerate(blocks(page, language), 1)
    ]


def test_the_reference_is_current():
    written = {page.name: page.read_text("utf-8") for page in (DOCS / "reference").iterdir()}
    pages = runpy.run_path(str(ROOT / "scripts/reference.py"))["pages"]()
    assert written == pages, "run: python scripts/reference.py"


@pytest.mark.parametrize(("page", "text"), every("yaml"))
def test_each_yaml_block_loads(page, text, cli, monkeypatch):
    data = YAML(typ="safe").load(text)
    if "guardrails" in data:
        plugin = "".join(each.read_text() for each in ROOT.glob("hallucibot_guard/litellm/*.py"))
        ours = [key for key in data["guardrails"][0]["litellm_params"] if "hallucibot" in key]
        assert all(key in plugin for key in ours)
        return
    if needs_a_download(text):
        fetch_models()
    plugins = {file_name(code): code for _, code in blocks(page, "python") if file_name(code)}
    for name, code in plugins.items():
        Path(name).write_text(code, "utf-8")
    for name in re.findall(r"\w+\.yaml", text):
        Path(name).write_text("rules: []")
    for name in ("AUDIT_URL", "WIKI_DATABASE"):
        monkeypatch.setenv(name, "postgresql://127.0.0.1:9/none")
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1:9")
    Path("handbook").symlink_to(ROOT / "examples/handbook")
    Path("runs").mkdir()
    Path("runs/calibrated").symlink_to(ROOT / "hallucibot_guard/risk/bundled")
    search = {"type": "http", "url": "http://127.0.0.1:9/search"}
    config = {
        "plugins": list(plugins),
        "upstreams": {"main": {"base_url": "http://127.0.0.1:9/v1"}},
        "retrievers": dict.fromkeys(["default", "handbook", "wiki"], search),
    }
    if data.keys() <= Config.model_fields.keys():
        config |= data
    else:
        policy = {"rules": [{"name": "all", "action": "pass", **data}]} if "check" in data else data
        Path("shown.yaml").write_text(json.dumps(policy))
        config["default_policy"] = "shown.yaml"
    Path("hallucibot.yaml").write_text(json.dumps(config))
    for command in ["check", "test"] if "tests" in data else ["check"]:
        result = cli("policy", command)
        assert result.code == 0, result.out + result.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_command_and_option_that_a_page_shows_exists(page):
    root = typer.main.get_command(app)
    for line in re.findall(r"(?<![\w-])hallucibot ([a-z][^`\n#|)]*)", page.read_text("utf-8")):
        command, words = root, shlex.split(line)
        while hasattr(command, "commands") and words:
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, line


def test_the_page_of_the_record_names_every_field():
    named = set(re.findall(r"`(\w+)`", (DOCS / "record.md").read_text("utf-8")))
    assert set(FIELDS) <= named


def test_the_public_names_are_those_that_the_modules_export():
    rows = re.findall(r"^\| `(hallucibot\S+)` \|(.*)", (DOCS / "library.md").read_text(), re.M)
    assert len(rows) == 6
    for name, cell in rows:
        if not name.endswith(".litellm"):  # LiteLLM is installed apart.
            module, listed = importlib.import_module(name), set(re.findall(r"`(\w+)`", cell))
            assert all(hasattr(module, each) for each in listed)
            assert listed == set(getattr(module, "__all__", listed))


def test_the_python_examples_run():
    Path("hallucibot.yaml").write_text("upstreams: {main: {base_url: 'http://127.0.0.1:9/v1'}}")
    names = {}
    for _, code in blocks(DOCS / "library.md", "python"):
        exec(code, names)
    assert names["app"].routes


def test_the_tutorial_prints_what_it_shows(upstream):
    upstream.handlers["answer"] = answering(tokens("The attendance was 17412.", {"17412"}, fact=-4))
    port, script, shown = str(free_port()), ["set -e"], []
    for language, text in blocks(DOCS / "tutorial.md"):
        if language == "text":
            shown += text.splitlines()
        elif language == "yaml":
            script.append(f"cat > {file_name(text)} <<'END'\n{text}END")
        else:
            script.append(text)
        # Where the page tells its reader to wait.
        if "hallucibot serve" in text:
            script.append("until curl -sf 127.0.0.1:8080/readyz; do kill -0 $!; sleep 0.2; done")
        if text.startswith("sed -i"):
            edits = sum(each.startswith("sed -i") for each in script)
            script.append(
                f"until [ $(grep -c reloaded gateway.log) = {edits} ]; do sleep 0.2; done"
            )
    commands = "\n".join(script).replace("8080", port)
    with subprocess.Popen(
        ["bash", "-c", commands.replace("https://api.openai.com/v1", upstream.url)],
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as shell:
        try:
            printed = shell.communicate(timeout=180)[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, printed
    lines = iter(printed.splitlines())
    for expected in shown:
        # Scores may move with the models, and columns with their contents.
        parts = (r"\s+".join(map(re.escape, part.split())) for part in expected.split("…"))
        pattern = re.sub(r"0\\\.\d+", r"[01][.]\\d+", ".*".join(parts))
        assert any(re.search(pattern, line) for line in lines), f"{expected}\n\n{printed}"
