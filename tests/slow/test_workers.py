import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from support.gateway import ADMIN_KEY, KEY, chat, eventually, run_command, serving, write_config
from support.programs import is_open
from support.upstream import delta, streaming

pytestmark = pytest.mark.slow
CLOSING = {"authorization": f"Bearer {KEY}", "connection": "close"}


def workers(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def counted(client):
    text = client.http.get("/metrics", headers={"authorization": f"Bearer {ADMIN_KEY}"}).text
    lines = re.findall(r"^hallucibot_requests_total.* (\S+)$", text, re.M)
    return sum(map(float, lines))


def test_limits_counters_and_records_are_shared_and_a_dead_worker_is_replaced(tmp_path, upstream):
    write_config(tmp_path, upstream, team={"requests_per_minute": 60}, admin_key=ADMIN_KEY)
    log = tmp_path / "output.log"
    with serving(tmp_path, "--workers", 2) as (client, process), ThreadPoolExecutor(8) as pool:

        def ask(count):
            replies = pool.map(lambda _: client.post(chat(), headers=CLOSING), range(count))
            return Counter(reply.status_code for reply in replies)

        eventually(lambda: "with 2 workers" in log.read_text(), 60)
        first, second = workers(process)
        for resting in (first, second):
            resting.suspend()
            assert ask(20) == {200: 20}
            eventually(lambda: log.read_text().count('"event": "request"') % 20 == 0)
            resting.resume()
        first.kill()
        eventually(lambda: "worker_died" in log.read_text() and len(workers(process)) == 2)
        assert ask(40) == {200: 20, 429: 20}
        eventually(lambda: counted(client) == 80)
        assert client.post({}, "/beta/litellm_basic_guardrail_api").status_code == 404
    assert len(run_command("audit", "export").stdout.splitlines()) == 80


def test_sigterm_drains_the_workers_streams(tmp_path, upstream):
    write_config(tmp_path, upstream)
    upstream.script(streaming(delta(content="a"), 1.5, delta("stop"), b"data: [DONE]\n\n"))
    with serving(tmp_path, "--workers", 2) as (client, process):
        with client.http.stream("POST", "/v1/chat/completions", json=chat(stream=True)) as reply:
            process.terminate()
            assert reply.read().endswith(b"[DONE]\n\n")
        assert process.wait(30) == 0
    assert json.loads(run_command("audit", "export").stdout)["outcome"] == "complete"


def test_workers_do_not_outlive_their_parent(tmp_path, upstream):
    write_config(tmp_path, upstream)
    with serving(tmp_path, "--workers", 2) as (client, process):
        process.kill()
        eventually(lambda: not is_open(client.port), 60)
        with pytest.raises(httpx.TransportError):
            client.post(chat())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"scorer": {"bundle": "nowhere"}}, "not a model bundle"), ({"litellm": {}}, "--workers 1")],
)
def test_a_mistake_is_told_once(tmp_path, upstream, settings, cause):
    write_config(tmp_path, upstream, **settings)
    done = run_command("serve", "--port", 0, "--workers", 3)
    assert (done.returncode, done.stderr.count(cause)) == (2, 1) and "Traceback" not in done.stderr
