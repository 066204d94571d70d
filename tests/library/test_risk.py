import json
import shutil

import pytest

from hallucibot_guard import Guard
from hallucibot_guard.errors import BundleError
from hallucibot_guard.inference.queue import usable_cpus
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import BUNDLED, load_bundle
from support.gateway import EASY, RISKY


@pytest.fixture(scope="module")
def score(scorer):
    return Guard(scorer=scorer).score


def test_the_bundle_is_within_its_size():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 25_000_000


def test_obscure_questions_are_riskier_and_documents_help(score):
    assert score(EASY).risk < 0.3 < 0.6 < score(RISKY).risk
    assert score(RISKY, context="It drew 20,000.").risk < score(RISKY).risk
    assert score(RISKY, context="x", scenario="abstractive").risk == score(RISKY).risk


def test_case_and_the_question_mark_do_not_move_the_score(score):
    assert score(RISKY.lower().rstrip("?")).risk == score(RISKY).risk


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Could you whip up a sea shanty for my uncle?", "not_factual"),
        ("  ", "no_question"),
        ("Wer hat die Brücke über den Fluss gebaut?", "language"),
        ("この橋を設計したのは誰ですか", "language"),
        ("Who wrote La vie de Marianne?", None),
    ],
)
def test_what_is_not_scored_has_a_reason_and_no_risk(score, text, skipped):
    result = score(text)
    assert (result.skipped, result.risk is None) == (skipped, skipped is not None)


def test_only_the_ends_of_a_long_text_reach_the_model(scorer):
    one, other = (Question(f"{'a ' * 600}{middle * 500_000}{' b' * 600}") for middle in "xy")
    assert scorer.predict(one, None) == scorer.predict(other, None)


def test_threads_are_explicit_and_follow_the_quota(scorer, tmp_path):
    options = scorer.session.get_session_options()
    assert (options.intra_op_num_threads, options.inter_op_num_threads) == (1, 1)
    unlimited = usable_cpus(tmp_path)
    for quota, expected in (("50000 100000", 1), ("max 100000", unlimited)):
        (tmp_path / "cpu.max").write_text(quota)
        assert usable_cpus(tmp_path) == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("model.onnx", "x", "model.onnx: damaged"),
        ("manifest.json", json.dumps({"format_version": 99}), "format 99"),
        ("manifest.json", json.dumps({"format_version": 1}), "encoder: is required"),
        ("manifest.json", "{", "not valid JSON"),
    ],
)
def test_a_damaged_bundle_is_refused(tmp_path, name, content, expected):
    copy = shutil.copytree(BUNDLED, tmp_path / "bundle")
    (copy / name).write_text(content)
    with pytest.raises(BundleError, match=expected):
        load_bundle(copy)
