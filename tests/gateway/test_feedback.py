import json
from pathlib import Path

import pytest

from hallucibot_guard.audit.labels import labelled, labels_of, was_withheld
from hallucibot_guard.audit.store import Filter
from hallucibot_training.outcomes import read_outcomes
from support.gateway import EASY, KEY, OTHER_KEY, RETRIEVE, RISKY, chat, eventually, when_risky
from support.upstream import completion, replying

FEEDBACK = "/v1/guard/feedback"
TEAMS = {"a": {"keys": KEY}, "b": {"keys": OTHER_KEY}}
WITH_SOURCE = chat("<documents>\n[1] Canberra is the capital.\n</documents>\nWhat is the capital?")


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


def test_no_verdict_is_a_label_and_a_person_can_overrule_one(start, upstream, cli):
    check = {"by": "citations"}
    rules = [{"name": "r", "action": "pass", "check": check}]
    gateway = start({"rules": rules}, audit={"text": "all"})
    for cited in (1, 7):
        upstream.script(replying(completion(f"It is Canberra [{cited}].")))
        ids = [gateway.post(WITH_SOURCE).headers["x-hallucibot-id"] for _ in range(20)]
    eventually(lambda: len(gateway.lines()) == 40)
    assert {each["verdicts"][0]["verdict"] for each in gateway.records()} == {"pass", "fail"}
    assert cli("labels", "export").out == ""
    for command in (["policy", "tune", "--max-wrong", "90%"], ["calibrate", "--from-audit"]):
        refused = cli(*command)
        assert refused.code == 2 and "labels" in refused.err

    gateway.post({"id": ids[0], "label": "right"}, FEEDBACK)
    row = json.loads(cli("labels", "export").out)
    assert (row["id"], row["wrong"], row["judge"]) == (ids[0], 0, "feedback")


@pytest.mark.parametrize(
    ("on_fail", "answers", "counts"),
    [
        ({"action": "block", "reply": "message"}, False, False),
        ({"action": "block"}, True, True),
        ({"action": "escalate", "model": "strong"}, True, False),
    ],
)
def test_a_withheld_answer_is_labelled_only_by_one_who_could_read_it(
    start, upstream, on_fail, answers, counts
):
    upstream.script(replying(completion("It is Canberra [7].")))
    rules = [{"name": "r", "action": "pass", "check": {"by": "citations", "on_fail": on_fail}}]
    gateway = start({"rules": rules}, audit={"answers": answers})
    ours = gateway.post(WITH_SOURCE).headers["x-hallucibot-id"]
    gateway.post({"id": ours, "label": "right"}, FEEDBACK)
    assert was_withheld(gateway.records()[0])
    assert len(list(labelled(gateway.services.store, Filter()))) == counts
