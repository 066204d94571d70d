"""The scorer that runs a bundle's graph on the CPU."""

import os
from pathlib import Path
from types import ModuleType

import numpy as np
from tokenizers import Tokenizer

from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Bundle, load_bundle
from hallucibot_guard.risk.encoding import QuestionEncoder
from hallucibot_guard.risk.scorer import Prediction


def import_onnxruntime() -> ModuleType:
    # Its official builds report usage over the network unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    module: ModuleType = onnxruntime
    return module


class OnnxScorer:
    """One question a run: in an int8 graph, a score would depend on the rest of its batch."""

    def __init__(self, bundle: Bundle | Path | None = None) -> None:
        if not isinstance(bundle, Bundle):
            bundle = load_bundle(bundle)
        self.bundle_id = bundle.id
        self.calibration_id = bundle.calibration_id
        self._manifest = manifest = bundle.manifest
        tokenizer = Tokenizer.from_buffer(bundle.tokenizer)
        self._encoder = QuestionEncoder(tokenizer, manifest.tags, manifest.max_tokens)
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        # The default is a thread for each core of the host, whatever the container may use.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            bundle.graph, options, providers=["CPUExecutionProvider"]
        )
        self.predict(Question("Is the model warm?"), None)

    def predict(self, question: Question, model: str | None) -> Prediction:
        """A bundle of this format gives the same risk for every `model`."""
        ids = np.array([self._encoder.encode(question)], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        logits = self.session.run(None, feed)[0][0].tolist()
        raw = dict(zip(self._manifest.outputs, logits, strict=True))
        risk, factual = (
            # Rounded here, so that the figure that people see is the one that rules compare.
            round(self._manifest.calibration[head].probability(raw[head]), 4)
            for head in ("risk", "factual")
        )
        return Prediction(risk, factual, factual >= self._manifest.thresholds["factual"], raw)
