import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest

from hallucibot_gateway.demo.processes import free_port
from support.gateway import RISKY, chat, eventually
from support.upstream import REWRITTEN

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
UV = [Path(sys.executable).with_name("uv"), "pip", "install", "--python"]


def from_a_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def from_git(folder):
    """A repository of the working tree as it is now, committed or not."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "test"]):
        subprocess.run(["git", *step], cwd=folder, check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_git])
def test_a_base_install_serves_at_once(tmp_path, upstream, source):
    venv.create(tmp_path / "venv", with_pip=source is from_git)
    programs = tmp_path / "venv/bin"
    install = [programs / "pip", "install"] if source is from_git else [*UV, programs / "python"]
    subprocess.run([*install, "--quiet", source(tmp_path / "source")], check=True)
    shutil.rmtree(tmp_path / "source")
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/torch"))

    port = free_port()

    def ask():
        try:
            return httpx.post(f"http://127.0.0.1:{port}/v1/chat/completions", json=chat(RISKY))
        except httpx.ConnectError:
            return None

    command = [programs / "hallucibot", "serve", "--upstream", upstream.url, "--port", str(port)]
    with subprocess.Popen(command, env={"PATH": os.defpath}) as gateway:
        try:
            assert eventually(ask, 30).headers["x-hallucibot-rule"] == "high-risk"
        finally:
            gateway.terminate()

    assert list((tmp_path / "venv").glob("lib/*/*/hallucibot_gateway/console/static/main.js"))
    assert subprocess.run([programs / "hallucibot", "init"]).returncode == 0
    rewrite = "from hallucibot_guard.meaning.guard import changed_meaning as c; exit(c(*%r))"
    subprocess.run([programs / "python", "-c", rewrite % ((RISKY, REWRITTEN),)], check=True)
    no_models = {**os.environ, "HALLUCIBOT_CACHE": str(tmp_path / "cache")}
    no_models["HF_HUB_OFFLINE"] = "1"
    check = [programs / "hallucibot", "verify", "--exit-code", "--source", "The shop opens at 9."]
    for claim, code in (("The shop opens at 9.", 0), ("The shop opens at 11.", 1)):
        result = subprocess.run([*check, claim], capture_output=True, text=True, env=no_models)
        assert (result.returncode, result.stdout[:4]) == (code, ("pass", "fail")[code])
    for arguments, extra in (
        (["train", "--data", "."], "train"),
        (["demo"], "local"),
        (["verify", "A claim.", "--source", "A source.", "--checker", "multilingual"], "verify"),
    ):
        result = subprocess.run(
            [programs / "hallucibot", *arguments], capture_output=True, text=True, env=no_models
        )
        assert result.returncode and f'pip install ".[{extra}]"' in result.stderr


def test_the_gpu_install_leaves_one_runtime_that_scores(tmp_path):
    """From the files that a Docker build gets, and over an install for the CPU."""
    source = tmp_path / "source"
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    assert "/source/scripts/install-gpu" in (ROOT / "deploy/Dockerfile.gpu").read_text()
    python = tmp_path / "venv/bin/python"
    venv.create(tmp_path / "venv", with_pip=True)
    subprocess.run([*UV, python, "--quiet", source], check=True)
    procedure = [source / "scripts/install-gpu", "--system-cuda"]
    subprocess.run(procedure, env=os.environ | {"PYTHON": str(python)}, check=True)

    found = (path.name.split("-")[0] for path in tmp_path.glob("venv/lib/*/*/onnxruntime*-info"))
    assert list(found) == ["onnxruntime_gpu"]
    doctor = subprocess.check_output([python.with_name("hallucibot"), "doctor"], text=True)
    assert "device: scores on" in doctor
