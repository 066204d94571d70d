"""An agent framework's own loop through the gateway, and agents behind the LiteLLM plugin."""

import json
import os
import subprocess

import pytest

from support.agents import GOOD, POLICIES, AgentContract, acting, checking
from support.clients import ROOT, litellm_config, litellm_proxy, programs
from support.gateway import KEY
from support.upstream import Upstream

pytestmark = pytest.mark.slow
TRUE = "Sorry, I couldn't refund you. The order is outside the return window."


@pytest.mark.parametrize("by", ["tools", "auto"])
def test_langchains_loop_runs_only_the_good_calls(start, upstream, by):
    answers = [
        ["Let me look.", ("get_order", {"order_id": "48231"})],
        ["Let me look.", ("get_order", {"order_id": "48213"})],
        [("refund", {"order_id": "48213", "amount": 99})],
        [GOOD],
        *[["I've refunded you."]] * (by == "auto"),
        [TRUE],
    ]
    upstream.script(acting(*answers))
    gateway = start(checking(by, {"action": "repair"}))
    command = [programs() / "python", ROOT / "examples/clients/langchain_agent.py"]
    given = {"GATEWAY_URL": f"{gateway.origin}/v1", "GATEWAY_KEY": KEY}
    done = subprocess.run(command, env=os.environ | given, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["get_order 48213", "refund 48213 64.5", TRUE], done.stderr
    last = upstream.requests[4].json["messages"]
    called = [call["id"] for turn in last for call in turn.get("tool_calls", ())]
    assert called == [turn["tool_call_id"] for turn in last if turn["role"] == "tool"]
    assert called == ["call_2_1", "call_4_0"]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder, upstream = tmp_path_factory.mktemp("agents"), Upstream()
    for name, policy in POLICIES.items():
        (folder / f"{name}.yaml").write_text(json.dumps(policy))
    teams = {name: {"policy": f"{name}.yaml"} for name in POLICIES}
    (folder / "hallucibot.yaml").write_text(json.dumps({"teams": teams}))
    guard = {"guardrail": "hallucibot_guard.litellm.HallucibotGuardrail"}
    config = litellm_config(folder, upstream, guard | {"hallucibot_config": "hallucibot.yaml"})
    with litellm_proxy(config, "newest") as origin:
        yield origin, upstream
    upstream.close()


class TestPlugin(AgentContract):
    pass
