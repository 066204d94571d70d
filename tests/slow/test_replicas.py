"""deploy/'s own config and nginx.conf, with real nginx, PostgreSQL and Redis."""

import json
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from hallucibot_gateway.demo.processes import free_port
from support.gateway import ADMIN_KEY, KEY, Client, chat, eventually, run_command, serving
from support.programs import listening, program, redis

pytestmark = pytest.mark.slow
DEPLOY = Path(__file__).parents[2] / "deploy"
LIMIT, SENT = 300, 500


def nginx(folder, port, replicas):
    text = (DEPLOY / "nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    for number, replica in enumerate(replicas, 1):
        text = text.replace(f"gateway-{number}:8080", f"127.0.0.1:{replica.port}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    text = text.replace("http {", "http {" + "".join(f"{k}_temp_path {folder};" for k in kinds))
    (folder / "nginx.conf").write_text(text)
    alone = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/nginx.log;"
    return listening(port, program("nginx"), "-c", folder / "nginx.conf", "-g", alone)


def test_one_of_two_replicas_is_killed_under_load(tmp_path, upstream, database, monkeypatch):
    text = (DEPLOY / "config/hallucibot.yaml").read_text()
    (tmp_path / "hallucibot.yaml").write_text(text.replace("6000", str(LIMIT)))
    front, limiter, replies = free_port(), free_port(), []
    keys = {"UPSTREAM_KEY": "none", "TEAM_KEY": KEY, "ADMIN_KEY": ADMIN_KEY}
    urls = {
        "UPSTREAM": upstream.url,
        "AUDIT": database.url,
        "REDIS": f"valkey://127.0.0.1:{limiter}",
    }
    for name, value in (keys | {f"{name}_URL": url for name, url in urls.items()}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("WAITING_FOLDER", str(tmp_path / "waiting"))

    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        stack.enter_context(redis(limiter))
        for name in "ab":
            (tmp_path / name).mkdir()
        (one, doomed), (other, _) = (stack.enter_context(serving(tmp_path / n)) for n in "ab")
        stack.enter_context(nginx(tmp_path, front, [one, other]))
        client = Client(front)
        asking = pool.map(lambda _: replies.append(client.post(chat())), range(SENT))
        eventually(lambda: len(replies) > LIMIT // 2, 40)
        doomed.kill()
        list(asking)

    statuses = Counter(reply.status_code for reply in replies)
    assert statuses.keys() <= {200, 429, 502} and statuses[502] <= 8
    assert LIMIT - statuses[502] <= statuses[200] <= len(upstream.requests) <= LIMIT
    assert all(1 <= int(r.headers["retry-after"]) <= 60 for r in replies if r.status_code == 429)
    assert all('"status": 200' in (tmp_path / n / "output.log").read_text() for n in "ab")
    stored = [json.loads(line)["id"] for line in run_command("audit", "export").stdout.splitlines()]
    answered = {r.headers["x-hallucibot-id"] for r in replies if r.status_code != 502}
    assert answered <= set(stored) and len(stored) == len(set(stored))


def test_nginx_keeps_the_scheme_of_a_proxy_before_it_and_passes_the_admin_key(start, tmp_path):
    gateway, client = start(admin_key=ADMIN_KEY), Client(front := free_port())

    def is_secure(**headers):
        headers["x-hallucibot-console"] = "1"
        reply = client.post({"key": ADMIN_KEY}, "/console/api/session", headers=headers)
        return "Secure" in reply.headers["set-cookie"]

    with nginx(tmp_path, front, [gateway, gateway]):
        schemes = ("https", "HTTPS, http", "http")
        assert [is_secure(**{"x-forwarded-proto": each}) for each in schemes] == [True, True, False]
        assert not is_secure() and client.http.get("/metrics").status_code == 401
        admin = {"authorization": f"Bearer {ADMIN_KEY}"}
        assert "hallucibot_tasks" in client.http.get("/metrics", headers=admin).text


def test_without_redis_a_replica_holds_the_limit_alone_and_then_returns_to_it(start):
    port = free_port()
    settings = {"limits": {"redis": f"redis://127.0.0.1:{port}"}}
    one, other = (start(team={"requests_per_minute": 3}, **settings) for _ in range(2))

    def statuses(gateway, count):
        return [gateway.post(chat()).status_code for _ in range(count)]

    with redis(port) as server:
        assert statuses(one, 2) + statuses(other, 2) == [200, 200, 200, 429]
        server.send_signal(signal.SIGSTOP)
        assert statuses(one, 2) == [200, 429]
        assert len(one.lines("limiter_failed")) == 1
        assert "hallucibot_limiter_errors_total 2" in one.metrics()
    with redis(port):
        import redis as client

        eventually(lambda: statuses(one, 1) and client.Redis("127.0.0.1", port).keys("hallucibot*"))
