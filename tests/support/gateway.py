"""The real gateway on a real socket, in a thread or in a process."""

import io
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
from openai import OpenAI

from hallucibot_gateway import routing
from hallucibot_gateway.addresses import listen
from hallucibot_gateway.console.access import Link
from hallucibot_gateway.demo.processes import free_port, running
from hallucibot_gateway.reload import Reloader
from hallucibot_gateway.server import new_server
from hallucibot_gateway.services import Services
from hallucibot_guard import Guard
from hallucibot_guard.audit.store import Filter
from hallucibot_guard.serving.log import Log

KEY = "team-a-key-0123456789"
OTHER_KEY = "team-b-key-0123456789"
ADMIN_KEY, READER_KEY = "admin-key-0123456789", "reader-key-0123456789"
UPSTREAM_KEY = "upstream-key-0123456789"
EASY = "What is the capital of Australia?"
RISKY = "What was the exact attendance at the 1931 Copa del Rey final?"

BLOCK = {"action": "block"}
REWRITE = {"action": "rewrite", "min_gain": -1}
RETRIEVE = {"action": "escalate", "retriever": "search"}
REROUTE = {"action": "escalate", "model": "strong"}
PASS = {"action": "pass"}


def when_risky(step, **settings):
    return {"rules": [{"name": "risky", "when": {"risk": {"at_least": 0.6}}, **step}], **settings}


def chat(content=EASY, **fields):
    return {"model": "m", "messages": [{"role": "user", "content": content}], **fields}


def eventually(check, seconds=10):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def write_config(folder, upstream, policy=None, team=None, **overrides):
    """JSON is YAML. A setting given as None is left out."""
    config = {
        "upstreams": {"main": {"base_url": upstream.url, "api_key": UPSTREAM_KEY}},
        "retrievers": {"search": {"type": "http", "url": f"{upstream.origin}/search"}},
        "teams": {"a": {"keys": [KEY], **(team or {})}},
        "default_policy": "policy.yaml",
        **overrides,
    }
    (folder / "policy.yaml").write_text(json.dumps(policy or {"rules": []}, indent=1))
    (folder / "hallucibot.yaml").write_text(json.dumps(config, indent=1))
    return folder / "hallucibot.yaml"


class Client:
    def __init__(self, port):
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        self.http = httpx.Client(
            base_url=self.origin,
            headers={"authorization": f"Bearer {KEY}"},
            timeout=30,
            limits=httpx.Limits(max_connections=None),
        )

    def sdk(self, key=KEY, **options):
        return OpenAI(base_url=f"{self.origin}/v1", api_key=key, **options)

    def post(self, body, path="/v1/chat/completions", key=None, **options):
        if key is not None:
            options["headers"] = {"authorization": f"Bearer {key}".strip()}
        raw = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.http.post(path, content=raw, **options)

    def start_request(self, body):
        """A socket with a request sent on it, for tests that hang up."""
        raw = json.dumps(body).encode()
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=10)
        head = (
            "POST /v1/chat/completions HTTP/1.1\r\nhost: x\r\n"
            f"authorization: Bearer {KEY}\r\ncontent-length: {len(raw)}\r\n\r\n"
        )
        connection.sendall(head.encode() + raw)
        return connection


class Gateway(Client):
    def __init__(self, config, scorer, checker=None, make_app=None):
        self.folder = config.parent
        self.log = io.StringIO()
        reloader = Reloader(config, may_hold_keys_openly=True)
        self.services = Services(Guard(reloader.load(), scorer, checker), Log(self.log))
        self.link, patience = Link(), self.services.guard.setup.config.limits.client_seconds
        self.server = new_server(
            (make_app or routing.Gateway().serving)(self.services, reloader, self.link), patience
        )
        listener = listen("127.0.0.1", 0)
        super().__init__(listener.getsockname()[1])
        self._thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self._thread.start()
        eventually(lambda: self.server.started)

    def close(self):
        self.http.close()
        self.server.should_exit = True
        self._thread.join()

    def lines(self, event="request"):
        parsed = map(json.loads, self.log.getvalue().splitlines())
        return [line for line in parsed if line["event"] == event]

    def metrics(self):
        """As /metrics gives them to the admin."""
        return self.services.metrics.render().decode()

    def records(self):
        return list(self._settled().search(Filter()))

    def record(self, reply):
        (found,) = self._settled().find(reply.headers["x-hallucibot-id"])
        return found

    def _settled(self):
        """On a slow disk, records take the way of an outage."""
        eventually(lambda: not self.services.writer.outage and not self.services.spool.size())
        return self.services.store


@contextmanager
def serving(folder, *arguments):
    port = free_port()
    command = ["hallucibot_gateway", "serve", "--port", str(port), *map(str, arguments)]
    with running(command, f"http://127.0.0.1:{port}/readyz", folder / "output.log") as process:
        yield Client(port), process


def run_command(*arguments, **options):
    command = [sys.executable, "-m", "hallucibot_gateway", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
