"""deploy/'s own config and nginx.conf, with real nginx, PostgreSQL and Redis."""

import json
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard.audit.store import AuditStore, Filter
from support.contract import CITING, FAKE, REAL
from support.gateway import (
    ADMIN_KEY,
    BLOCK,
    KEY,
    REROUTE,
    Client,
    chat,
    eventually,
    run_command,
    serving,
    write_config,
)
from support.programs import listening, program, redis
from support.upstream import saying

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
    assert all('"status":200' in (tmp_path / n / "output.log").read_text() for n in "ab")
    stored = [json.loads(line)["id"] for line in run_command("audit", "export").stdout.splitlines()]
    answered = {r.headers["x-hallucibot-id"] for r in replies if r.status_code != 502}
    assert answered <= set(stored) and len(stored) == len(set(stored))


def test_two_replicas_keep_one_budget_and_one_rollout(tmp_path, upstream, database):
    again = {"by": "citations", "on_fail": REROUTE, "at_most": 0.25}
    rules = [{"name": "slowly", "when": {"question_matches": "Australia"}, "rollout": 0.5, **BLOCK}]
    rules += [{"name": "checked", "action": "pass", "check": again}]
    limiter, users = free_port(), [f"user-{number}" for number in range(30)]
    audit = {"url": database.url, "waiting": "waiting"}
    limits = {"redis": f"redis://127.0.0.1:{limiter}"}
    write_config(tmp_path, upstream, {"rules": rules}, audit=audit, limits=limits)
    upstream.script(saying(m=FAKE, strong=REAL))

    def blocked(replica):
        return {user for user in users if replica.post(chat(user=user)).status_code == 400}

    def asked_again(replica, count):
        replies = [replica.post(chat(CITING)) for _ in range(count)]
        return sum(REAL in reply.text for reply in replies)

    with ExitStack() as stack:
        stack.enter_context(redis(limiter))
        for name in "ab":
            (tmp_path / name).mkdir()
        (one, doomed), (other, _) = (stack.enter_context(serving(tmp_path / n)) for n in "ab")
        assert asked_again(one, 1) == 1
        # By itself, the other would begin with a budget of its own.
        assert asked_again(other, 3) == 0 and asked_again(other, 1) + asked_again(one, 15) == 4
        chosen = blocked(one)
        doomed.kill()
        assert 5 < len(chosen) < 25 and blocked(other) == chosen
    stored = run_command("audit", "export").stdout.splitlines()
    assert len(stored) == 20 + 2 * len(users)


def test_records_that_wait_outlive_their_replica(tmp_path, upstream, database):
    """As a pod's volume does, the folder passes to the replica that takes its place."""
    write_config(tmp_path, upstream, audit={"url": database.url, "waiting": "waiting"})
    with serving(tmp_path) as (replica, doomed):
        database.stop()
        answered = {replica.post(chat()).headers["x-hallucibot-id"] for _ in range(5)}
        doomed.kill()
    database.start()
    with serving(tmp_path), closing(AuditStore(database.url)) as store:
        eventually(lambda: {record["id"] for record in store.search(Filter())} == answered)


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
