"""The scorer that runs a bundle's graph on the CPU."""

import os
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from tokenizers import Tokenizer

from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Bundle, load_bundle
from hallucibot_guard.risk.calibration import calibrated
from hallucibot_guard.risk.encoding import CueEncoder, QuestionEncoder, stacked
from hallucibot_guard.risk.lexicon import Lexicon
from hallucibot_guard.risk.scorer import Prediction


def import_onnxruntime() -> ModuleType:
    # Its official builds report usage over the network unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    module: ModuleType = onnxruntime
    return module


class OnnxScorer:
    """In int8 arithmetic a score depends a little on the rest of its batch, so a request's own
    question is always scored alone."""

    def __init__(self, bundle: Bundle | Path | None = None) -> None:
        if not isinstance(bundle, Bundle):
            bundle = load_bundle(bundle)
        self.bundle_id = bundle.id
        self.calibration_id = bundle.calibration_id
        self.manifest = bundle.manifest
        self._encoder = encoder_for(bundle)
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        # The default is a thread for each core of the host, whatever the container may use.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            bundle.graph, options, providers=["CPUExecutionProvider"]
        )
        self.predict(Question("Is the model warm?"), None)

    def predict(self, question: Question, model: str | None) -> Prediction:
        return calibrated(self.raw_outputs(question), self.manifest, model)

    def predict_many(self, questions: Sequence[Question], model: str | None) -> list[Prediction]:
        inputs = stacked([self._encoder.inputs(question) for question in questions])
        rows = self.session.run(None, inputs)[0].tolist()
        raws = (dict(zip(self.manifest.outputs, row, strict=True)) for row in rows)
        return [calibrated(raw, self.manifest, model) for raw in raws]

    def raw_outputs(self, question: Question) -> dict[str, float]:
        logits = self.session.run(None, self._encoder.inputs(question))[0][0].tolist()
        return dict(zip(self.manifest.outputs, logits, strict=True))


def encoder_for(bundle: Bundle) -> QuestionEncoder:
    tokenizer, manifest = Tokenizer.from_buffer(bundle.tokenizer), bundle.manifest
    if bundle.lexicon is None:
        return QuestionEncoder(tokenizer, manifest.tags, manifest.max_tokens)
    return CueEncoder(tokenizer, manifest.tags, manifest.max_tokens, Lexicon(bundle.lexicon))
