import json
from pathlib import Path

import pytest

from hallucibot_guard.audit.labels import labelled, labels_of
from hallucibot_guard.audit.store import Filter
from hallucibot_training.outcomes import read_outcomes
from support.gateway import EASY, KEY, OTHER_KEY, RETRIEVE, RISKY, chat, eventually, when_risky
from support.upstream import completion, replying

FEEDBACK = "/v1/guard/feedback"
TEAMS = {"a": {"keys": KEY}, "b": {"keys": OTHER_KEY}}


def test_only_its_own_team_labels_a_request_by_either_id(start, store_url):
    gateway = start(teams=TEAMS, audit={"url": store_url})
    ours = gateway.post(chat()).headers["x-hallucibot-id"]
    for reference, label in ((ours, "wrong"), ("chatcmpl-up", "right")):
        body = {"id": reference, "label": label}
        assert gateway.post(body, FEEDBACK, key=OTHER_KEY).status_code == 404
        assert gateway.post(body, FEEDBACK).json() == {"id": ours, "label": label}
        assert labels_of(gateway.services.store, [ours])[ours]["wrong"] == (label == "wrong")
    gateway.post(chat())
    assert gateway.post(body, FEEDBACK).json()["error"]["code"] == "ambiguous_id"


@pytest.mark.parametrize(
    "body",
    [{}, {"id": "x"}, {"id": "x", "label": "maybe"}, {"id": "x", "wrong": True, "correct": True}],
)
def test_unclear_feedback_is_refused(start, body):
    assert start().post(body, FEEDBACK).status_code == 400


def test_a_file_is_imported_whole_or_not_at_all_and_exports_for_training(start, cli):
    gateway = start(when_risky(RETRIEVE), audit={"text": "all"})
    easy, helped = (gateway.post(chat(q)).headers["x-hallucibot-id"] for q in (EASY, RISKY))
    file = Path("labels.csv")
    file.write_text(f"\ufeffID;Label\r\n{easy};Wrong\r\n{helped};right\r\nother;right\r\n")
    refused = cli("labels", "import", file)
    assert refused.code == 2 and "labels.csv:4: no record has that id" in refused.err
    assert not labels_of(gateway.services.store, [easy])
    assert "Labelled 2 records" in cli("labels", "import", file, "--skip-unknown").out

    Path("ours.jsonl").write_text(cli("labels", "export").out)
    ((_, row),) = read_outcomes(Path("ours.jsonl"))
    assert (row.question, row.outcomes[0].model, row.outcomes[0].share) == (EASY, "m", 1)


def test_a_share_of_passed_requests_is_checked_and_the_verdicts_are_labels(start, upstream):
    upstream.script(replying(completion("It is in the handbook [7].")))
    check = {"by": "citations", "share": 0.5}
    gateway = start({"rules": [{"name": "sample", "action": "pass", "check": check}]})
    asked = chat("<documents>\n[1] Canberra is the capital.\n</documents>\nWhat is the capital?")
    for _ in range(40):
        gateway.post(asked)
    eventually(lambda: len(gateway.lines()) == 40)
    labels = list(labelled(gateway.services.store, Filter()))
    assert 0 < len(labels) < 40, json.dumps(gateway.records()[0]["verdicts"])
    assert {(label.wrong, label.source) for label in labels} == {(True, "check")}
