"""What only a real process can show: kills, memory, sockets and everything that it prints."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
from starlette.middleware.cors import CORSMiddleware

from hallucibot_gateway.app import create_app
from support.gateway import (
    KEY,
    RETRIEVE,
    REWRITE,
    UPSTREAM_KEY,
    Gateway,
    chat,
    eventually,
    run_command,
    serving,
    when_risky,
    write_config,
)
from support.upstream import delta, ordinary, replying, streaming


def test_with_only_an_upstream_it_observes(tmp_path, upstream):
    with serving(tmp_path, "--upstream", upstream.origin) as (client, _):
        reply = client.post(chat())
    assert (reply.status_code, reply.headers["x-hallucibot-policy"]) == (200, "observe")
    assert upstream.requests[0].path == "/v1/chat/completions"
    assert upstream.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert (
        json.loads(run_command("audit", "export").stdout)["id"] == reply.headers["x-hallucibot-id"]
    )


def test_after_a_kill_every_reply_has_its_record(tmp_path, upstream):
    answered = []

    def ask_until_killed(stream):
        with suppress(httpx.TransportError):
            for _ in range(5000):
                with client.http.stream(
                    "POST", "/v1/chat/completions", json=chat(stream=stream)
                ) as r:
                    answered.append(r.headers["x-hallucibot-id"])

    write_config(tmp_path, upstream)
    with serving(tmp_path) as (client, process), ThreadPoolExecutor(8) as pool:
        asking = [pool.submit(ask_until_killed, stream) for stream in [True, False] * 4]
        eventually(lambda: len(answered) > 200, 60)
        process.kill()
        for each in asking:
            each.result()
    exported = run_command("audit", "export").stdout.splitlines()
    assert set(answered) <= {json.loads(line)["id"] for line in exported}


def test_no_key_or_prompt_reaches_any_output_on_any_error_path(tmp_path, upstream):
    marker, wrong = "Quuxbarge", "sk-wrong-key-0123456789"
    echo = f"{marker} {UPSTREAM_KEY}"
    policy = when_risky({**RETRIEVE, "when": {}, "otherwise": REWRITE})
    config = write_config(tmp_path, upstream, policy, audit={"text": "none"})
    body = chat(f"Who founded {marker}?")
    with serving(tmp_path) as (client, _):
        client.post(body, key=wrong, params={"key": wrong})
        client.post(body, f"/v1/{KEY}")
        client.post(json.dumps(body).encode()[:-1])
        client.post({"messages": marker})
        client.post({"question": [marker, 1]}, "/v1/guard/score")
        for fault in (
            replying({"error": {"message": echo}}, 401),
            replying({"passages": echo}),
            replying({"passages": []}),
            streaming(delta(content=echo), "drop"),
            streaming(f'data: {{"error": "{echo}"}}\n\n'.encode()),
        ):
            upstream.script(fault, search=fault, rewriter=fault)
            client.post(body)
        config.write_text(f"teams:\n  a: {{keys: [{KEY}, {{]}}\n")
        eventually(lambda: "reload_refused" in (tmp_path / "output.log").read_text())
    written = b"".join(
        p.read_bytes() for p in [tmp_path / "output.log", *tmp_path.glob("audit.db*")]
    )
    assert written.count(b'"event": "request"') == 10
    for secret in (marker, wrong, KEY, UPSTREAM_KEY):
        assert secret.encode() not in written


def test_long_prompts_leave_it_prompt_and_its_memory_bounded(tmp_path, upstream):
    write_config(tmp_path, upstream)
    texts = ["word " * 200_000 + "Who wrote Emma?", "x" * 15_000, "é" * 500_000, "a? " * 1300]
    with serving(tmp_path) as (client, process), ThreadPoolExecutor(1) as pool:
        client.post(chat())
        before = psutil.Process(process.pid).memory_info().rss
        asking = pool.submit(lambda: [client.post(chat(t)).status_code for t in texts * 5])
        waits = []
        while not asking.done():
            began = time.monotonic()
            client.http.get("/healthz")
            waits.append(time.monotonic() - began)
        assert set(asking.result()) == {200} and max(waits) < 0.5
        assert psutil.Process(process.pid).memory_info().rss - before < 100 << 20


def test_sockets_and_memory_stay_flat_over_aborted_streams(tmp_path, upstream):
    def abort_streams(count):
        for _ in range(count):
            with client.start_request(chat(stream=True)) as connection:
                connection.recv(100)

    write_config(tmp_path, upstream)
    upstream.script(streaming(delta(content="a"), 60.0))
    with serving(tmp_path) as (client, process):
        gateway = psutil.Process(process.pid)
        abort_streams(50)
        sockets, memory = len(gateway.net_connections()), gateway.memory_info().rss
        abort_streams(300)
        eventually(lambda: len(gateway.net_connections()) <= sockets)
        assert gateway.memory_info().rss - memory < 10 << 20
        upstream.script(ordinary)
        assert client.post(chat()).status_code == 200
    assert len(run_command("audit", "export").stdout.splitlines()) == 351


def test_starting_needs_no_torch_and_no_network(tmp_path, upstream):
    program = """
import os, sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
import hallucibot_gateway.cli
from hallucibot_gateway.app import create_app
from hallucibot_gateway.services import Services
from hallucibot_guard import Guard
create_app(Services(Guard.from_config("hallucibot.yaml")))
heavy = {"torch", "transformers", "huggingface_hub"} & set(sys.modules)
print(heavy, os.environ["ORT_DISABLE_TELEMETRY"])
"""
    write_config(tmp_path, upstream)
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set() 1\n"


def test_a_program_can_add_to_the_fastapi_application(tmp_path, upstream, scorer):
    def with_a_route(*parts):
        app = create_app(*parts)
        app.get("/own")(lambda: {"own": True})
        app.add_middleware(CORSMiddleware, allow_origins=["https://a.example"])
        return app

    gateway = Gateway(write_config(tmp_path, upstream), scorer, make_app=with_a_route)
    try:
        assert gateway.post(chat()).status_code == 200 and gateway.http.get("/own").json()["own"]
        reply = gateway.post(chat(), headers={"origin": "https://a.example"})
        assert reply.headers["access-control-allow-origin"] == "https://a.example"
        assert {"/own", "/readyz"} < gateway.http.get("/openapi.json").json()["paths"].keys()
        assert gateway.http.get("/nowhere").json()["error"]["code"] == "unknown_route"
    finally:
        gateway.close()
