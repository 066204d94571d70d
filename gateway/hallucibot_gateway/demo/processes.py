"""The two servers of the demo, each a child process that ends with its `with` block."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from hallucibot_guard.errors import HallucibotError

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
START_SECONDS = 300


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def fetch_model(model: str) -> None:
    """Fetched apart from the server, so that the download shows its progress."""
    from huggingface_hub import snapshot_download

    try:
        if not Path(model).is_dir():
            snapshot_download(model, allow_patterns=["*.json", "*.txt", "*.jinja", "*.safetensors"])
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise HallucibotError(f"cannot download {model} from Hugging Face: {cause}") from None


@contextmanager
def local_llm(model: str, log: Path) -> Iterator[str]:
    """Yields the base URL of `transformers serve`."""
    port = free_port()
    command = ["transformers.cli.transformers", "serve", model, "--host", "127.0.0.1"]
    # The weights are bfloat16, which most CPUs run far more slowly.
    command += ["--port", str(port), "--dtype", "float32"]
    with running(command, f"http://127.0.0.1:{port}/health", log):
        yield f"http://127.0.0.1:{port}/v1"


@contextmanager
def running(
    module: Sequence[str], health: str, log: Path, environment: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", *module], stdout=output, stderr=output, env=environment
        )
    try:
        _wait_until_up(process, health, log)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def _wait_until_up(process: subprocess.Popen[bytes], health: str, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client(trust_env=False) as http:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if http.get(health).is_success:
                    return
            time.sleep(0.2)
    ending = "\n".join(log.read_text(errors="replace").splitlines()[-10:])
    raise HallucibotError(f"a server did not start. The end of {log}:\n{ending}")
