"""The scorer that runs a bundle's graph on the CPU."""

import os
from pathlib import Path
from types import ModuleType

from tokenizers import Tokenizer

from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.bundle import Bundle, load_bundle
from hallucibot_guard.risk.calibration import calibrated
from hallucibot_guard.risk.encoding import CueEncoder, QuestionEncoder
from hallucibot_guard.risk.lexicon import Lexicon
from hallucibot_guard.risk.scorer import Prediction


def import_onnxruntime() -> ModuleType:
    # Its official builds report usage over the network unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    module: ModuleType = onnxruntime
    return module


class OnnxScorer:
    """One question a run: in int8 arithmetic, a score would depend on the rest of its batch."""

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

    def raw_outputs(self, question: Question) -> dict[str, float]:
        logits = self.session.run(None, self._encoder.inputs(question))[0][0].tolist()
        return dict(zip(self.manifest.outputs, logits, strict=True))


def encoder_for(bundle: Bundle) -> QuestionEncoder:
    tokenizer, manifest = Tokenizer.from_buffer(bundle.tokenizer), bundle.manifest
    if bundle.lexicon is None:
        return QuestionEncoder(tokenizer, manifest.tags, manifest.max_tokens)
    return CueEncoder(tokenizer, manifest.tags, manifest.max_tokens, Lexicon(bundle.lexicon))
