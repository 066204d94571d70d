import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hallucibot_gateway.demo.processes import free_port
from hallucibot_guard.inference.device import Device
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import BUNDLED, load_bundle
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training.files import bundle_files, write_bundle
from support.devices import BACKENDS, pretend_a_gpu
from support.questions import gap
from support.quiz import asked, quiz_master
from support.toy import outcome_rows, write_rows

pytestmark = pytest.mark.slow


COMMAND = Path(sys.executable).with_name("hallucibot")


@pytest.fixture
def data(tmp_path):
    """Questions about one subject are mostly answered wrongly, and the others mostly rightly."""
    outcomes = outcome_rows({"comet": {"m": 9}, "island": {"m": 1}})
    prompts = [
        {"prompt": f"{opening} {number}", "factual": factual}
        for number in range(150)
        for opening, factual in (("When was law", True), ("Sing song", False))
    ]
    write_rows(tmp_path / "data/outcomes/toy.jsonl", outcomes)
    write_rows(tmp_path / "data/traffic/toy.jsonl", prompts)
    return tmp_path / "data"


@pytest.fixture
def tiny_encoder(tmp_path):
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(intermediate_size=32, initializer_range=0.2, **sizes)).save_pretrained(
        tmp_path / "tiny"
    )
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED / "tokenizer.json"))
    tokenizer.save_pretrained(tmp_path / "tiny")
    return tmp_path / "tiny"


def scored(cli, subject, *flags, bundle="runs/bundle"):
    question = f"Who found {subject} 7?"
    return json.loads(cli("score", question, "--bundle", bundle, "--json", *flags).out)


def recipe(encoder, **settings):
    common = {"encoder": str(encoder), "learning_rate": 0.005, "epochs": 4, "factual": False}
    Path("recipe.yaml").write_text(json.dumps(common | settings))
    return ["--recipe", "recipe.yaml"]


def test_train_learns_exports_and_resumes(cli, data, tiny_encoder):
    command = ["train", "--data", data, "--encoder", tiny_encoder, "--learning-rate", "0.003"]
    assert cli(*command, "--epochs", "8").code == 0
    bundle = load_bundle(Path("runs/bundle"))
    assert bundle.manifest.figures["test"]["auroc_pooled"] > 0.85
    assert scored(cli, "island")["risk"] < 0.3 and scored(cli, "comet")["risk"] > 0.7
    with pytest.MonkeyPatch.context() as patch:
        pretend_a_gpu(patch)
        for backend in BACKENDS:
            on_gpu = OnnxScorer(bundle, Device("cuda", backend))
            asked = [
                Question(f"Who found {s} {n}?") for s in ("comet", "an island") for n in (1, 2)
            ]
            assert gap(on_gpu, OnnxScorer(bundle), asked) <= 0.02

    (finished,) = Path("runs/work").iterdir()
    saved = finished.stat().st_mtime_ns
    assert cli(*command, "--epochs", "8", "--out", "again").code == 0
    assert finished.stat().st_mtime_ns == saved
    assert load_bundle(Path("again")).id == bundle.id
    assert cli(*command, "--epochs", "1", "--out", "other").code == 0
    assert load_bundle(Path("other")).id != bundle.id


def test_a_bad_row_names_its_file_and_line(cli, data):
    write_rows(data / "traffic/bad.jsonl", [{"prompt": "x", "factual": True}, {"factual": True}])
    assert "bad.jsonl:2: the field 'prompt' is missing" in cli("train", "--data", data).err


def test_no_held_out_question_is_trained_on(data):
    from hallucibot_training.examples import load_examples

    write_rows(data / "traffic/leak.jsonl", [{"prompt": "who found COMET 4", "factual": True}])
    assert not [e for e in load_examples(data, 0) if e.source == "leak" and e.split == "train"]


def test_models_differ_by_question_and_not_only_by_a_constant(cli, tmp_path, tiny_encoder):
    wrong = {"comet": {"sailor": 9, "stargazer": 1}, "island": {"sailor": 1, "stargazer": 9}}
    data = write_rows(tmp_path / "toy.jsonl", outcome_rows(wrong))
    flags = recipe(tiny_encoder, reader="static", width=16, members=2, epochs=20)
    assert cli("train", "--data", data, *flags).code == 0
    for subject, models in wrong.items():
        assert scored(cli, subject)["risk"] == pytest.approx(0.5, abs=0.1)
        for model, count in models.items():
            risk = scored(cli, subject, "--model", model)["risk"]
            assert risk == pytest.approx(count / 10, abs=0.15)


@pytest.mark.parametrize(
    "variant",
    [
        {"target": "binary", "scenario_tag": False, "consensus": False, "calibrate": False},
        {"target": "binary", "class_weights": True},
        {"target": "classes", "class_weights": True},
        {"target": "ordinal"},
    ],
)
def test_each_of_the_papers_variants_learns(cli, tmp_path, tiny_encoder, variant):
    rows = outcome_rows({"comet": {"m": 5}, "island": {"m": 0}, "reef": {"m": 0}}, 100)
    data = write_rows(tmp_path / "toy.jsonl", rows)
    assert cli("train", "--data", data, *recipe(tiny_encoder, epochs=12, **variant)).code == 0
    comet, island = scored(cli, "comet"), scored(cli, "island")
    assert island["any_wrong"] < 0.4 < 0.6 < comet["any_wrong"] and comet["factual"] is None
    assert (comet["disagreement"] is not None) == variant.get("consensus", True)
    assert cli("evaluate", "--data", data, "--bundle", "runs/bundle").code == 0
    found = json.loads(Path("runs/evaluation/evaluation.json").read_text())["models"][0]
    assert found["any_wrong"]["f1"] == found["any_wrong"]["top_3"] == 1


def test_a_killed_run_goes_on_from_its_last_whole_checkpoint(cli, data, tiny_encoder):
    flags = ["--data", data, *recipe(tiny_encoder, reader="static", width=8, max_steps=600)]
    with subprocess.Popen([COMMAND, "train", *flags]) as process:
        state = "runs/work/*/checkpoint-200/trainer_state.json"
        while process.poll() is None and not any(p.stat().st_size for p in Path().glob(state)):
            time.sleep(0.01)
        process.kill()
    (steps,) = Path("runs/work").iterdir()
    (steps / "checkpoint-599").mkdir()
    resumed = cli("train", *flags)
    assert resumed.code == 0 and resumed.err.count("'grad_norm'") < 3
    assert scored(cli, "comet")["risk"] > 0.7


def test_two_processes_train_one_model(cli, data, tiny_encoder):
    launch = [COMMAND.with_name("torchrun"), "--nproc-per-node", "2", "--no-python"]
    launch += ["--master-addr", "127.0.0.1", "--master-port", str(free_port())]
    flags = ["--data", data, *recipe(tiny_encoder, epochs=20)]
    done = subprocess.run([*launch, COMMAND, "train", *flags], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Pooled test AUROC") == 1 and scored(cli, "comet")["risk"] > 0.7


def test_three_commands_fit_the_bundled_model_to_a_teams_llm(cli, upstream):
    """This LLM knows the obscure islands and not the everyday capitals."""
    rows = [
        {"question": question, "answer": "Oz"}
        for n in range(120)
        for question in (f"Who found island {n}?", f"What is the capital of state {n}?")
    ]
    upstream.script(quiz_master(lambda body: "Oz" if "island" in asked(body) else "Narnia"))
    flags = ["--model", "ours", "--base-url", upstream.url, "--strategy", "single", "--out", "sim"]
    assert cli("simulate", "--input", write_rows(Path("quiz.jsonl"), rows), *flags).code == 0
    assert cli("train", "--data", "sim", "--start-from", "bundled").code == 0
    compared = ["--bundle", "bundled", "--bundle", "runs/bundle"]
    assert cli("evaluate", "--data", "sim", *compared).code == 0
    before, after, *_ = json.loads(Path("runs/evaluation/evaluation.json").read_text())["models"]
    assert before["brier"] > 0.2 > 0.1 > after["brier"] and after["auroc_pooled"] > 0.95
    poem = cli("score", "Write me a poem about owls.", "--bundle", "runs/bundle")
    assert "not_factual" in poem.out


def test_the_fact_seeking_head_learns_from_traffic_and_leaves_the_risk(data, tmp_path, scorer):
    from hallucibot_training.seeking import train_head

    rows = [{"prompt": f"Sing song {number}", "factual": True} for number in range(150)]
    write_rows(data / "traffic/toy.jsonl", rows)
    own = load_bundle().manifest.model_copy(update={"encoder": "our own"})
    write_bundle(tmp_path / "out", own, bundle_files(BUNDLED))
    assert train_head(data, tmp_path / "out").encoder == "our own"
    trained, question = OnnxScorer(tmp_path / "out"), Question("Sing song 500")
    before, after = scorer.predict(question, None), trained.predict(question, None)
    assert (before.fact_seeking, after.fact_seeking, after.risk) == (False, True, before.risk)
    assert (tmp_path / "out/MODEL_CARD.md").read_text().count("## The fact-seeking head") == 1


def test_the_ordinal_layer_is_the_papers():
    import torch

    from hallucibot_training.network import ordinal_log_chances

    # With the first cut at 0 and a step of ln 3, a score of 0 splits at 1/2 and 3/4.
    steps = torch.tensor([0.0, torch.tensor(2.0).log()])
    chances = ordinal_log_chances(torch.zeros(1, 1), steps).exp()
    assert chances[0].tolist() == pytest.approx([0.5, 0.25, 0.25])
