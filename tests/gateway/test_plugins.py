"""Features of a user's own. The example runs on every host in support/contract.py."""

import json
import shutil
from pathlib import Path

import pytest

from hallucibot_guard import Guard, HallucibotError, Signals, load_policy
from hallucibot_guard.testing import assert_decides, assert_policy_passes
from support.checked import answering, checking
from support.contract import CITING, EXAMPLE, FAKE, REAL
from support.gateway import BLOCK, EASY, KEY, chat, eventually, write_config
from support.upstream import saying

FAULTY = str(Path(__file__).parents[1] / "support/faulty_plugin.py")
HEAD = "from hallucibot_guard.extend import *\n"
CHECK = f"""{HEAD}
class Mine(Check, name="mine"):
    async def measure(self, answer):
        return Finding(score=0.0)
"""


def rules(*each):
    return {"rules": [{"name": f"r{n}", "action": "pass", **rule} for n, rule in enumerate(each)]}


@pytest.fixture
def with_plugin(start):
    def with_plugin(source, policy, **settings):
        Path("mine.py").write_text(source)
        return start(policy, plugins="mine.py", **settings)

    return with_plugin


@pytest.fixture
def example(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\ndef broken(:", r"SyntaxError.*mine\.py, line 2"),
        ("\n\nimport nowhere_at_all", r"mine\.py:3: ModuleNotFoundError"),
        ("raise SystemExit(0)", r"mine\.py:1: SystemExit"),
        (CHECK.replace(', name="mine"', ""), "defines no feature"),
        (CHECK.replace('"mine"', '"citations"'), "'citations', which is taken"),
        (CHECK.replace("def measure", "def weigh"), "lacks the method 'measure'"),
        (CHECK.replace("async ", ""), "with 'async def'"),
        (CHECK + "    threshold: float = 0.1", "'threshold', but that key belongs to the policy"),
        (CHECK + "    size: 'Nowhere' = 1", "does not load"),
    ],
)
def test_a_plugin_that_does_not_load_is_a_config_error(cli, tmp_path, upstream, source, cause):
    Path("mine.py").write_text(source)
    config = write_config(tmp_path, upstream, plugins=["mine.py"])
    line = config.read_text().splitlines().index('  "mine.py"') + 1
    with pytest.raises(HallucibotError, match=rf"hallucibot\.yaml:{line}: plugins\[0\]: .*{cause}"):
        Guard.from_config(config)
    assert cli("policy", "check").code == 2


@pytest.mark.parametrize(("on_error", "status"), [("pass", 200), ("block", 503)])
@pytest.mark.parametrize(
    ("how", "cause"), [("raise", "raised KeyError"), ("hang", "0.2 s"), ("nonsense", "a dict")]
)
@pytest.mark.parametrize("kind", ["signal", "action", "check", "reaction", "retriever"])
def test_a_plugin_that_fails_follows_on_error(start, kind, how, cause, on_error, status):
    rule = {
        "signal": {"when": {"faulty": {"at_least": 1, "how": how}}, **BLOCK},
        "action": {"action": "faulty", "how": how},
        "check": {"check": {"by": "faulty", "how": how}},
        "reaction": {
            "check": {"by": "citations", "on_unchecked": {"action": "faulty", "how": how}}
        },
        "retriever": {"action": "escalate", "retriever": "own"},
    }[kind]
    retrievers = {"own": {"type": "faulty", "how": how}}
    gateway = start(rules(rule) | {"on_error": on_error}, plugins=FAULTY, retrievers=retrievers)
    reply = gateway.post(chat())
    error = gateway.record(reply)["error"]
    assert reply.status_code == status and f"the {kind} 'faulty'" in error and cause in error
    assert "Quuxbarge" not in reply.text + str(eventually(gateway.lines))


def test_a_signal_is_measured_once_and_only_when_a_rule_needs_it(with_plugin):
    source = f"""{HEAD}
class Has(Signal, name="has"):
    word: str = "capital"

    async def measure(self, request):
        with open("measured.txt", "a") as file:
            print(self.word, file=file)
        return self.word in request.question.text
"""
    gateway = with_plugin(
        source,
        rules(
            {"when": {"model": "other", "has": {"word": "never", "equals": True}}},
            {"when": {"has": False}},
            {"when": {"has": {"word": "Peru", "equals": True}}},
            {"when": {"has": True}, **BLOCK},
            {"when": {"has": {"word": "late", "equals": True}}},
        ),
    )
    record = gateway.record(gateway.post(chat()))
    assert Path("measured.txt").read_text().split() == ["capital", "Peru"]
    assert (record["rule"], record["signals"]["has"]) == ("r3", {"capital": True, "Peru": False})


def test_a_check_can_prepare_each_request_and_call_the_llm(with_plugin, upstream):
    source = f"""{HEAD}
class Asks(Check, name="asks"):
    async def prepare(self, request):
        return derive.with_fields(request.prompt, logprobs=True, seed=None)

    async def measure(self, answer):
        asked = [{{"role": "user", "content": "Where?"}}]
        (expected,) = await answer.request.llm.ask(asked, "strong")
        return Finding(score=answer.text != expected, doubted=[Doubt(answer.text)])
"""
    upstream.script(answering({"m": FAKE, "strong": REAL}))
    gateway = with_plugin(
        source, checking("asks", on_fail={"action": "escalate", "model": "strong"})
    )
    record = gateway.record(gateway.post(chat(seed=1)))
    sent = [(seen.json["model"], seen.json.get("logprobs")) for seen in upstream.requests]
    assert sent == [("m", True), ("strong", None), ("strong", True), ("strong", None)]
    assert not any("seed" in seen.json for seen in upstream.requests)
    assert ([each["score"] for each in record["verdicts"]], record["extra_tokens"]) == ([1, 0], 21)


def test_a_plugin_cannot_send_a_request_beyond_the_teams_upstreams(with_plugin, upstream):
    source = f"""{HEAD}
class Away(Action, name="away"):
    async def run(self, request):
        return Forward(derive.with_model(request.prompt, "elsewhere"))
"""
    upstreams = {"main": {"base_url": upstream.url, "models": "m"}}
    gateway = with_plugin(source, rules({"action": "away"}), upstreams=upstreams)
    record = gateway.record(gateway.post(chat()))
    assert (record["status"], record["model_used"], record["failed_stage"]) == (200, "m", "act")


def test_an_edited_plugin_is_reloaded_and_a_broken_one_is_not(with_plugin):
    gateway = with_plugin(CHECK, checking("mine", on_fail=BLOCK))
    assert gateway.post(chat()).status_code == 200
    Path("mine.py").write_text(CHECK.replace("0.0", "1.0"))
    eventually(lambda: gateway.post(chat()).status_code == 400)
    Path("mine.py").write_text("def (")
    eventually(lambda: gateway.lines("reload_refused"))
    assert gateway.post(chat()).status_code == 400


def test_a_plugin_belongs_to_the_config_that_loads_it(example):
    guard = Guard.from_config("hallucibot.yaml")
    assert_policy_passes("shop.yaml", guard)
    assert_decides("shop.yaml", Signals(words=2, retrieval=0), "instruct", guard=guard)
    assert guard.decide("What is an RMA?").rule.retriever == "jargon"
    with pytest.raises(HallucibotError, match=r"shop\.yaml:\d+: .*words: unknown key"):
        load_policy("shop.yaml")


def test_a_module_is_named_and_an_installed_package_is_found(start, tmp_path, monkeypatch):
    (package := tmp_path / "site/acme-1.dist-info").mkdir(parents=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1")
    (package / "entry_points.txt").write_text("[hallucibot_guard.plugins]\nacme = acme_installed")
    (tmp_path / "site/acme_installed.py").write_text(CHECK)
    (tmp_path / "site/acme_named.py").write_text(CHECK.replace('"mine"', '"named"'))
    monkeypatch.syspath_prepend(tmp_path / "site")
    gateway = start(rules({"check": [{"by": "mine"}, {"by": "named"}]}), plugins=["acme_named"])
    detail = gateway.post(chat()).headers["x-hallucibot-check-detail"]
    assert detail == "mine=pass; score=0.0, named=pass; score=0.0"


def test_explain_and_the_schema_follow_from_the_classes(example, cli):
    explained = cli("policy", "explain", "--team", "default", "Shipping?").out
    assert "terse-questions: MATCH (words below=3)" in explained and "\nwords 1\n" in explained
    assert cli("policy", "test", "shop.yaml").out.endswith("2 passed, 0 failed\n")
    keys = json.loads(cli("policy", "schema").out)["$defs"]["CheckStep"]["properties"]
    assert "no_prices" in keys["by"]["enum"]
    assert keys["currency"]["description"] == "no_prices: The sign to look for."


def test_what_names_a_missing_plugin_can_be_read_but_not_served(
    example, start, cli, upstream, tmp_path, monkeypatch
):
    monkeypatch.setenv("UPSTREAM_URL", upstream.url)
    upstream.script(saying(m="It is 9 €."))
    gateway = start(config=tmp_path / "hallucibot.yaml")
    record = gateway.record(gateway.post(chat("What does shipping cost?")))
    gateway.close()
    for name in ("no_prices.py", "house_rules.py"):
        Path(name).unlink()
    assert "the check by no_prices failed" in cli("audit", "list", "--action", "hand_off").out
    assert "by: no_prices" in cli("audit", "show", record["id"], "--policy").out
    explained = cli("policy", "explain", "shop.yaml")
    assert "by: no_prices" in explained.out and "no plugin gives the check" in explained.err
    assert "could not be measured" in cli("policy", "explain", "--team", "default", EASY).out
    assert cli("policy", "replay", "shop.yaml").out.startswith("0 of 1 decisions would change")
    assert cli("labels", "export").code == 0
    for command in (["serve", "--port", "0"], ["policy", "check"]):
        refused = cli(*command)
        assert refused.code == 2 and "hallucibot.yaml:3: plugins[0]" in refused.err


def test_a_reaction_needs_a_stream_mode_that_allows_it(example, start):
    hand_off = {"action": "hand_off", "address": "a@example.com"}
    with pytest.raises(HallucibotError, match="'hand_off' cannot follow 'stream: verdict'"):
        start(checking("citations", stream="verdict", on_fail=hand_off), plugins="house_rules.py")


def test_a_replaced_answer_leaks_in_no_header(example, start, upstream):
    upstream.script(saying(m=FAKE))
    hand_off = {"action": "hand_off", "address": "a@example.com"}
    gateway = start(checking("citations", on_fail=hand_off), plugins="house_rules.py")
    reply = gateway.post(chat(CITING), key=KEY)
    assert reply.headers["x-hallucibot-action"] == "hand_off"
    assert "fake" not in reply.text + str(reply.headers)
