"""The programs under test. Each is held to one core, and the upstream and the load to another."""

import compileall
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psutil
from load import KEY

from hallucibot_gateway.demo.processes import free_port

ROOT = Path(__file__).resolve().parents[2]
ADMIN_KEY = "admin-benchmark-key-0123456789"
CLIENTS, PORTKEY = ROOT / ".venv-clients", "@portkey-ai/gateway"
# With the newest node-server that it allows, Portkey fails every stream.
PORTKEY_PACKAGES = (f"{PORTKEY}@1.15.2", "@hono/node-ws@1.2.0", "@hono/node-server@1.13.8")
*_, LOAD_CORE = CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    seconds_to_ready: float
    headers: dict[str, str] = field(default_factory=dict)

    def _family(self) -> list[psutil.Process]:
        return [parent := psutil.Process(self.process.pid), *parent.children(recursive=True)]

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self._family()) / 1e6

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._family())

    def open_files(self) -> int:
        return sum(each.num_fds() for each in self._family())

    def metric(self, start: str) -> float:
        url = f"http://127.0.0.1:{self.port}/metrics"
        lines = httpx.get(url, headers={"x-api-key": ADMIN_KEY}).text.splitlines()
        return sum(
            float(line.split()[-1]) for line in lines if line.startswith(f"hallucibot_{start}")
        )


def _is_ready(port: int, path: str) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5) as probe:
        probe.sendall(f"GET {path} HTTP/1.1\r\nhost: 127.0.0.1\r\n\r\n".encode())
        return probe.recv(12).endswith(b" 200")
    return False


@contextmanager
def started(
    command: list, path: str, folder: Path, core: int = CORES[0], **env: str
) -> Iterator[Server]:
    port, began = free_port(), time.perf_counter()
    command = [
        "taskset",
        "-c",
        str(core),
        *(str(word).replace("PORT", str(port)) for word in command),
    ]
    with (log := folder / f"{port}.log").open("w") as out:
        process = subprocess.Popen(
            command, stdout=out, stderr=out, cwd=folder, env=os.environ | env
        )
    try:
        while not _is_ready(port, path):
            if process.poll() is not None:
                raise SystemExit(log.read_text()[-2000:])
            time.sleep(0.01)
        yield Server(port, process, time.perf_counter() - began)
    finally:
        process.terminate()
        process.wait()


def upstream(folder: Path) -> AbstractContextManager[Server]:
    return started(
        [sys.executable, Path(__file__).with_name("upstream.py"), "PORT"], "/", folder, LOAD_CORE
    )


def ours(
    folder: Path, target: int, policy: dict | None = None, root: Path = ROOT, **config: object
) -> AbstractContextManager[Server]:
    """Every request is scored, decided and committed to SQLite before its reply, and logged."""
    rule = {"name": "r", "when": {"risk": {"at_least": 0.999}}, "action": "block"}
    (folder / "policy.yaml").write_text(json.dumps(policy or {"score": "all", "rules": [rule]}))
    usual = {
        "upstreams": {"main": {"base_url": f"http://127.0.0.1:{target}/v1", "api_key": "none"}},
        "admin_key": ADMIN_KEY,
        "teams": {"a": {"keys": [KEY], "policy": "policy.yaml"}},
    }
    (folder / "hallucibot.yaml").write_text(json.dumps(usual | config))
    for package in ("hallucibot_guard", "gateway"):  # As pip leaves an installed one.
        compileall.compile_dir(root / package, quiet=1)
    command = [sys.executable, "-m", "hallucibot_gateway", "serve", "--port", "PORT"]
    return started(command, "/readyz", folder, PYTHONPATH=f"{root}:{root / 'gateway'}")


def checking(folder: Path, target: int, by: str) -> AbstractContextManager[Server]:
    """As `ours`, with a check of every answer."""
    rule = {
        "name": "r",
        "action": "pass",
        "check": {"by": by, "timeout": 120, "on_fail": {"action": "warn"}},
    }
    return ours(folder, target, {"score": "all", "rules": [rule]})


def litellm(folder: Path, target: int) -> AbstractContextManager[Server]:
    model = {"model": "openai/m", "api_base": f"http://127.0.0.1:{target}/v1", "api_key": "none"}
    config = {"model_list": [{"model_name": "m", "litellm_params": model}]}
    (folder / "litellm.yaml").write_text(json.dumps(config))
    command = [CLIENTS / "bin/litellm", "--config", "litellm.yaml", "--host", "127.0.0.1"]
    # As its guide for production has them.
    env = {"LITELLM_MODE": "PRODUCTION", "LITELLM_LOG": "ERROR", "LITELLM_MASTER_KEY": KEY}
    env["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    return started([*command, "--port", "PORT"], "/health/liveliness", folder, **env)


@contextmanager
def portkey(folder: Path, target: int) -> Iterator[Server]:
    script = CLIENTS / "portkey/node_modules" / PORTKEY / "build/start-server.js"
    with started(
        ["node", script, "--port=PORT", "--headless"], "/", folder, NODE_ENV="production"
    ) as server:
        host = f"http://127.0.0.1:{target}/v1"
        server.headers = {"x-portkey-provider": "openai", "x-portkey-custom-host": host}
        yield server


def install_peers(names: list[str]) -> None:
    if "litellm" in names:
        subprocess.run([ROOT / "scripts/install-clients"], check=True)
    if "portkey" in names and not (CLIENTS / "portkey/node_modules" / PORTKEY).exists():
        command = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run([*command, "--prefix", CLIENTS / "portkey", *PORTKEY_PACKAGES], check=True)
