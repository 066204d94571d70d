"""From a week of observing to the list of pages to write."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.setup import read_config
from hallucibot_guard.retrieval import fetch_models
from support.gateway import chat
from support.records import entry

LEAVE = "How many days of annual leave do I get?"


@pytest.fixture
def handbook():
    (folder := Path("our docs")).mkdir()
    (folder / "leave.md").write_text("# Leave\nWelcome. You get 25 days of annual leave.")
    (folder / "travel.md").write_text("# Travel\nHotels may cost up to 140 a night.")
    return folder


@pytest.fixture
def fetched():
    fetch_models()


def store(*entries):
    with closing(AuditStore("sqlite:///audit.db")) as opened:
        opened.write(entries)


def test_what_init_observes_can_be_replayed_and_tuned_on_retrieval(cli, start, upstream, handbook):
    made, config = cli("init", "--upstream", upstream.url), Path("hallucibot.yaml").absolute()
    assert "keeps the text of every question" in made.err
    gateway = start(config=config)
    for question in (LEAVE, "What may hotels cost a night?", "Write a haiku", "Ask a@b.example"):
        gateway.post(chat(question), key=made.out.strip())
    config.write_text(config.read_text() + "retrievers: {docs: {type: local, path: our docs}}\n")
    assert "2 of 4 decisions would change" in cli("policy", "replay", "rag-first").out
    tuned = cli("policy", "tune", "--on", "retrieval", "--share", "70%", "--json")
    assert json.loads(tuned.out)["flagged"] == pytest.approx(2 / 3, abs=0.01)
    assert "Left out 1 records whose text was not kept whole" in tuned.err


def test_init_finds_the_documents_from_a_config_elsewhere(cli, handbook):
    made = cli("init", "--documents", handbook, "--config", "etc/a.yaml")
    config = read_config(Path("etc/a.yaml"))
    assert config.retrievers["documents"].path.samefile(handbook)
    assert config.teams["default"].policy == "assistant" and "models fetch --all" in made.err


@pytest.mark.parametrize("command", ["init", "serve"])
def test_documents_must_be_a_folder(cli, handbook, command):
    assert "--documents: gone does not exist" in cli(command, "--documents", "gone").err
    assert "is a file" in cli(command, "--documents", handbook / "leave.md").err
    assert "not both" in cli(command, "--documents", handbook, "--stronger", "m").err
    assert not Path("hallucibot.yaml").exists()


def test_serve_does_not_pass_over_documents_for_a_config(cli, handbook):
    cli("init")
    assert "--documents needs --upstream" in cli("serve", "--documents", handbook).err


def test_explain_shows_what_is_found_and_why(cli, handbook):
    config = "retrievers: {docs: {type: local, path: our docs}}"
    Path("hallucibot.yaml").write_text(config)
    shown = cli("policy", "explain", "rag-first", LEAVE).out
    assert "go to the LLM: 1." in shown and "leave.md#1" in shown
    assert "days, annual, leave" in shown and '"You get 25 days of annual leave."' in shown


def test_gaps_count_only_what_the_documents_failed_to_answer(cli):
    failed = [{"by": "grounding", "attempt": 1, "status": "checked", "verdict": "fail"}]
    store(
        entry(question="Can I bring my dog?\x1b[2J", answered=False, passage_ids=["office.md#1"]),
        entry(question="can i  bring my dog?\x1b[2J", answered=False, verdicts=failed),
        entry(question=LEAVE, answered=True),
        entry(question="Not looked up"),
        entry(question="Who won?", answered=False, signals={"subject": {"default": "general"}}),
        entry(question="Observed", answered=False, mode="shadow"),
        entry(answered=False),
    )
    (gap,) = map(json.loads, cli("audit", "gaps", "--json").out.splitlines())
    assert (gap["count"], gap["failed_check"], gap["nearest"]) == (2, 1, "office.md#1")
    shown = cli("audit", "gaps")
    assert "Unanswered: 2. Topics: 1." in shown.out and "\x1b" not in shown.out
    assert "1 from shadow mode" in shown.err and "1 whose text was not kept" in shown.err
    assert "No unanswered question" in cli("audit", "gaps", "--team", "b").err


@pytest.mark.slow
def test_explain_gives_the_reasons_for_a_subject(cli, handbook, fetched):
    shown = cli("policy", "explain", "assistant", LEAVE, "--documents", handbook).out
    assert "The subject is ours" in shown and "leave.md#1" in shown
    shown = cli("policy", "explain", "assistant", "Tell me a joke", "--documents", handbook).out
    assert "The subject is general" in shown and "go to the LLM: 0." in shown


@pytest.mark.slow
def test_gaps_are_grouped_by_meaning(cli, fetched):
    pets = ["Can I bring my dog to the office?", "Are pets allowed at work?", "Dogs in the office?"]
    parking = ["Where can I park my car?", "Is there a parking garage?"]
    store(*(entry(question=q, answered=False) for q in [*parking, "Is there a pension?", *pets]))
    found = [json.loads(line) for line in cli("audit", "gaps", "--json").out.splitlines()]
    assert [set(gap["questions"]) for gap in found] == [
        {*pets},
        {*parking},
        {"Is there a pension?"},
    ]
