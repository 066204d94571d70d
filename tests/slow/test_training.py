import json
from pathlib import Path

import numpy as np
import pytest

from hallucibot_guard.risk.bundle import BUNDLED, load_bundle

pytestmark = pytest.mark.slow


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(map(json.dumps, rows)))


@pytest.fixture
def data(tmp_path):
    """Questions about one subject are mostly answered wrongly, and the others mostly rightly."""
    outcomes = [
        {
            "split": ("train", "train", "train", "val", "test")[number % 5],
            "scenario": "abstractive",
            "question": f"Who found {subject} {number}?",
            "outcomes": [{"n": 10, "wrong": wrong}],
        }
        for number in range(200)
        for subject, wrong in (("comet", 9), ("island", 1))
    ]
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


def test_train_learns_exports_and_resumes(cli, data, tiny_encoder):
    command = ["train", "--data", data, "--encoder", tiny_encoder, "--learning-rate", "0.003"]
    assert cli(*command, "--epochs", "8").code == 0
    bundle = load_bundle(Path("runs/bundle"))
    assert bundle.manifest.figures["test"]["auroc_pooled"] > 0.85
    comet, island = (
        json.loads(
            cli("score", f"Who found {subject} 7?", "--bundle", "runs/bundle", "--json").out
        )["risk"]
        for subject in ("comet", "island")
    )
    assert island < 0.3 and comet > 0.7

    saved = Path("runs/work/checkpoint.pt").stat().st_mtime_ns
    assert cli(*command, "--epochs", "8", "--out", "again").code == 0
    assert Path("runs/work/checkpoint.pt").stat().st_mtime_ns == saved
    assert load_bundle(Path("again")).id == bundle.id
    assert "other data or settings" in cli(*command, "--epochs", "4").err


def test_a_bad_row_names_its_file_and_line(cli, data):
    write_rows(data / "traffic/bad.jsonl", [{"prompt": "x", "factual": True}, {"factual": True}])
    assert "bad.jsonl:2: the field 'prompt' is missing" in cli("train", "--data", data).err


def test_no_held_out_question_is_trained_on(data):
    from hallucibot_training.examples import load_examples

    write_rows(data / "traffic/leak.jsonl", [{"prompt": "who found COMET 4", "factual": True}])
    assert not [e for e in load_examples(data, 0) if e.source == "leak" and e.split == "train"]


def test_auroc_weighs_each_question_by_its_wrong_share():
    from hallucibot_training.metrics import auroc

    # Of the weighted pairs, 0.75 * 0.75 are in order, and 2 * 0.75 * 0.25 are ties that count half.
    assert auroc(np.array([0.9, 0.1]), np.array([0.75, 0.25])) == pytest.approx(0.75)
