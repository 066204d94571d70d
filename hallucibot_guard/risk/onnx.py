"""The scorer that runs a bundle's graph, on the CPU or on a GPU."""

import hashlib
import threading
from array import array
from collections.abc import Sequence
from pathlib import Path

from cachetools import LRUCache
from tokenizers import Tokenizer

from hallucibot_guard.inference.device import CPU, Device, Placement
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Bundle, load_bundle
from hallucibot_guard.risk.calibration import HEAD, calibrated
from hallucibot_guard.risk.cues import Lexicon
from hallucibot_guard.risk.encoding import CueEncoder, QuestionEncoder, read_parts
from hallucibot_guard.risk.engines import Engine, GpuEngine, cpu_engine
from hallucibot_guard.risk.scorer import Prediction
from hallucibot_guard.risk.seeking import SeekingHead

TOLERANCE = 0.02
_PROBES = (
    Question("Is the model warm?"),
    Question("Who designed the first bridge over the Severn, and in which year did it open?"),
    Question("Which is a metal?", "multiple_choice", choices=("tin", "a piece of oak", "neon")),
)


class OnnxScorer:
    def __init__(
        self, bundle: Bundle | Path | None = None, device: Device = CPU, cache: int = 0
    ) -> None:
        if not isinstance(bundle, Bundle):
            bundle = load_bundle(bundle)
        self.bundle_id = bundle.id
        self.calibration_id = bundle.calibration_id
        self.manifest = bundle.manifest
        self._cache, self._lock = LRUCache[bytes, Sequence[float]](cache), threading.Lock()
        self._head = SeekingHead.read(bundle.seeking) if bundle.seeking else None
        encoder = encoder_for(bundle)
        cpu = cpu_engine(bundle, encoder)
        self.session = cpu.session
        expected = self._chances(cpu)
        placed: tuple[Engine, Placement] = device.place(
            cpu,
            bundle.graph,
            lambda runner: GpuEngine(runner, encoder, self.manifest.max_tokens),
            lambda gpu: all(
                abs(a - b) <= TOLERANCE for a, b in zip(self._chances(gpu), expected, strict=True)
            ),
        )
        self.engine, self.placement = placed

    def predict(self, question: Question, model: str | None) -> Prediction:
        return calibrated(self.raw_outputs(question), self.manifest, model)

    def predict_many(self, questions: Sequence[Question], model: str | None) -> list[Prediction]:
        return [calibrated(raw, self.manifest, model) for raw in self.raw_many(questions)]

    def raw_outputs(self, question: Question) -> dict[str, float]:
        return self.raw_many([question])[0]

    def raw_many(self, questions: Sequence[Question]) -> list[dict[str, float]]:
        rows = self._cached(questions) if self._cache.maxsize else self.engine.logits(questions)
        raws = []
        for question, row in zip(questions, rows, strict=True):
            raws.append(raw := dict(zip(self.manifest.outputs, row, strict=True)))
            if self._head:
                raw[HEAD] = self._head.logit(question.text, raw["factual"])
        return raws

    def _cached(self, questions: Sequence[Question]) -> Sequence[Sequence[float]]:
        """The cache holds digests, and no text."""
        keys, rows, new = list(map(_digest, questions)), {}, {}
        with self._lock:
            for key, question in zip(keys, questions, strict=True):
                if key in self._cache:
                    rows[key] = self._cache[key]
                else:
                    new[key] = question
        fresh = self.engine.logits(list(new.values())) if new else []
        with self._lock:
            for key, row in zip(new, fresh, strict=True):
                rows[key] = self._cache[key] = array("d", row)
        return list(map(rows.__getitem__, keys))

    def _chances(self, engine: Engine) -> list[float]:
        raws = (
            dict(zip(self.manifest.outputs, row, strict=True)) for row in engine.logits(_PROBES)
        )
        return [calibrated(raw, self.manifest, None).risk for raw in raws]


def encoder_for(bundle: Bundle) -> QuestionEncoder:
    tokenizer, manifest = Tokenizer.from_buffer(bundle.tokenizer), bundle.manifest
    if bundle.lexicon is None:
        return QuestionEncoder(tokenizer, manifest.tags, manifest.max_tokens)
    return CueEncoder(tokenizer, manifest.tags, manifest.max_tokens, Lexicon(bundle.lexicon))


def _digest(question: Question) -> bytes:
    parts = read_parts(question)
    whole = f"{list(map(len, parts))}{''.join(parts)}"
    return hashlib.sha256(whole.encode(errors="surrogatepass")).digest()
