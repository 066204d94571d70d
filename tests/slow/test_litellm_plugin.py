import json
import shutil

import httpx
import pytest

from hallucibot_guard.audit.store import Filter
from support.apis import API_ERRORS, APIS, ask, every_api
from support.clients import MASTER_KEY, ROOT, litellm_config, litellm_proxy
from support.contract import CITING, FAKE, Contract, Host, OnceContract, shared_config
from support.gateway import BLOCK, EASY, RISKY, chat, eventually, when_risky
from support.upstream import Upstream, delta, replying, streaming

pytestmark = pytest.mark.slow
BILLS = """
from litellm.integrations.custom_logger import CustomLogger

class Bills(CustomLogger):
    async def async_log_success_event(self, kwargs, response_obj, start_time, end_time):
        logged = kwargs["standard_logging_object"]
        with open("bills.txt", "a") as file:
            print(logged["metadata"]["user_api_key_team_id"], logged["response_cost"], file=file)

bills = Bills()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plugin")


@pytest.fixture(scope="module")
def running(folder):
    upstream = Upstream()
    ours = shared_config(folder, upstream)
    ours["teams"]["late"] = {"policy": "late.yaml"}
    (folder / "late.yaml").write_text("rules: []")
    (folder / "hallucibot.yaml").write_text(json.dumps(ours))
    (folder / "bills.py").write_text(BILLS)
    guardrail = {
        "guardrail": "hallucibot_guard.litellm.HallucibotGuardrail",
        "hallucibot_config": "hallucibot.yaml",
    }
    config = litellm_config(
        folder, upstream, guardrail, litellm_settings={"callbacks": "bills.bills"}
    )
    with litellm_proxy(config) as origin:
        yield Host("plugin", origin, upstream, folder)
    upstream.close()


@pytest.fixture
def host(running):
    return running.reset()


def post(host, team, body, path="/v1/chat/completions"):
    return httpx.post(host.origin + path, json=body, headers={"authorization": f"Bearer sk-{team}"})


class TestPlugin(Contract):
    pass


class TestPluginOnce(OnceContract):
    pass


@pytest.mark.parametrize(("team", "question"), [("rerouting", RISKY), ("retrying", CITING)])
def test_a_key_never_reaches_a_model_that_litellm_denies_it(host, team, question):
    got = ask(host.origin, f"sk-{team}+m", "chat", False, question)
    assert [seen.json["model"] for seen in host.upstream.requests] == ["m"]
    assert got.text == FAKE and "does not allow" in host.record(got.headers)["error"]


def test_a_team_that_we_do_not_know_gets_the_default_policy(host):
    record = host.record(post(host, "newcomers", chat(RISKY, user="ann")).headers)
    assert (record["team"], record["policy"], record["user"]) == ("newcomers", "observe", "ann")


def test_no_field_or_route_gets_round_the_policy(host):
    metadata = {"user_api_key_team_id": "shadow", "hallucibot_id": "x"}
    assert post(host, "blocking", chat(RISKY, guardrails=[], metadata=metadata)).status_code == 400
    reply = post(host, "blocking", {"model": "m", "prompt": RISKY}, "/v1/completions")
    assert "bypass" in reply.text and not host.upstream.requests


@every_api
@pytest.mark.parametrize("api", APIS)
def test_an_upstreams_error_is_recorded(host, api, stream):
    host.upstream.script(replying({"error": {"message": "no"}}, 400))
    with pytest.raises(API_ERRORS):
        ask(
            host.origin,
            f"sk-failing-{api}-{stream}",
            api,
            stream,
            EASY,
            "claude-m" if api == "messages" else "m",
        )
    (record,) = host.store.search(Filter(f"failing-{api}-{stream}"))
    assert (record["status"], record["outcome"]) == (400, "failed")


def test_a_client_that_leaves_a_stream_is_recorded(host):
    host.upstream.script(streaming(delta(content="a"), delta(content="b"), 30.0))
    url, headers = f"{host.origin}/v1/chat/completions", {"authorization": "Bearer sk-a"}
    with httpx.stream("POST", url, json=chat(stream=True), headers=headers) as reply:
        next(reply.iter_raw())
    assert host.record(reply.headers)["outcome"] == "disconnected"


def test_a_rewrite_is_billed_to_the_key_and_a_block_is_free(host, folder):
    (bills := folder / "bills.txt").write_text("")
    for api in APIS:
        for stream in (False, True):
            ask(
                host.origin,
                "sk-polite",
                api,
                stream,
                RISKY,
                "claude-m" if api == "messages" else "m",
            )
    post(host, "rewriting", chat(RISKY))
    eventually(lambda: bills.read_text().count("rewriting") == 2)
    eventually(lambda: bills.read_text().count("polite") >= 6)
    lines = [line.split() for line in bills.read_text().splitlines()]
    assert {team for team, cost in lines if float(cost)} & {"polite", "rewriting"} == {"rewriting"}


@every_api
def test_a_chat_goes_on_after_a_polite_block(host, stream):
    previous = None
    for question in (RISKY, EASY, RISKY, RISKY, EASY):
        options = {"previous_response_id": previous} if previous else {}
        previous = ask(host.origin, "sk-polite", "responses", stream, question, **options).id
    first, second = (seen.json.get("previous_response_id") for seen in host.upstream.requests)
    assert first is None and second == "resp_up"
    with pytest.raises(API_ERRORS, match="403"):
        ask(host.origin, "sk-other", "responses", stream, EASY, previous_response_id=previous)


def test_a_changed_policy_applies_without_a_restart(host, folder):
    assert post(host, "late", chat(RISKY)).status_code == 200
    (folder / "late.yaml").write_text(json.dumps(when_risky(BLOCK)))
    eventually(lambda: post(host, "late", chat(RISKY)).status_code == 400)


def test_the_example(tmp_path, upstream):
    shutil.copytree(ROOT / "examples/litellm", tmp_path, dirs_exist_ok=True)
    given = {
        "SIDECAR_KEY": "unused",
        "UPSTREAM_URL": upstream.url,
        "OPENAI_API_KEY": "x",
    }
    with litellm_proxy(tmp_path / "plugin.yaml", **given) as origin:
        assert ask(origin, MASTER_KEY, "chat", False, EASY, "chat").text == "An answer."
        with pytest.raises(API_ERRORS, match="pharmacy"):
            ask(origin, MASTER_KEY, "chat", False, "What is the dosage of ibuprofen?", "chat")
