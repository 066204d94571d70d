import json
import logging

import pytest

from hallucibot_guard.audit.record import Candidate
from hallucibot_guard.pipeline import request
from hallucibot_guard.serving.log import request_line, without_quotes
from support.gateway import BLOCK, EASY, KEY, RETRIEVE, REWRITE, RISKY, chat, eventually, when_risky
from support.records import entry
from support.scorers import Broken
from support.upstream import completion, delta, replying, streaming


def test_a_request_gives_one_line_and_one_record_that_agree(start):
    gateway = start(when_risky(REWRITE), team={"user_header": "X-User-Id"})
    gateway.post(chat(RISKY, stream=True, user="ignored"), headers={"x-user-id": "zoë".encode()})
    (line,) = eventually(gateway.lines)
    (record,) = gateway.records()
    assert {**record, **line} == {**record, "event": "request", "level": "info"}
    assert {"id", "team", "rule", "action", "risk", "status", "usage"} < line.keys()
    assert record["user"] == "zoë" and set(record["timings_ms"]) == {"score", "act", "upstream"}
    assert set(record["raw_outputs"]) >= {"risk", "factual"}
    assert record["bundle_id"] and record["calibration_id"]
    (file,) = gateway.services.store.policy_files(record["policy_hash"])
    assert file["text"] == (gateway.folder / "policy.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "kept"), [("none", [None, None]), ("flagged", [None, RISKY]), ("all", [EASY, RISKY])]
)
def test_audit_text_governs_the_store_and_the_log_has_none(start, text, kept):
    gateway = start(when_risky(REWRITE), audit={"text": "all"}, team={"audit": {"text": text}})
    for question in (EASY, RISKY):
        gateway.post(chat(question))
    eventually(lambda: len(gateway.lines()) == 2)
    assert [record["question"] for record in gateway.records()] == kept
    assert "Copa" not in gateway.log.getvalue()
    assert "An answer" not in gateway.log.getvalue()


def test_a_streams_record_exists_before_its_first_byte(start, upstream):
    upstream.script(streaming(delta(content="a"), 60.0))
    gateway = start()
    with gateway.http.stream("POST", "/v1/chat/completions", json=chat(stream=True)) as reply:
        assert gateway.record(reply)["outcome"] == "streaming"


def test_a_key_that_a_client_pastes_is_masked(start):
    gateway = start(audit={"text": "all"})
    record = gateway.record(gateway.post(chat(f"Is {KEY} valid?", user=KEY, model=KEY)))
    assert (record["question"], record["user"]) == ("Is [key] valid?", "[key]")
    assert KEY not in str(record)


def test_a_crash_is_answered_and_recorded_without_its_message(start, monkeypatch):
    async def crash(*_):
        raise KeyError(RISKY)

    monkeypatch.setattr(request, "read", crash)
    gateway = start()
    reply = gateway.post(chat())
    assert reply.status_code == 500
    assert gateway.record(reply)["error"].startswith("KeyError at test_auditing.py")
    assert "Copa" not in str(eventually(gateway.lines))


def test_a_scorers_message_is_not_logged(start):
    gateway = start(when_risky(BLOCK, on_error="block"), using=Broken(), audit={"text": "none"})
    assert "Copa" not in gateway.post(chat(RISKY)).text + str(eventually(gateway.lines))


def test_the_log_has_nothing_that_an_erasure_would_miss(start, upstream):
    passages = {"passages": [{"id": "search?q=Quux", "text": "Quux saw the final."}]}
    upstream.script(replying(completion("Quux did.")), search=replying(passages))
    gateway = start(when_risky(RETRIEVE), audit={"text": "all", "answers": True})
    record = gateway.record(gateway.post(chat(RISKY, user="Quux")))
    assert all("Quux" in str(record[name]) for name in ("user", "passages", "answer"))
    gateway.post({}, "/v1/users/Quux")
    gateway.post({}, "/v1/users/Quux", key="wrong")
    eventually(lambda: len(gateway.lines()) == 3)
    assert not any(word in gateway.log.getvalue() for word in ("Quux", "Copa"))


@pytest.mark.parametrize(
    ("stage", "error", "logged"),
    [
        ("act", "the plugin cannot look up Quux", None),
        ("upstream", "no Quux; The upstream is down.", "The upstream is down."),
        ("upstream", f"{'Quux ' * 300}; The upstream is down.", None),
    ],
    ids=["a plugin's", "ours", "cut"],
)
def test_no_remark_that_may_quote_a_user_is_logged(stage, error, logged):
    verdict = {"by": "own", "verdict": "fail", "reason": "Quux", "doubted": [{"text": "Quux"}]}
    texts = dict.fromkeys(("note", "question_key", "rewritten_question"), "Quux")
    texts |= {"other_users": ["Quux"], "candidates": [Candidate("Quux", refused="Quux")]}
    texts |= {"signals": {"topic": "Quux", "size": 2}, "usage": {"Quux": 1, "total_tokens": 3}}
    texts |= {"verdicts": [verdict], "attempts": [{"answer": "Quux"}]}
    line = request_line(entry(failed_stage=stage, error=error, **texts))
    assert "Quux" not in json.dumps(line) and line["error"] == logged
    assert (line["signals"], line["usage"]) == ({"size": 2}, {"total_tokens": 3})
    assert line["verdicts"] == [{"by": "own", "verdict": "fail"}]


def test_a_librarys_log_names_a_crash_without_its_message(caplog):
    (logger := logging.getLogger("a-server")).addFilter(without_quotes)
    try:
        raise KeyError(RISKY)
    except KeyError as error:
        logger.exception("Task exception was never retrieved\nfuture: %r", error)
    assert "never retrieved: KeyError at test_auditing.py" in caplog.text
    assert "Copa" not in caplog.text
