import json

import pytest

from hallucibot_guard.errors import ConfigError
from hallucibot_guard.tools.text import estimated_tokens
from support.gateway import (
    EASY,
    KEY,
    OTHER_KEY,
    REROUTE,
    RETRIEVE,
    RISKY,
    chat,
    eventually,
    when_risky,
)
from support.upstream import replying

MATCHING = {"name": "docs", "when": {"retrieval": {"at_least": 0.5}}, **RETRIEVE}
TOOL_TURN = [
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "tool_call_id": "c", "content": "20,000"},
]


def found(score):
    return replying({"passages": [{"id": "p", "text": "Some text.", "score": score}]})


def after_a_tool(question):
    return {"model": "m", "messages": [*chat(question)["messages"], *TOOL_TURN]}


@pytest.mark.parametrize(
    ("score", "action"), [(0.9, "escalate"), (0.2, "pass"), (None, "escalate")]
)
def test_the_condition_and_the_action_share_one_lookup(start, upstream, score, action):
    upstream.script(search=found(score))
    gateway = start({"rules": [MATCHING, {**MATCHING, "name": "again"}]})
    record = gateway.record(gateway.post(chat()))
    assert (record["action"], len(upstream.seen["search"])) == (action, 1)
    assert record["passage_ids"] == (["p"] if action == "escalate" else [])
    assert record["signals"]["retrieval"] == {"search": score or 1}
    assert gateway.post({"question": EASY}, "/v1/guard/score").json()["action"] == action


def test_nothing_is_looked_up_unless_the_other_conditions_hold(start, upstream):
    rule = {**MATCHING, "when": {**MATCHING["when"], "risk": {"at_least": 0.6}}}
    start({"rules": [rule]}).post(chat())
    assert upstream.seen["search"] == []


@pytest.mark.parametrize(("on_error", "status"), [("pass", 200), ("block", 503)])
def test_a_failed_lookup_is_not_taken_for_a_miss(start, upstream, on_error, status):
    upstream.script(search=replying({}, 500))
    gateway = start({"extends": "rag-first", "on_error": on_error})
    reply = gateway.post(chat(RISKY))
    assert (reply.status_code, gateway.record(reply)["failed_stage"]) == (status, "act")


@pytest.mark.parametrize(("sample", "decided"), [(0.0, "unknown"), (1.0, "escalate")])
def test_shadow_mode_knows_only_what_it_looked_up(start, upstream, sample, decided):
    gateway = start({"rules": [MATCHING], "mode": "shadow", "shadow_sample": sample})
    reply = gateway.post(chat())
    assert upstream.requests[0].raw == reply.request.content
    assert eventually(gateway.lines)[0]["decided"] == decided
    assert len(upstream.seen["search"]) == sample


def test_rag_first_goes_by_the_documents_in_any_language(start, upstream, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/de.md").write_text("Alle Mitarbeiter haben 27 Tage Urlaub im Jahr.")
    (tmp_path / "docs/zh.md").write_text("公司的退款政策是九天内全额退款。")
    gateway = start(retrievers={"d": {"type": "local", "path": "docs"}}, default_policy="rag-first")
    asked = (
        "Wie viele Tage Urlaub habe ich im Jahr?",
        "退款政策是什么",
        "Wo liegt der Bahnhof?",
        EASY,
    )
    sent = [gateway.post(chat(text)).headers.get("x-hallucibot-passages") for text in asked]
    assert sent == ["de.md#1", "zh.md#1", None, None]


def test_a_follow_up_is_looked_up_with_the_question_before_it(start, upstream):
    upstream.script(search=replying({"passages": []}))
    messages = [*chat(RISKY)["messages"], *chat("And who won it?")["messages"]]
    start({"rules": [MATCHING]}).post({"model": "m", "messages": messages})
    queries = [seen.json["query"] for seen in upstream.seen["search"]]
    assert queries == ["And who won it?", f"{RISKY} And who won it?"]


@pytest.mark.parametrize("word", ["word ", "字", "1,2;"])
def test_passages_stay_within_their_budget(start, upstream, word):
    passages = [{"id": str(n), "text": word * 400} for n in range(3)]
    upstream.script(search=replying({"passages": passages}))
    reply = start(when_risky({**RETRIEVE, "passage_tokens": 200})).post(chat(RISKY))
    fenced = upstream.requests[0].json["messages"][0]["content"].partition("</passages>")[0]
    assert 150 < estimated_tokens(fenced) <= 200 and reply.headers["x-hallucibot-passages"] == "0"


def test_gains_are_differences_of_the_scores_that_users_see(start, upstream, scorer):
    gain = {"model_gain": {"at_least": -1}}
    upstreams = {"main": {"base_url": upstream.url, "aliases": {"strong": "gpt-4o"}}}
    gateway = start({"rules": [{"name": "r", "when": gain, **REROUTE}]}, upstreams=upstreams)
    record = gateway.record(gateway.post(chat(RISKY, model="gpt-4o-mini")))
    score, signals = gateway.services.guard.score, record["signals"]
    assert record["model_used"] == "strong"
    stronger = score(RISKY, model="gpt-4o").risk
    assert signals["model_gain"] == {"strong": pytest.approx(record["risk"] - stronger)}


def test_a_gain_under_an_unknown_model_fails_at_load(start):
    with pytest.raises(ConfigError, match=r"policy.yaml:\d+: .*does not know 'strong'.*alias"):
        start({"rules": [{"name": "r", "when": {"model_gain": {"at_least": 0.1}}, **REROUTE}]})


def test_a_changed_model_serves_that_questions_tool_turns_alone(start, upstream, tmp_path):
    teams = {"a": {"keys": [KEY]}, "b": {"keys": [OTHER_KEY]}}
    gateway = start(when_risky(REROUTE), teams=teams)
    gateway.post(chat(RISKY))
    replica = start(config=tmp_path / "hallucibot.yaml")
    reply = replica.post(after_a_tool(RISKY))
    replica.post(after_a_tool(RISKY), key=OTHER_KEY)
    replica.post(after_a_tool(EASY))
    later = after_a_tool(RISKY)
    later["messages"] += chat()["messages"]
    replica.post(later)
    assert [seen.json["model"] for seen in upstream.requests] == ["strong", "strong", "m", "m", "m"]
    assert (reply.headers["x-hallucibot-action"], reply.headers["x-hallucibot-rule"]) == (
        "escalate",
        "risky",
    )


def test_a_changed_model_follows_a_previous_response_id(start, upstream):
    gateway = start(when_risky(REROUTE))
    gateway.post({"model": "m", "input": RISKY}, "/v1/responses")
    output = [{"type": "function_call_output", "call_id": "c", "output": "20,000"}]
    gateway.post(
        {"model": "m", "previous_response_id": "resp_up", "input": output}, "/v1/responses"
    )
    assert upstream.requests[1].json["model"] == "strong"


def test_a_model_that_the_policy_no_longer_names_does_not_stick(start, upstream):
    start(when_risky(REROUTE)).post(chat(RISKY))
    start(when_risky({**REROUTE, "model": "other"})).post(after_a_tool(RISKY))
    assert upstream.requests[1].json["model"] == "m"


def test_an_existing_search_service_fits_by_its_fields(start, upstream):
    hits = [
        {"_id": "far", "_source": {"body": "Far."}, "@search.score": 2},
        {"_id": "near", "_source": {"body": ["Near.", "Too."]}, "@search.score": 15},
    ]
    upstream.script(search=replying({"hits": {"hits": hits}}))
    fields = {
        "passages": "hits.hits",
        "text": "_source.body",
        "id": "_id",
        "score": "@search.score",
    }
    search = {
        "type": "http",
        "url": f"{upstream.origin}/search",
        "headers": {"api-key": "search-key"},
        "request": {"query": {"match": {"body": "{query}"}}, "size": "{top_k}"},
        "fields": fields,
        "score_range": [0, 20],
        "min_score": 0.3,
    }
    gateway, asked = start({"rules": [MATCHING]}, retrievers={"search": search}), 'Is "{top_k}" ok?'
    record = gateway.record(gateway.post(chat(asked)))
    (seen,) = upstream.seen["search"]
    assert json.loads(seen.raw) == {"query": {"match": {"body": asked}}, "size": 3}
    assert seen.headers["api-key"] == "search-key"
    assert (record["passage_ids"], record["signals"]["retrieval"]) == (["near"], {"search": 0.75})


def test_a_search_service_can_be_asked_by_get(start, upstream):
    upstream.script(search=replying(["A bare passage."]))
    search = {
        "type": "http",
        "url": f"{upstream.origin}/search?index=a",
        "method": "GET",
        "request": {"q": "{query}"},
        "fields": {"passages": ".", "text": "."},
    }
    start({"rules": [MATCHING]}, retrievers={"search": search}).post(chat("a&b=c?"))
    assert upstream.seen["search"][0].path == "/search?index=a&q=a%26b%3Dc%3F"
    assert b"A bare passage." in upstream.requests[0].raw
