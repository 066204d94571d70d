"""What the gateway, the LiteLLM plugin and the sidecar must all do. Each supplies `host`."""

import json
import shutil
import sqlite3
from pathlib import Path

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from ruamel.yaml import YAML

from hallucibot_guard import Guard
from hallucibot_guard.audit.store import AuditStore, Filter
from support.apis import API_ERRORS, APIS, ask, every_api
from support.gateway import BLOCK, EASY, RETRIEVE, REWRITE, RISKY, chat, eventually, when_risky
from support.upstream import REWRITTEN, saying

CITING = "<context>The manual is at https://a.example/real</context>\nWhere is the manual?"
REAL, FAKE = "It is at https://a.example/real", "It is at https://a.example/fake"


def _checking(**settings):
    return {"rules": [{"name": "all", "action": "pass", "check": {"by": "citations", **settings}}]}


def _for_both(make):
    """A policy names one stronger model for each protocol."""
    claude = make("claude-strong")["rules"][0]
    claude |= {"name": "claude", "when": {**claude.get("when", {}), "model": "claude-*"}}
    return {"rules": [claude, *make("strong")["rules"]]}


POLICIES = {
    "blocking": when_risky({**BLOCK, "message": "Ask a person."}),
    "polite": when_risky({**BLOCK, "message": "Ask a person.", "reply": "message"}),
    "shadow": when_risky(BLOCK, mode="shadow"),
    "rewriting": when_risky(REWRITE),
    "retrieving": when_risky(RETRIEVE),
    "sourcing": when_risky({**RETRIEVE, "show_sources": True}),
    "rerouting": _for_both(lambda model: when_risky({"action": "escalate", "model": model})),
    "recording": _checking(),
    "warning": _checking(on_fail={"action": "warn", "message": "Careful."}),
    "flowing": _checking(on_fail={"action": "warn", "message": "Careful."}, stream="verdict"),
    "cutting": _checking(on_fail=BLOCK, stream="verdict"),
    "withholding": _checking(on_fail=BLOCK),
    "replacing": _checking(on_fail={**BLOCK, "reply": "message", "message": "Unsure."}),
    "retrying": _for_both(lambda model: _checking(on_fail={"action": "escalate", "model": model})),
    "sampling": _checking(by="agreement", samples=2),
    "crashing": _checking(by="faulty", on_fail=BLOCK) | {"on_error": "block"},
    "limited": when_risky(REWRITE),
}
LIMITS = {"limited": {"models": ["m"], "requests_per_minute": 2}}
CHANGING_THE_MODEL = ("rerouting", "retrying")
EXAMPLE = Path(__file__).parents[2] / "examples/plugins"


def shared_config(folder, upstream, *, keyed=False, without=()):
    """A team for each policy, and the team `shop` of the example with plugins."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    example = YAML(typ="safe").load(folder / "hallucibot.yaml")
    for name, policy in POLICIES.items():
        (folder / f"{name}.yaml").write_text(json.dumps(policy))
    teams = {
        name: {"policy": f"{name}.yaml", "keys": [f"sk-{name}"] if keyed else None}
        | LIMITS.get(name, {})
        for name in [*POLICIES, "shop"]
        if name not in without
    }
    search = {"type": "http", "url": f"{upstream.origin}/search"}
    return {
        "plugins": [*example["plugins"], str(Path(__file__).with_name("faulty_plugin.py"))],
        "retrievers": {"search": search, **example["retrievers"]},
        "tracing": {"endpoint": upstream.origin},
        "teams": teams,
    }


class Host:
    """`kind` is gateway, plugin or sidecar. Behind the last, LiteLLM shows none of our headers,
    and words our errors itself."""

    def __init__(self, kind, origin, upstream, folder):
        self.origin, self.upstream, self.folder = origin, upstream, folder
        self.kind, self.is_sidecar = kind, kind == "sidecar"
        self.store = AuditStore(f"sqlite:///{folder}/audit.db")

    def reset(self):
        self.upstream.script(saying(m=FAKE, strong=REAL))
        for seen in self.upstream.seen.values():
            seen.clear()
        return self

    def record(self, headers):
        def found():
            name = headers["x-litellm-call-id" if self.is_sidecar else "x-hallucibot-id"]
            if not (stored := self.store.find(name)):
                return None
            (record,) = stored
            is_done = record["outcome"] != "streaming"
            return is_done and all(v["status"] != "pending" for v in record["verdicts"]) and record

        return eventually(found)

    def shows(self, headers, **wanted):
        return self.is_sidecar or {n: headers[f"x-hallucibot-{n}"] for n in wanted} == wanted

    def latest(self, team):
        return next(self.store.search(Filter(team), newest_first=True))


@every_api
@pytest.mark.parametrize("api", APIS)
class Contract:
    @pytest.fixture
    def send(self, host, api, stream):
        model = "claude-m" if api == "messages" else "m"
        return lambda team, text: ask(host.origin, f"sk-{team}", api, stream, text, model)

    def test_a_pass_is_scored_and_recorded(self, host, send, scorer, stream):
        got = send("blocking", EASY)
        record, risk = host.record(got.headers), Guard(scorer=scorer).score(EASY).risk
        assert (got.text, record["risk"]) == (FAKE, risk)
        assert host.shows(got.headers, action="pass", risk=f"{risk:.4f}")
        found = [record[name] for name in ("team", "status", "outcome", "stream")]
        assert found == ["blocking", 200, "complete", stream and not host.is_sidecar]
        assert record["completion_id"] and b"hallucibot" not in host.upstream.requests[0].raw

    def test_a_block_is_one_400_and_no_call(self, host, send):
        with pytest.raises(API_ERRORS, match=r"Ask a person\.") as raised:
            send("blocking", RISKY)
        reply, record = raised.value.response, host.latest("blocking")
        assert (record["action"], record["status"], host.upstream.requests) == ("block", 400, [])
        assert reply.status_code == 400 and host.shows(reply.headers, id=record["id"])
        if not host.is_sidecar:
            error = reply.json()["error"]
            assert (error["type"], error["message"]) == ("hallucination_risk", "Ask a person.")
            assert reply.headers["x-should-retry"] == "false"

    def test_a_polite_block_reads_as_an_answer(self, host, send):
        if host.is_sidecar:
            with pytest.raises(API_ERRORS, match=r"Ask a person\."):
                send("polite", RISKY)
        else:
            got = send("polite", RISKY)
            assert got.text == "Ask a person." and host.shows(got.headers, action="block")
        assert host.latest("polite")["outcome"] == "complete" and not host.upstream.requests

    def test_shadow_mode_changes_nothing(self, host, send):
        got = send("shadow", RISKY)
        assert (got.text, host.record(got.headers)["decided"]) == (FAKE, "block")
        assert host.shows(got.headers, would="block")

    @pytest.mark.parametrize(("team", "sent"), [("rewriting", REWRITTEN), ("retrieving", "20,000")])
    def test_the_upstream_sees_the_edit(self, host, send, team, sent):
        record = host.record(send(team, RISKY).headers)
        (seen,) = host.upstream.requests
        assert sent in seen.raw.decode() and record["action"] == record["decided"] != "pass"

    def test_sources_come_back_with_the_answer(self, host, send):
        if host.is_sidecar:
            pytest.skip("it shows no sources")
        got = send("sourcing", RISKY)
        assert got.text == f"{FAKE}\n\nSources:\n- p1" and host.record(got.headers)["answered"]
        assert host.shows(got.headers, sources='[{"title":"p1","url":null}]')

    def test_another_model_answers(self, host, send):
        if host.is_sidecar:
            pytest.skip("it refuses such a policy at load")
        got = send("rerouting", RISKY)
        assert got.text == REAL and host.record(got.headers)["model_used"].endswith("strong")

    def test_a_verdict_is_recorded(self, host, send):
        got = send("recording", CITING)
        assert (got.text, host.record(got.headers)["verdicts"][0]["verdict"]) == (FAKE, "fail")

    @pytest.mark.parametrize("team", ["warning", "flowing"])
    def test_a_warning_is_appended(self, host, send, team, api, stream):
        got = send(team, CITING)
        assert host.record(got.headers)["action"] == "warn"
        is_dropped = host.is_sidecar and stream and api != "responses"  # By LiteLLM.
        assert got.text == (FAKE if is_dropped else f"{FAKE}\n\nCareful.")
        assert team == "flowing" or host.shows(got.headers, check="fail")

    def test_a_failed_answer_is_withheld(self, host, send):
        with pytest.raises(API_ERRORS, match="withheld") as raised:
            send("withholding", CITING)
        assert (record := host.latest("withholding"))["action"] == "block"
        if not host.is_sidecar:
            reply = raised.value.response
            assert (reply.status_code, reply.json()["error"]["type"]) == (400, "hallucination_risk")
            assert host.shows(reply.headers, action="block", id=record["id"])
            assert send("replacing", CITING).text == "Unsure."

    def test_a_flowing_answer_that_fails_ends_in_an_error(self, send):
        with pytest.raises(API_ERRORS, match="withheld"):
            send("cutting", CITING)

    def test_a_failed_answer_is_asked_again(self, host, send):
        if host.is_sidecar:
            pytest.skip("it refuses such a policy at load")
        got = send("retrying", CITING)
        record = host.record(got.headers)
        assert (got.text, [each["verdict"] for each in record["verdicts"]]) == (
            REAL,
            ["fail", "pass"],
        )
        asked = [each["model_used"].removeprefix("claude-") for each in record["attempts"]]
        assert asked == ["m", "strong"]

    def test_samples_are_drawn_on_the_same_api(self, host, send):
        host.upstream.script(saying(m="Canberra is the capital."))
        record = host.record(send("sampling", EASY).headers)
        assert record["verdicts"][0]["verdict"] == "pass" and len(host.upstream.requests) == 3
        assert host.is_sidecar or len({seen.path for seen in host.upstream.requests}) == 1

    def test_the_example_with_plugins(self, host, send, stream):
        for question, sent, action in (
            ("What does RMA stand for?", "on its parcel", "escalate"),
            ("Shipping?", "ask what is meant", "instruct"),
        ):
            assert host.record(send("shop", question).headers)["action"] == action
            assert sent in host.upstream.requests[-1].raw.decode()
        host.upstream.script(saying(m="It is 9 €."))
        handed_off = "Please write to sales@example.com."
        if host.is_sidecar:  # LiteLLM would drop another text on a stream.
            with pytest.raises(API_ERRORS, match=handed_off):
                send("shop", "What does shipping cost?")
            (verdict,) = host.latest("shop")["verdicts"]
        else:
            got = send("shop", "What does shipping cost?")
            assert got.text == handed_off
            (verdict,) = host.record(got.headers)["verdicts"]
        assert (verdict["by"], verdict["acted"]) == ("no_prices", "hand_off")

    def test_a_plugin_that_raises_follows_on_error(self, host, send):
        with pytest.raises(API_ERRORS, match=r"raised KeyError at faulty_plugin\.py"):
            send("crashing", EASY)
        record = host.latest("crashing")
        assert (record["action"], record["status"], record["failed_stage"]) == (
            "block",
            503,
            "check",
        )


class OnceContract:
    """What does not depend on the API."""

    def post(self, host, team, body, **headers):
        headers["authorization"] = f"Bearer sk-{team}"
        return httpx.post(
            f"{host.origin}/v1/chat/completions", json=body, headers=headers, timeout=60
        )

    def test_a_teams_limits_apply_wherever_they_are_not_litellms(self, host):
        bodies = [chat(RISKY, model="strong"), chat(), chat()]
        replies = [self.post(host, "limited", body) for body in bodies]
        statuses = [record["status"] for record in host.store.search(Filter("limited"))]
        assert statuses == ([200] * 3 if host.kind == "plugin" else [403, 200, 429])
        assert [reply.is_success for reply in replies] == [status == 200 for status in statuses]
        assert host.kind == "plugin" or not host.upstream.seen["rewriter"]

    def test_each_stage_has_a_span(self, host):
        record = host.record(self.post(host, "retrieving", chat(RISKY)).headers)

        def stages():
            sent = (
                ExportTraceServiceRequest.FromString(s.raw) for s in host.upstream.seen["traces"]
            )
            spans = [s for each in sent for s in each.resource_spans[0].scope_spans[0].spans]
            own = {span.trace_id for span in spans if record["id"] in str(span.attributes)}
            return {span.name.removeprefix("hallucibot.") for span in spans if span.trace_id in own}

        assert eventually(stages, 20) >= {"request", "score", "decide", "act", "audit"}

    def test_an_answer_whose_record_cannot_be_saved_is_withheld(self, host):
        database = sqlite3.connect(host.folder / "audit.db", check_same_thread=False)
        waiting = host.folder / "audit.db-waiting"

        async def break_the_store_and_answer(request):
            database.execute("BEGIN IMMEDIATE")
            shutil.rmtree(waiting, ignore_errors=True)
            waiting.write_text("not a folder")
            return await saying(m=FAKE)(request)

        host.upstream.script(break_the_store_and_answer)
        try:
            reply = self.post(host, "recording", chat(CITING))
        finally:
            database.close()
            waiting.unlink()
        assert not reply.is_success and "could not be audited" in reply.text
        assert FAKE not in reply.text
        host.reset().record(self.post(host, "blocking", chat()).headers)
