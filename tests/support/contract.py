"""What the gateway and the LiteLLM plugin must both do, on every API. Each supplies `host`."""

import json

import pytest

from support.apis import API_ERRORS, APIS, ask, every_api
from support.gateway import BLOCK, EASY, RETRIEVE, REWRITE, RISKY, eventually, when_risky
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
    "rerouting": _for_both(lambda model: when_risky({"action": "escalate", "model": model})),
    "recording": _checking(),
    "warning": _checking(on_fail={"action": "warn", "message": "Careful."}),
    "flowing": _checking(on_fail={"action": "warn", "message": "Careful."}, stream="verdict"),
    "cutting": _checking(on_fail=BLOCK, stream="verdict"),
    "withholding": _checking(on_fail=BLOCK),
    "replacing": _checking(on_fail={**BLOCK, "reply": "message", "message": "Unsure."}),
    "retrying": _for_both(lambda model: _checking(on_fail={"action": "escalate", "model": model})),
    "sampling": _checking(by="agreement", samples=2),
}


def write_teams(folder, keyed):
    for name, policy in POLICIES.items():
        (folder / f"{name}.yaml").write_text(json.dumps(policy))
    return {
        n: {"policy": f"{n}.yaml", **({"keys": [f"sk-{n}"]} if keyed else {})} for n in POLICIES
    }


class Host:
    def __init__(self, origin, upstream, store):
        self.origin, self.upstream, self.store = origin, upstream, store

    def reset(self):
        self.upstream.script(saying(m=FAKE, strong=REAL))
        for seen in self.upstream.seen.values():
            seen.clear()
        return self

    def record(self, headers, **wanted):
        def found():
            if not (stored := self.store.find(headers["x-hallucibot-id"])):
                return None
            (record,) = stored
            is_done = record["outcome"] != "streaming"
            return is_done and all(v["status"] != "pending" for v in record["verdicts"]) and record

        return eventually(found)


@every_api
@pytest.mark.parametrize("api", APIS)
class Contract:
    @pytest.fixture
    def send(self, host, api, stream):
        model = "claude-m" if api == "messages" else "m"
        return lambda team, text: ask(host.origin, f"sk-{team}", api, stream, text, model)

    def test_a_pass_is_scored_and_recorded(self, host, send, scorer, stream):
        from hallucibot_guard import Guard

        got = send("blocking", EASY)
        record = host.record(got.headers)
        assert (got.text, got.headers["x-hallucibot-action"]) == (FAKE, "pass")
        risk = Guard(scorer=scorer).score(EASY).risk
        assert float(got.headers["x-hallucibot-risk"]) == record["risk"] == risk
        found = [record[name] for name in ("team", "status", "outcome", "stream")]
        assert found == ["blocking", 200, "complete", stream] and record["completion_id"]
        assert b"hallucibot" not in host.upstream.requests[0].raw

    def test_a_block_is_one_400_and_no_call(self, host, send):
        with pytest.raises(API_ERRORS) as raised:
            send("blocking", RISKY)
        reply = raised.value.response
        error = reply.json()["error"]
        assert (error["type"], error["message"]) == ("hallucination_risk", "Ask a person.")
        assert (reply.status_code, reply.headers["x-should-retry"]) == (400, "false")
        record = host.record(reply.headers)
        assert (record["action"], record["status"], host.upstream.requests) == ("block", 400, [])

    def test_a_polite_block_reads_as_an_answer(self, host, send):
        got = send("polite", RISKY)
        assert (got.text, got.headers["x-hallucibot-action"]) == ("Ask a person.", "block")
        assert host.record(got.headers)["outcome"] == "complete" and not host.upstream.requests

    def test_shadow_mode_changes_nothing(self, send):
        got = send("shadow", RISKY)
        assert (got.text, got.headers["x-hallucibot-would"]) == (FAKE, "block")

    @pytest.mark.parametrize(("team", "sent"), [("rewriting", REWRITTEN), ("retrieving", "20,000")])
    def test_the_upstream_sees_the_edit(self, host, send, team, sent):
        record = host.record(send(team, RISKY).headers)
        (seen,) = host.upstream.requests
        assert sent in seen.raw.decode() and record["action"] == record["decided"] != "pass"

    def test_another_model_answers(self, host, send):
        got = send("rerouting", RISKY)
        assert got.text == REAL and host.record(got.headers)["model_used"].endswith("strong")

    def test_a_verdict_is_recorded(self, host, send):
        got = send("recording", CITING)
        assert (got.text, host.record(got.headers)["verdicts"][0]["verdict"]) == (FAKE, "fail")

    @pytest.mark.parametrize("team", ["warning", "flowing"])
    def test_a_warning_is_appended(self, host, send, team):
        got = send(team, CITING)
        assert (got.text, host.record(got.headers)["action"]) == (f"{FAKE}\n\nCareful.", "warn")
        assert team == "flowing" or got.headers["x-hallucibot-check"] == "fail"

    def test_a_failed_answer_is_withheld(self, host, send):
        with pytest.raises(API_ERRORS) as raised:
            send("withholding", CITING)
        reply = raised.value.response
        assert (reply.status_code, reply.json()["error"]["type"]) == (400, "hallucination_risk")
        assert (
            reply.headers["x-hallucibot-action"] == host.record(reply.headers)["action"] == "block"
        )
        assert send("replacing", CITING).text == "Unsure."

    def test_a_flowing_answer_that_fails_ends_in_an_error(self, send):
        with pytest.raises(API_ERRORS, match="withheld"):
            send("cutting", CITING)

    def test_a_failed_answer_is_asked_again(self, host, send):
        got = send("retrying", CITING)
        verdicts = [verdict["verdict"] for verdict in host.record(got.headers)["verdicts"]]
        assert (got.text, verdicts) == (REAL, ["fail", "pass"])

    def test_samples_are_drawn_on_the_same_api(self, host, send):
        host.upstream.script(saying(m="Canberra is the capital."))
        record = host.record(send("sampling", EASY).headers)
        assert record["verdicts"][0]["verdict"] == "pass"
        assert (
            len(host.upstream.requests) == 3 and len({s.path for s in host.upstream.requests}) == 1
        )
