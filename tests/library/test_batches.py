import asyncio
import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from hallucibot_guard.errors import StageError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import load_bundle
from hallucibot_guard.risk.encoding import WordReader
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.risk.scoring import ScoringPool
from support.gateway import EASY, RISKY
from support.questions import gap, varied

TOKENIZER = Tokenizer.from_buffer(load_bundle().tokenizer)
TOKENIZER.no_padding()
TOKENIZER.no_truncation()
READER = WordReader(TOKENIZER)


def watched(scorer, failing=None):
    """The sizes of the batches that reach its engine."""
    sizes, run = [], scorer.engine.logits

    def logits(questions):
        sizes.append(len(questions))
        if failing in questions:
            raise ValueError(failing.text)
        return run(questions)

    scorer.engine.logits = logits
    return sizes


def scored_together(scorer, questions, queue=100):
    async def run():
        pool = ScoringPool(scorer, threads=None, queue=queue, timeout=10)
        scoring = (pool.predict(question, None) for question in questions)
        return await asyncio.gather(*scoring, return_exceptions=True)

    return asyncio.run(run())


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=300).map(str.lower))
def test_the_short_cut_for_ascii_gives_the_tokenizers_own_words(text):
    text += " unaffable " + "x" * 120
    assert READER.read(text) == READER.read_fully(text)


def test_a_score_does_not_depend_on_its_batch(scorer):
    assert gap(scorer, scorer, varied(120)) < 0.002


def test_threads_that_score_at_once_get_their_own_scores():
    scorer, questions = OnnxScorer(), varied(400)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda question: scorer.predict(question, None).risk, questions))
    expected = [each.risk for each in scorer.predict_many(questions, None)]
    assert found == pytest.approx(expected, abs=0.002)


def test_the_fused_graph_agrees_with_the_plain_one(scorer):
    plain = OnnxScorer(replace(load_bundle(), fused=None))
    assert (plain.engine.batch, plain.bundle_id) == (1, scorer.bundle_id)
    assert gap(scorer, plain, varied(120)) < 0.03


def test_whatever_waits_forms_a_batch_and_one_failure_stays_alone():
    scorer, questions = OnnxScorer(), [Question(f"Who won race {n}?") for n in range(10)]
    sizes = watched(scorer, failing=questions[3])
    scores = scored_together(scorer, questions)
    assert sizes[:2] == [1, 9] and str(scores.pop(3)) == "the scorer raised ValueError"
    assert all(0 < score.risk < 1 for score in scores)


def test_the_queue_is_bounded(scorer):
    scores = scored_together(scorer, [Question(EASY)] * 10, queue=4)
    # The first is scored on the spot, and never waits.
    assert [isinstance(score, StageError) for score in scores] == [False] * 5 + [True] * 5


def test_a_question_waits_for_others_only_after_a_shared_batch():
    scorer, numbers = OnnxScorer(), itertools.count()
    sizes, pool = watched(scorer), ScoringPool(scorer, threads=None, queue=100, timeout=10)

    async def run():
        for count in (5, 5, 1, 5):
            questions = [Question(f"Who won race {next(numbers)}?") for _ in range(count)]
            await asyncio.gather(*(pool.predict(question, None) for question in questions))

    asyncio.run(run())
    assert sizes == [1, 4, 5, 1, 1, 4]


def test_a_lone_failure_is_named_without_its_message():
    watched(scorer := OnnxScorer(), failing=Question(EASY))
    assert str(scored_together(scorer, [Question(EASY)])[0]) == "the scorer raised ValueError"


def test_the_cache_is_bounded_and_tells_every_input_apart(scorer):
    cached = OnnxScorer(cache=4)
    sizes = watched(cached)
    alike = [
        Question(RISKY),
        Question(RISKY, "extractive", sources=("It drew 20,000.",)),
        Question(RISKY, "extractive", sources=("The attendance at the final was exact.",)),
        Question(RISKY, "multiple_choice", choices=("ab", "c")),
        Question(RISKY, "multiple_choice", choices=("a", "bc")),
    ]
    for question in [*alike, alike[-1], alike[0]]:
        for model in (None, "gpt-4o"):
            assert cached.predict(question, model).risk == pytest.approx(
                scorer.predict(question, model).risk
            )
    assert len(sizes) == 6
