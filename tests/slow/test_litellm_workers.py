"""The plugin in a LiteLLM of two workers, which keeps no Prometheus metrics of its own."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from support.clients import MASTER_KEY, litellm_config, litellm_proxy
from support.gateway import BLOCK, chat, eventually
from support.upstream import replying

pytestmark = pytest.mark.slow
TWO_WORKERS = ("--num_workers", "2", "--timeout_worker_healthcheck", "120")
GUARD = {
    "guardrail": "hallucibot_guard.litellm.HallucibotGuardrail",
    "hallucibot_config": "hallucibot.yaml",
}


def test_workers_sum_their_metrics_and_alert_once(tmp_path, upstream, new_upstream):
    receiver = new_upstream()
    receiver.script(replying(b"ok"))
    ours = {"baseline": "company.yaml", "default_policy": "off.yaml"}
    files = {
        "hallucibot": ours | {"alerts": {"webhook": f"{receiver.origin}/T0KEN"}},
        "company": {"rules": [{"name": "all", **BLOCK}]},
        "off": {"mode": "off", "rules": []},
    }
    for name, content in files.items():
        (tmp_path / f"{name}.yaml").write_text(json.dumps(content))
    config = litellm_config(tmp_path, upstream, GUARD)

    with litellm_proxy(config, "oldest", *TWO_WORKERS, TMPDIR=str(tmp_path)) as origin:

        def post(path, body):
            headers = {"authorization": "Bearer sk-a"}
            return httpx.post(origin + path, json=body, headers=headers, timeout=60).status_code

        def metrics():
            admin = {"authorization": f"Bearer {MASTER_KEY}"}
            return httpx.get(f"{origin}/hallucibot/metrics", headers=admin, timeout=60).text

        eventually(lambda: len([*tmp_path.glob("hallucibot-*/worker-*")]) == 2, 120)
        with ThreadPoolExecutor(8) as pool:
            assert {*pool.map(post, ["/v1/chat/completions"] * 40, [chat()] * 40)} == {400}
        assert post("/v1/completions", {"model": "m", "prompt": "Hi"}) == 400
        total = 'hallucibot_requests_total{action="block",team="a"} 40.0'
        eventually(lambda: total in metrics())
        assert all(total in metrics() for _ in range(10))
        eventually(lambda: receiver.requests, 20)
    (seen,) = receiver.requests
    assert [each["name"] for each in seen.json["alerts"]] == ["HallucibotBlocksJumped"]
    assert "T0KEN" not in next(tmp_path.glob("*.log")).read_text()
