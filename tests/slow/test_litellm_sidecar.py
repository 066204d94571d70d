import httpx
import pytest
from ruamel.yaml import YAML

from hallucibot_gateway.sidecar import PATH
from support.apis import APIS
from support.clients import LITELLMS, ROOT, litellm_config, litellm_proxy
from support.contract import (
    CHANGING_THE_MODEL,
    CITING,
    FAKE,
    REAL,
    Contract,
    Host,
    OnceContract,
    shared_config,
)
from support.gateway import Gateway, chat, write_config
from support.upstream import Upstream, saying

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=LITELLMS)
def running(request, tmp_path_factory, scorer):
    """With the example's entry, so that what we tell operators to write is what we test."""
    folder, upstream = tmp_path_factory.mktemp("sidecar"), Upstream()
    shared = shared_config(folder, upstream, without=CHANGING_THE_MODEL)
    gateway = Gateway(write_config(folder, upstream, litellm={"keys": ["ours"]}, **shared), scorer)
    (entry,) = YAML(typ="safe").load(ROOT / "examples/litellm/sidecar.yaml")["guardrails"]
    guardrail = entry["litellm_params"] | {"api_base": gateway.origin, "api_key": "ours"}
    with litellm_proxy(litellm_config(folder, upstream, guardrail), request.param) as origin:
        host = Host("sidecar", origin, upstream, folder)
        host.gateway = gateway
        yield host
    gateway.close()
    upstream.close()


@pytest.fixture
def host(running):
    return running.reset()


class TestSidecar(Contract):
    pass


class TestSidecarOnce(OnceContract):
    pass


@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/responses"])
def test_the_record_names_the_real_key_whatever_the_client_claims(host, path):
    claims = {"user_api_key_alias": "other", "user_api_key_user_id": "other"}
    body = {"model": "m", "input": "Hello"} if "responses" in path else chat()
    headers = {"authorization": "Bearer sk-blocking", "x-litellm-session-id": "session-12345"}
    body |= {"metadata": claims, "litellm_metadata": claims}
    record = host.record(httpx.post(host.origin + path, json=body, headers=headers).headers)
    named = record["key_name"], record["key_owner"], record["session_id"]
    assert named == ("blocking-key", "blocking-owner", "session-12345")


def stream_bytes(host, api):
    path = {"chat": "chat/completions"}.get(api, api)
    said = {"messages": [{"role": "user", "content": CITING}], "max_tokens": 50}
    body = {"input": CITING} if api == "responses" else said
    body |= {"model": "claude-m" if api == "messages" else "m", "stream": True}
    headers = {"authorization": "Bearer sk-withholding"}
    return httpx.post(f"{host.origin}/v1/{path}", json=body, headers=headers, timeout=60).text


@pytest.mark.parametrize("api", APIS)
def test_no_word_of_a_checked_stream_leaves_unless_it_passes(host, api):
    got = stream_bytes(host, api)
    assert "withheld" in got and FAKE[3:] not in got
    host.upstream.script(saying(m=REAL))
    assert REAL[3:] in stream_bytes(host, api)
    assert [each["verdict"] for each in host.latest("withholding")["verdicts"]] == ["pass"]


@pytest.mark.parametrize("api", APIS)
def test_a_stream_is_withheld_if_the_sidecar_has_lost_its_request(host, api):
    routes = host.gateway.server.config.app.routes
    sidecar = next(route.endpoint.__self__ for route in routes if route.path == PATH)

    async def restart_and_answer(request):
        sidecar.__init__(host.gateway.services)
        return await saying(m=REAL)(request)

    host.upstream.script(restart_and_answer)
    got = stream_bytes(host, api)
    assert "could not be checked" in got and REAL[3:] not in got
