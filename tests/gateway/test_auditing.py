import pytest

from hallucibot_guard.pipeline import request
from support.gateway import BLOCK, EASY, KEY, REWRITE, RISKY, chat, eventually, when_risky
from support.scorers import Broken
from support.upstream import delta, streaming


def test_a_request_gives_one_line_and_one_record_that_agree(start):
    gateway = start(when_risky(REWRITE), team={"user_header": "X-User-Id"})
    gateway.post(chat(RISKY, stream=True, user="ignored"), headers={"x-user-id": "zoë".encode()})
    (line,) = eventually(gateway.lines)
    (record,) = gateway.records()
    assert line == {**record, "event": "request", "level": "info"}
    assert record["user"] == "zoë" and set(record["timings_ms"]) == {"score", "act", "upstream"}
    assert set(record["raw_outputs"]) >= {"risk", "factual"}
    assert record["bundle_id"] and record["calibration_id"]
    (file,) = gateway.services.store.policy_files(record["policy_hash"])
    assert file["text"] == (gateway.folder / "policy.yaml").read_text()


@pytest.mark.parametrize(
    ("text", "kept"), [("none", [None, None]), ("flagged", [None, RISKY]), ("all", [EASY, RISKY])]
)
def test_audit_text_governs_the_store_and_the_log(start, text, kept):
    gateway = start(when_risky(REWRITE), audit={"text": "all"}, team={"audit": {"text": text}})
    for question in (EASY, RISKY):
        gateway.post(chat(question))
    eventually(lambda: len(gateway.lines()) == 2)
    assert [record["question"] for record in gateway.records()] == kept
    assert ("Copa" in gateway.log.getvalue()) == (text != "none")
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
