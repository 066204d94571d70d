import asyncio
import base64
import hmac
import io
import json

import pytest

from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.alerts import AlertSettings
from hallucibot_guard.config.setup import load_setup
from hallucibot_guard.errors import ConfigError
from hallucibot_guard.serving import runtime, webhook
from hallucibot_guard.serving.alerts import Rules
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.metrics import MAX_UNCOUNTED, Metrics
from support.gateway import BLOCK, RISKY, chat, eventually, when_risky, write_config
from support.upstream import hanging, replying

PATH, SECRET = "/hook/T0KEN-in-the-path", b"a signing key"


@pytest.fixture
def receiver(new_upstream, monkeypatch):
    monkeypatch.setattr(runtime, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(webhook, "GROUP_SECONDS", 0.2)
    monkeypatch.setattr(webhook, "LONGEST_RETRY_SECONDS", 0.1)
    (receiver := new_upstream()).script(replying(b"ok"))
    receiver.settings = {"webhook": receiver.origin + PATH}
    return receiver


def told(receiver):
    notices = (each for seen in receiver.requests for each in seen.json["alerts"])
    return [(each["name"].removeprefix("Hallucibot"), each["status"]) for each in notices]


def is_signed(seen, key):
    signed = (
        f"{seen.headers['webhook-id']}.{seen.headers['webhook-timestamp']}.".encode() + seen.raw
    )
    digest = base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
    return seen.headers["webhook-signature"] == f"v1,{digest}"


def test_a_jump_in_blocks_is_told_once_signed_and_with_no_text(start, receiver):
    secret = f"whsec_{base64.b64encode(SECRET).decode()}"
    gateway = start(when_risky(BLOCK), alerts=receiver.settings | {"secret": secret})
    for _ in range(25):
        gateway.post(chat(RISKY, user="ann@example.com"))
    (seen,) = eventually(lambda: receiver.requests)
    assert told(receiver) == [("BlocksJumped", "firing")] and is_signed(seen, SECRET)
    assert seen.json["alerts"][0]["team"] == "a" and "were blocked" in seen.json["text"]
    assert b"Copa" not in seen.raw and b"ann@" not in seen.raw


def test_a_refused_edit_is_retried_under_one_id_and_then_resolved(start, receiver):
    receiver.script(replying(b"", 500))
    gateway = start(alerts=receiver.settings)
    good = (policy := gateway.folder / "policy.yaml").read_text()
    policy.write_text("rules: [")
    eventually(lambda: len(receiver.requests) >= 2)
    policy.write_text(good)
    eventually(lambda: not gateway.services.refused_edit)
    receiver.script(replying(b"ok"))
    eventually(lambda: told(receiver)[-1] == ("ReloadRefused", "resolved"))
    assert len({seen.headers["webhook-id"] for seen in receiver.requests}) == 2
    assert all(is_signed(s, receiver.settings["webhook"].encode()) for s in receiver.requests)
    assert "HTTP 500" in gateway.lines("alerts_failed")[0]["error"]
    assert "T0KEN" not in gateway.log.getvalue() + gateway.metrics()


def test_a_webhook_that_hangs_holds_up_no_request(start, receiver):
    receiver.script(hanging)
    gateway = start(alerts=receiver.settings)
    (gateway.folder / "policy.yaml").write_text("rules: [")
    eventually(lambda: receiver.requests)
    assert gateway.post(chat()).status_code == 200 and not gateway.lines("alerts_failed")


def test_one_worker_tells_and_another_goes_on_where_it_died(tmp_path, receiver):
    metrics, settings = Metrics(), AlertSettings(**receiver.settings)
    one, other = (webhook.Webhook(metrics, Log(io.StringIO()), tmp_path) for _ in range(2))

    async def look(*workers):
        for worker in workers:
            await worker.look(settings)
        await asyncio.sleep(0.25)

    asyncio.run(look(one, other))
    metrics.count_reload(accepted=False)
    metrics.lost.inc()
    asyncio.run(look(other, one, other, one))
    assert len(receiver.requests) == 1
    assert told(receiver) == [("ReloadRefused", "firing"), ("RecordsLost", "firing")]
    one._lock.release()
    metrics.count_reload(accepted=True)
    asyncio.run(look(other))
    assert told(receiver)[2:] == [("ReloadRefused", "resolved"), ("RecordsLost", "resolved")]


def verdict(status, found=None, **more):
    return {"verdicts": [{"by": "auto", "attempt": 1, "status": status, "verdict": found, **more}]}


KINDS = {
    "block": {"action": "block"},
    "fine": verdict("checked", "pass"),
    "fail": verdict("checked", "fail"),
    "trial": verdict("checked", "fail", shadow=True),
    "broken": verdict("failed"),
    "unread": verdict("skipped", unfinished=True),
    "moot": verdict("skipped"),
}


@pytest.mark.parametrize(
    ("usual", "recent", "expected"),
    [
        ({"fine": 20}, {"fine": 20, "block": 3}, ["BlocksJumped"]),
        ({"fine": 10, "block": 10}, {"fine": 10, "block": 11}, []),
        ({"fine": 10, "block": 10}, {"fine": 2, "block": 18}, ["BlocksJumped"]),
        ({"fine": 20}, {"block": 1}, []),
        ({"fine": 18, "fail": 2}, {"fine": 14, "fail": 6}, ["FailedAnswersJumped"]),
        ({"fine": 20}, {"fine": 5, "trial": 15, "moot": 15}, []),
        ({"broken": 3}, {"fine": 10, "broken": 3}, ["AnswersUnchecked"]),
        ({}, {"fine": 10, "unread": 3}, ["AnswersUnchecked"]),
        ({"fine": 10, "block": 10}, {}, []),
    ],
)
def test_the_rules_over_twenty_minutes_and_then_five(usual, recent, expected):
    metrics, rules = Metrics(), Rules()
    for minute, counts in enumerate([{}] + [usual] * 20 + [recent] * 5):
        for kind in (kind for kind, count in counts.items() for _ in range(count)):
            metrics.count(AuditRecord(team="a", **{"action": "pass"} | KINDS[kind])._asdict())
        firing = list(rules.firing(metrics.collect(), 60 * minute))
    assert [each.name.removeprefix("Hallucibot") for each in firing] == expected


def test_records_must_wait_for_a_minute():
    metrics, rules, found = Metrics(), Rules(), []
    for second, size in [(0, 9), (50, 0), (55, 9), (110, 9), (115, 9), (120, 0)]:
        metrics.waiting.set(size)
        found.append(len(list(rules.firing(metrics.collect(), second))))
    assert found == [0, 0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("alerts", "cause"),
    [
        ({"webhook": "hooks.example/T0KEN"}, "expected a URL"),
        ({"webhook": "https://hooks.example:x/T0KEN"}, "expected a URL"),
        ({"secret": "T0KEN"}, "needs a webhook"),
        ({"webhook": "https://hooks.example/", "secret": "whsec_T0KEN!"}, "base64"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(tmp_path, upstream, alerts, cause):
    with pytest.raises(ConfigError, match=cause) as raised:
        load_setup(write_config(tmp_path, upstream, alerts=alerts))
    assert "T0KEN" not in json.dumps(str(raised.value))


def test_requests_that_are_not_yet_counted_show_as_soon_as_metrics_are_read():
    metrics = Metrics()
    metrics.in_flight = 2
    for _ in range(MAX_UNCOUNTED + 3):
        metrics.count(AuditRecord(team="a", action="pass")._asdict())
    shown = metrics.render().decode()
    assert f'requests_total{{action="pass",team="a"}} {MAX_UNCOUNTED + 3}.0' in shown
    assert "hallucibot_open_requests 2.0" in shown
