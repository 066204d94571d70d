"""The bundled checker, on answers as chat models write them, and training another."""

import json

import pytest

from hallucibot_guard import Guard
from hallucibot_guard.context.checker import BUNDLED, CheckerModel, OnnxChecker, read_manifest
from hallucibot_guard.errors import ConfigError
from hallucibot_guard.inference.claim_model import ClaimModel, Pair
from support.checked import checking
from support.gateway import chat
from support.upstream import completion, replying

pytestmark = pytest.mark.slow
REPORT = (
    "Norvik Mills reported revenue of 67 million euros in 2023, up from 58 million a year earlier. "
    "Its chief executive, Anna Berg, said that demand from Germany drove the growth. "
    "The company employs 410 people and will open a second plant in Tartu next spring."
)
FAITHFUL = "Revenue at Norvik Mills rose to 67 million euros in 2023 [1]. It has 410 employees."
HANDBOOK = [
    "Bereavement leave\nStaff get five days of paid leave when a close relative dies.",
    "Annual leave\nFull-time staff get 15 days of paid leave a year. Ask two weeks ahead.",
    "| Expense | Limit |\n|---|---|\n| Hotel | $180 a night |\n| Meals | $60 a day |",
]
UNRELATED = [
    f"The {bird} nests on cliffs and lays {eggs} eggs. It winters along the coast of Africa."
    for eggs, bird in enumerate(["tern", "gull", "auk", "skua", "shag", "petrel"] * 2, 2)
][:9]


@pytest.fixture(scope="module")
def guard():
    return Guard()


@pytest.mark.parametrize("sources", [[REPORT], [*UNRELATED[:5], REPORT, *UNRELATED[5:]]])
@pytest.mark.parametrize(
    "false",
    [
        "Norvik Mills reported revenue of 999 million euros in 2023.",
        "Norvik Mills reported revenue of 67 million euros in 2022.",
        "Anna Lund said that demand from Germany drove the growth.",
        "Its chief executive, Maria Lind, said that demand from Germany drove the growth.",
        "The company will close its plant in Tartu next spring.",
        "Norvik Mills also won a national award for recycling.",
    ],
)
def test_one_false_sentence_is_caught_and_named(guard, sources, false):
    assert guard.verify(f"Sure! {FAITHFUL} I hope this helps.", sources).inconsistency < 0.5
    found = guard.verify(f"{FAITHFUL} {false}", sources)
    assert found.inconsistency >= 0.8 and [doubt.text for doubt in found.doubted] == [false]


@pytest.mark.parametrize("amount", ["58 million", "67 billion"])
def test_a_number_of_the_source_in_the_wrong_place_is_doubted(guard, amount):
    false = f"Norvik Mills reported revenue of {amount} euros in 2023."
    assert [doubt.text for doubt in guard.verify(f"{FAITHFUL} {false}", REPORT).doubted] == [false]


@pytest.mark.parametrize(
    ("answer", "status", "verdict"),
    [
        (FAITHFUL, 200, "pass"),
        (f"{FAITHFUL} It will open a second plant in Riga next spring.", 400, "fail"),
        (f"{FAITHFUL} Norvik Mills reported revenue of 67 billion euros in 2023.", 400, "fail"),
        (f"{FAITHFUL} Norvik Mills reported revenue of 58 million euros in 2023.", 400, "fail"),
        ("58.", 400, "fail"),
    ],
    ids=["faithful", "name", "scale", "swapped", "short"],
)
def test_a_false_answer_fails_at_the_default_threshold(start, upstream, answer, status, verdict):
    upstream.script(replying(completion(answer)))
    asked = f"<context>{REPORT}</context>\nHow many people does Norvik Mills employ?"
    reply = start(checking(on_fail={"action": "block"})).post(chat(asked))
    assert (reply.status_code, reply.headers["x-hallucibot-check"]) == (status, verdict)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("My father died.", "I'm so sorry for your loss. You get five days of paid leave.", "pass"),
        ("Is there a gym?", "The handbook doesn't mention a gym. I'd ask HR about it.", "pass"),
        ("I took 4 days. How much leave is left?", "You have 11 days of leave left.", "pass"),
        ("I took 4 days. How much leave is left?", "You have 13 days of leave left.", "fail"),
        ("When do I ask for leave?", "Ask 14 days ahead.", "pass"),
        ("We get 30 days of leave, right?", "Yes, you get 30 days of paid leave a year.", "fail"),
        ("We get 30 days of leave, right?", "No, you get 15 days of paid leave a year.", "pass"),
        ("What may I spend?", "| What | Most |\n|--|--|\n| Meals | $60 a day |", "pass"),
        ("What may I spend?", "| What | Most |\n|--|--|\n| Meals | $180 a day |", "fail"),
        ("What may I spend?", "The limits are:\n- Hotel: $180 a night\n- Meals: $60 a day", "pass"),
    ],
)
def test_answers_as_chat_models_write_them(guard, question, answer, verdict):
    assert guard.verify(answer, HANDBOOK, question=question).verdict == verdict


def test_a_claims_result_does_not_depend_on_its_batch():
    model, pairs = ClaimModel(BUNDLED), [Pair(REPORT, FAITHFUL), Pair(*UNRELATED[:2])]
    alone = [model.run([pair])[0].against for pair in pairs]
    assert [each.against for each in model.run(pairs)] == pytest.approx(alone, abs=0.01)


def test_verify_gives_a_verdict_marks_words_and_can_set_the_exit_code(cli):
    false = ("verify", "The company employs **530** people.", "--source", REPORT)
    assert (said := cli(*false)).code == 0 and said.out.startswith("fail")
    assert "**[[530]]**" in said.out and cli(*false, "--exit-code").code == 1
    passed = cli("verify", FAITHFUL, "--source", REPORT, "--exit-code", "--json")
    assert (passed.code, json.loads(passed.out)["verdict"]) == (0, "pass")
    unchecked = cli("verify", "Das ist nicht wahr.", "--source", REPORT, "--exit-code", "--json")
    assert (unchecked.code, json.loads(unchecked.out)["verdict"]) == (1, None)


def test_a_gpus_backend_agrees_with_the_cpu(guard, gpu):
    claims = [FAITHFUL, *UNRELATED[:2], "Anna Lund leads it.", "It employs 140 people.", "It grew."]
    expected = [guard.verify(claim, REPORT).inconsistency for claim in claims]
    on_gpu = Guard(checker=OnnxChecker(device=gpu))
    found = [on_gpu.verify(claim, REPORT).inconsistency for claim in claims]
    assert found == pytest.approx(expected, abs=0.02)


def test_a_short_answer_is_judged_with_its_question(guard):
    asked = "How many people does Norvik Mills employ?"
    right, wrong = (guard.verify(text, REPORT, question=asked) for text in ("410.", "58."))
    assert right.inconsistency < 0.5 < wrong.inconsistency


def test_the_command_the_library_and_the_gateway_agree(guard, cli, start, upstream, tmp_path):
    claim, asked = FAITHFUL.replace("410", "510"), "How is the company doing?"
    (tmp_path / "rows.csv").write_text(f'\ufeffSource;Claim;Question\r\n"{REPORT}";{claim};{asked}')
    printed = json.loads(cli("verify", "--input", "rows.csv", "--json").out)
    upstream.script(replying(completion(claim)))
    gateway = start(checking(on_fail={"action": "block"}))
    record = gateway.record(gateway.post(chat(f"<context>{REPORT}</context>\n{asked}")))
    score = guard.verify(claim, REPORT, question=asked).inconsistency
    assert printed["inconsistency"] == record["verdicts"][0]["score"] == score
    assert record["action"] == "block" and printed["doubted"][0]["text"] == "It has 510 employees."


def test_serving_never_fetches_a_checker(start, tmp_path, monkeypatch):
    monkeypatch.setenv("HALLUCIBOT_CACHE", str(tmp_path))
    with pytest.raises(ConfigError, match=r"policy.yaml:\d+: .*hallucibot models fetch"):
        start(checking(), settings={"checker": {"model": "multilingual"}})


@pytest.fixture
def tiny_nli(tmp_path):
    """Of another architecture than the bundled one, and with another order of labels."""
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "box", "is", "red", "blue", "."]
    tokenizer = transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)})
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.2,
        id2label={0: "entailment", 1: "not_entailment"},
    )
    transformers.set_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def test_stages_are_trained_kept_and_used(cli, tiny_nli, tmp_path, monkeypatch):
    monkeypatch.setenv("HALLUCIBOT_CACHE", str(tmp_path / "cache"))
    (tmp_path / "data").mkdir()
    for name in ("one", "two"):
        rows = "".join(
            f"The box {n} is red or blue.,The box is {('red', 'blue')[n % 2]}.,{n % 2}\n"
            for n in range(80)
        )
        (tmp_path / f"data/{name}.csv").write_text(f"source,claim,inconsistent\n{rows}")
    stages = [{"data": "one", "made": 10}, {"data": ["one", "two"], "epochs": 6}]
    recipe = {"base": str(tiny_nli), "stages": stages, "learning_rate": 0.01}
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    train = ("train", "--task", "consistency", "--data", "data", "--recipe", "recipe.yaml")
    assert cli(*train).code == 0
    manifest = read_manifest(tmp_path / "runs/checker")
    assert [list(stage["data"]) for stage in manifest.figures["stages"]] == [
        ["one"],
        ["one", "two"],
    ]
    assert "pairs" not in cli(*train).err and read_manifest(tmp_path / "runs/checker") == manifest
    cli("evaluate", "--task", "consistency", "--data", "data", "--checker", "runs/checker")
    figures = json.loads((tmp_path / "runs/evaluation/consistency.json").read_text())
    assert figures["two"]["auroc"] == {"checker": 1, "length": 0.5, "novel_words": 0.5}


def test_a_checker_of_format_1_still_loads(tiny_nli, tmp_path, monkeypatch):
    import peft
    import transformers

    monkeypatch.setenv("HALLUCIBOT_CACHE", str(tmp_path / "cache"))
    model = transformers.BertForSequenceClassification.from_pretrained(tiny_nli)
    peft.get_peft_model(model, peft.LoraConfig(target_modules=["query"])).save_pretrained("old")
    manifest = {
        "format_version": 1,
        "base": str(tiny_nli),
        "labels": {"supported": 0, "against": [1]},
        "max_tokens": 256,
        "weights": {"model": 0.0, "number": 6.0, "name": 1.8, "words": 1.0},
        "bias": -3.0,
        "figures": {},
    }
    (tmp_path / "old/checker.json").write_text(json.dumps(manifest))
    (settings := CheckerModel(model="old")).prepare()
    guard = Guard(checker=OnnxChecker(settings))
    verdicts = [guard.verify(f"It employs {n} people.", REPORT).verdict for n in (410, 530)]
    assert verdicts == ["pass", "fail"]


def test_a_team_trains_on_from_the_bundled_checker(cli, guard, tmp_path):
    rows = "".join(
        f"Box {n} is red.,Box {n} is {('red', 'blue')[n % 2]}.,{n % 2}\n" for n in range(24)
    )
    (tmp_path / "rows.csv").write_text(f"source,claim,inconsistent\n{rows}")
    assert cli("train", "--task", "consistency", "--data", "rows.csv", "--max-steps", "2").code == 0
    trained = Guard(checker=OnnxChecker(CheckerModel(model="runs/checker")))
    claims = [FAITHFUL, "The company will close its plant in Tartu."]
    assert [trained.verify(claim, REPORT).verdict for claim in claims] == ["pass", "fail"]
    assert (tmp_path / "runs/checker/model.onnx").read_bytes() != (
        BUNDLED / "model.onnx"
    ).read_bytes()
