"""Batches across requests, for the checker and the embedders."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import onnx
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from hallucibot_guard.inference import batches
from hallucibot_guard.inference.batches import Batches
from hallucibot_guard.inference.graphs import Builder
from hallucibot_guard.inference.queue import TEAM, WorkQueue
from hallucibot_guard.inference.text_model import TextModel


class Held:
    """A model that is busy with team a's "hold" until it is released."""

    def __init__(self, threads, *, on_gpu):
        self.seen, self.release, self._threads = [], threading.Event(), threads
        self.batches = Batches(self.run, len, on_gpu=on_gpu)

    def run(self, items):
        self.seen.append(items)
        assert items != ["hold"] or self.release.wait(30)
        if "bad" in items:
            raise ValueError
        return [item.upper() for item in items]

    def ask(self, team, items):
        """Returns once they wait or run."""

        def call():
            TEAM.set(team)
            return self.batches(items)

        asked, deadline = self._threads.submit(call), time.monotonic() + 30
        while time.monotonic() < deadline:
            with self.batches._changed:
                waiting = [job.item for job in self.batches._waiting.get(team, ())]
            if any(items[-1] in each for each in (waiting, *self.seen)):
                return asked
            time.sleep(0.001)
        raise TimeoutError


@contextmanager
def held(*, on_gpu):
    with ThreadPoolExecutor(8) as threads:
        model = Held(threads, on_gpu=on_gpu)
        model.ask("a", ["hold"])
        try:
            yield model
        finally:
            model.release.set()


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(batches, "usable_cpus", lambda: 1)


def test_lengths_share_a_batch_only_when_they_are_alike():
    model, items = Held(None, on_gpu=False), ["a" * n for n in (20, 300, 30, 295, 150)]
    assert model.batches(items) == [item.upper() for item in items]
    assert [list(map(len, batch)) for batch in model.seen] == [[300, 295], [150], [30, 20]]
    assert model.batches([]) == []


@pytest.mark.parametrize("on_gpu", [False, True])
def test_requests_that_wait_share_a_batch_and_a_failure_stays_alone(on_gpu):
    with held(on_gpu=on_gpu) as model:
        first, bad, last = (model.ask("a", each) for each in (["one", "two"], ["bad"], ["six"]))
    assert model.seen[1] == ["one", "two", "bad", "six"]
    assert (first.result(), last.result()) == (["ONE", "TWO"], ["SIX"])
    assert isinstance(bad.exception(), ValueError)


def test_on_the_cpu_no_team_waits_for_anothers_batch():
    with held(on_gpu=False) as model:
        own = model.ask("a", ["one"])
        assert model.ask("b", ["two"]).result(30) == ["TWO"] and not own.done()


def test_on_a_gpu_the_teams_take_turns(monkeypatch):
    monkeypatch.setattr(batches, "GPU_TOKENS", 8)
    with held(on_gpu=True) as model:
        model.ask("a", [f"a{n}" for n in range(10)])
        model.ask("b", ["b0", "b1"])
        model.ask("c", ["c" * 7])
    assert model.seen[1:3] == [["a0", "b0", "a1", "b1"], ["c" * 7]]


def test_a_worker_thread_knows_its_team():
    async def asked():
        TEAM.set("a")
        return await WorkQueue("checker", "checking", 1, 1).run(TEAM.get)

    assert asyncio.run(asked()) == "a"


@pytest.mark.parametrize("scales_by_batch", [False, True])
def test_a_text_shares_a_batch_only_if_that_cannot_move_its_output(tmp_path, scales_by_batch):
    words = {word: number for number, word in enumerate(["?", "is", "warm", "loaded"])}
    tokenizer = Tokenizer(models.WordLevel(words, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    node = Builder()
    rows = node("Gather", np.arange(1.0, 9).reshape(4, 2), "input_ids")
    rows = node("Div", rows, node("ReduceMax", rows)) if scales_by_batch else rows
    given = onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])
    opsets = [onnx.helper.make_opsetid("", 17)]
    graph = onnx.helper.make_model(node.graph([rows], [given]), opset_imports=opsets, ir_version=9)
    onnx.save(graph, tmp_path / "model.onnx")

    model, texts = TextModel(tmp_path, "model.onnx", 64), ["is", "it is loaded", "warm is"]
    alone, runs, run = [model.run(text).tolist() for text in texts], [], model._run
    model._run = lambda inputs: runs.append(inputs) or run(inputs)
    assert [each.tolist() for each in model.run_many(texts)] == alone
    assert len(runs) == (3 if scales_by_batch else 1)
