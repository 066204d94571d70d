"""Real client libraries, and the parts of the gateway that need LiteLLM installed."""

import json
import os
import shutil
import subprocess

import httpx
import pytest

from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard import Guard
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.wire.chat import Chat
from support.apis import API_ERRORS, APIS, ask
from support.clients import CLIENTS, MASTER_KEY, ROOT, litellm_proxy, programs, started
from support.contract import CITING, FAKE, POLICIES
from support.gateway import BLOCK, EASY, KEY, RETRIEVE, REWRITE, RISKY, chat, when_risky
from support.upstream import REWRITTEN, replying, saying

pytestmark = pytest.mark.slow
DOCUMENT = "The Alder bridge opened in 1890. Ada Moor designed it."
QUESTION = "Who designed the Alder bridge?"
DOSAGE = {"name": "dosage", "when": {"question_matches": "dosage"}, **BLOCK, "message": "No."}


def run(gateway, *command):
    given = {"GATEWAY_URL": f"{gateway.origin}/v1", "GATEWAY_KEY": KEY}
    done = subprocess.run(command, env=os.environ | given, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize(("name", "asked"), [("langchain", 2), ("llamaindex", 5)])
def test_a_rag_pipeline_is_scored_as_if_its_parts_were_sent_apart(
    start, upstream, scorer, name, asked
):
    gateway = start(audit={"text": "all"})
    run(gateway, programs() / "python", ROOT / f"examples/clients/{name}_rag.py")
    records = gateway.records()
    for seen, record in zip(upstream.requests[:asked], records, strict=False):
        (source,) = find_question(Chat().turns(seen.json)).sources
        assert source.removeprefix("Source 1:\n") == DOCUMENT
        apart = Guard(scorer=scorer).score(QUESTION, context=source, model="gpt-4o-mini")
        assert (record["question"], record["risk"]) == (QUESTION, apart.risk) and apart.risk
    assert (records[asked]["skipped"], records[asked]["question"]) == ("background", "And when?")


@pytest.mark.parametrize(
    ("reply", "refused"),
    [("error", "blocked: No."), ("message", '"No."')],
    ids=["error", "message"],
)
def test_the_node_sdk(start, upstream, tmp_path, reply, refused):
    if not (programs() and (CLIENTS / "node_modules").exists()):
        pytest.skip("needs Node.js and npm")
    upstream.script(saying())
    warn = {
        "by": "citations",
        "stream": "verdict",
        "on_unchecked": {"action": "warn", "message": "!"},
    }
    gateway = start(
        {"rules": [DOSAGE | {"reply": reply}, {"name": "a", "action": "pass", "check": warn}]}
    )
    shutil.copy(ROOT / "examples/clients/node_client.mjs", tmp_path)
    (tmp_path / "node_modules").symlink_to(CLIENTS / "node_modules")
    said = [
        line.partition(": ")[2] for line in run(gateway, "node", "node_client.mjs").splitlines()
    ]
    assert said == ['"An answer.\\n\\n!"'] * 4 + [refused] * 4


def test_the_sidecar_behind_a_real_proxy(start, upstream, tmp_path):
    shutil.copytree(ROOT / "examples/litellm", tmp_path / "proxy")
    upstream.script(saying(**{"gpt-4o-mini": FAKE}))
    rules = [
        DOSAGE,
        {"name": "look", "when": {"question_matches": "warranty"}, **RETRIEVE},
        *when_risky(REWRITE)["rules"],
        *POLICIES["withholding"]["rules"],
    ]
    gateway = start({"rules": rules}, litellm={"keys": ["sidecar-key"]})
    given = {"SIDECAR_URL": gateway.origin, "SIDECAR_KEY": "sidecar-key", "UPSTREAM_API_KEY": "x"}
    with litellm_proxy(
        tmp_path / "proxy/sidecar.yaml", UPSTREAM_URL=upstream.url, **given
    ) as origin:
        for api in APIS:
            for stream in (False, True):

                def send(text, api=api, stream=stream):
                    return ask(origin, MASTER_KEY, api, stream, text, "chat")

                with pytest.raises(API_ERRORS, match=r"No\."):
                    send("Which dosage?")
                for text, sent in ((RISKY, REWRITTEN), ("How long is the warranty?", "20,000")):
                    assert send(text).text == FAKE and sent in upstream.requests[-1].raw.decode()
            with pytest.raises(API_ERRORS, match="withheld"):
                send(CITING, stream=False)
    each = ["block", "rewrite", "escalate"] * 2 + ["block"]
    assert [record["action"] for record in gateway.records()] == each * 3


def test_an_upstream_through_litellms_sdk(upstream, tmp_path):
    upstream.script(saying())
    settings = {"protocol": "litellm", "provider": "anthropic", "api_key": "provider-key"}
    config = {"upstreams": {"claude": {**settings, "base_url": upstream.origin}}}
    (tmp_path / "hallucibot.yaml").write_text(json.dumps(config | {"default_policy": "p.yaml"}))
    (tmp_path / "p.yaml").write_text(json.dumps(when_risky(REWRITE)))
    port = free_port()
    command = [programs() / "hallucibot", "serve", "--port", str(port)]
    with started(command, port, "/readyz", tmp_path) as origin:
        for api in APIS:
            for stream in (False, True):
                got = ask(origin, "client-key", api, stream, RISKY, "claude-haiku-4-5")
                seen = upstream.requests[-1]
                assert (got.text, got.headers["x-hallucibot-action"]) == ("An answer.", "rewrite")
                assert (seen.path, seen.headers["x-api-key"]) == ("/v1/messages", "provider-key")
                assert REWRITTEN in seen.raw.decode()

        url, before = f"{origin}/v1/chat/completions", len(upstream.requests)
        steered = httpx.post(url, json=chat(api_base=upstream.url))
        assert (steered.status_code, steered.json()["error"]["param"]) == (400, "api_base")
        upstream.script(replying({"error": {"message": "Slow."}}, 429, {"retry-after": "7"}))
        limited = httpx.post(url, json=chat(EASY))
        assert (limited.status_code, limited.headers["retry-after"]) == (429, "7")
        assert len(upstream.requests) == before + 1
