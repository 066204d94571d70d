"""The fact-seeking head, which lives beside the graph."""

import shutil
from dataclasses import replace

import pytest

from hallucibot_guard import Guard
from hallucibot_guard.errors import BundleError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import BUNDLED, SEEKING, load_bundle
from hallucibot_guard.risk.onnx import OnnxScorer

STORY = "My grandfather served in the Pacific. After he died we found a patch with a red diamond."


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Find references that support the claim that sleep loss harms immunity.", None),
        ("Provide three court rulings about fair use of thumbnails.", None),
        ("If I quit, do I get paid for unused vacation?", None),
        ("can my employer make me work weekends", None),
        (f"{STORY} Which unit used that?", None),
        (f"{STORY} Write a poem in his memory.", "not_factual"),
        ("Give me five names for a cat cafe.", "not_factual"),
        ("I got promoted today!", "not_factual"),
    ],
)
def test_requests_are_told_apart_as_people_phrase_them(scorer, text, skipped):
    assert Guard(scorer=scorer).score(text).skipped == skipped


def test_the_head_moves_nothing_but_factual(scorer):
    bundle = load_bundle()
    manifest = bundle.manifest.model_copy(update={"seeking": None})
    bare = OnnxScorer(replace(bundle, manifest=manifest, seeking=None))
    question = Question("Find references that support the claim that bees can count.")
    before, after = bare.predict(question, "gpt-4o"), scorer.predict(question, "gpt-4o")
    assert after.factual > before.factual
    assert replace(after, factual=before.factual, fact_seeking=before.fact_seeking) == before
    assert bare.bundle_id == scorer.bundle_id and bare.calibration_id != scorer.calibration_id


def test_a_damaged_or_missing_head_is_refused(tmp_path):
    copy = shutil.copytree(BUNDLED, tmp_path / "bundle")
    (copy / SEEKING).write_text("x")
    with pytest.raises(BundleError, match=f"{SEEKING}: damaged"):
        load_bundle(copy)
    (copy / SEEKING).unlink()
    with pytest.raises(BundleError, match=SEEKING):
        load_bundle(copy)
