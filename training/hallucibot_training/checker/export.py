"""Merge a checker's adapter into its base model, and write it as an int8 ONNX graph.

Usage: python -m hallucibot_training.checker.export SOURCE FOLDER SUPPORTED_LABEL
"""

import re
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch

from hallucibot_guard.context.checker import (
    MANIFEST,
    CheckerManifest,
    labels_of,
    read_manifest,
)
from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.inference.claim_model import GRAPH
from hallucibot_guard.inference.graphs import as_int8
from hallucibot_guard.inference.session import import_onnxruntime
from hallucibot_guard.inference.text_model import TOKENIZER
from hallucibot_training.checker.network import load_base, load_trained
from hallucibot_training.files import write_whole

OPSET = 17
# Fitted on chat answers in other languages. The cues of names and words know only English.
_MULTILINGUAL = {"weights": {"model": 0.24, "number": 2.5}, "bias": -0.7}
# The inputs of these layers have outliers, which would leave the other values few of the 8 bits.
_OUTLIERS = re.compile(r"layers?\.\d+/(?:output/dense|fc2)/")


class _Logits(torch.nn.Module):
    def __init__(self, model: Any, names: list[str]) -> None:
        super().__init__()
        self.model, self._names = model, names

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.model(**dict(zip(self._names, inputs, strict=True))).logits


def export(source: str, folder: Path, supported_label: str | None = None) -> None:
    """The manifest is written last, and marks the folder as complete."""
    if (Path(source) / MANIFEST).exists():
        manifest, (model, tokenizer) = read_manifest(Path(source)), load_trained(Path(source))
    else:
        model, tokenizer = load_base(source)
        labels = labels_of(model.config.id2label, supported=supported_label)
        manifest = CheckerManifest(base=source, labels=labels)
        if manifest.is_multilingual:
            manifest = manifest.model_copy(update=_MULTILINGUAL)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(f"'{source}' has no tokenizer.json")
    model.config.use_cache = False
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        traced = Path(scratch, "float.onnx")
        _trace(model, tokenizer, traced)
        del model
        # In eight bits, the multilingual model doubts even what its source says word for word.
        graph = traced.read_bytes() if manifest.is_multilingual else _quantized(traced)
        write_whole(folder / GRAPH, graph)
    write_whole(folder / TOKENIZER, tokenizer.backend_tokenizer.to_str())
    write_whole(folder / MANIFEST, manifest.model_dump_json())


def _trace(model: Any, tokenizer: Any, path: Path) -> None:
    """For one pair a run, so that all that depends on the batch's size is a constant."""
    example = dict(tokenizer(["The shop opens at nine."], ["It opens early."], return_tensors="pt"))
    torch.onnx.export(
        _Logits(model, list(example)).eval(),
        tuple(example.values()),
        path,
        input_names=list(example),
        output_names=["logits"],
        dynamic_axes={name: {1: "tokens"} for name in example},
        opset_version=OPSET,
        dynamo=False,
    )


def _quantized(path: Path) -> bytes:
    onnxruntime = import_onnxruntime()
    folded = path.with_name("folded.onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded)
    onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    graph = onnx.load(folded)
    return as_int8(
        graph,
        path.parent,
        op_types_to_quantize=["MatMul", "Gather"],
        nodes_to_exclude=[node.name for node in graph.graph.node if _OUTLIERS.search(node.name)],
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


if __name__ == "__main__":
    try:
        export(sys.argv[1], Path(sys.argv[2]), sys.argv[3] or None)
    except HallucibotError as error:
        sys.exit(str(error))
