"""From a trained network to an int8 ONNX graph."""

import copy
import logging
import tempfile
import warnings
from pathlib import Path

import onnx
import torch

from hallucibot_guard.inference.session import import_onnxruntime
from hallucibot_guard.risk.cues import CUES
from hallucibot_training.batches import INPUTS
from hallucibot_training.grouped import GroupedLinear, SplitLinear
from hallucibot_training.network import RiskNetwork
from hallucibot_training.readers import FoldedWords, ProjectedWords, StaticReader

OPSET = 17
_LARGE_LAYERS = ("windows", "mix")
_TOKENS = {0: "batch", 1: "tokens"}
_AXES = {"choice_ids": {0: "batch", 1: "choices", 2: "choice_tokens"}, "cues": {0: "batch"}}


def export_graph(network: RiskNetwork) -> bytes:
    ids = torch.ones((2, 8), dtype=torch.int64)
    # Padding in the example keeps the tracer from taking the shortcut for a full mask.
    mask = torch.tensor([[1] * 8, [1] * 5 + [0] * 3])
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, "float.onnx")
        if network.recipe.reader == "transformer":
            _trace(network, (ids, mask), path)
            return _quantized(path, ("/reader/",), ["MatMul", "Gather"])
        choice_ids = torch.ones((2, 3, 4), dtype=torch.int64)
        _trace(_folded(network), (ids, mask, ids.clone(), choice_ids, torch.ones(2, CUES)), path)
        return _quantized(path, tuple(f"/reader/{name}" for name in _LARGE_LAYERS), ["MatMul"])


def _folded(network: RiskNetwork) -> RiskNetwork:
    network = copy.deepcopy(network)
    reader = network.reader
    if isinstance(reader, StaticReader) and isinstance(reader.words, ProjectedWords):
        reader.words = FoldedWords(reader.words)
    for name, layer in list(reader.named_modules()):
        if isinstance(layer, GroupedLinear) and name.startswith(_LARGE_LAYERS):
            reader.set_submodule(name, SplitLinear(layer))
    return network


def _trace(network: RiskNetwork, example: tuple[torch.Tensor, ...], path: Path) -> None:
    names = list(INPUTS[: len(example)])
    torch.onnx.export(
        network,
        example,
        path,
        input_names=names,
        output_names=["logits"],
        dynamic_axes={"logits": {0: "batch"}} | {name: _AXES.get(name, _TOKENS) for name in names},
        opset_version=OPSET,
        dynamo=False,
    )


def _quantized(path: Path, prefixes: tuple[str, ...], operators: list[str]) -> bytes:
    import_onnxruntime()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    small = path.with_name("int8.onnx")
    # The other layers are small, and their member axis cannot be quantized by channel.
    nodes = [node.name for node in onnx.load(path).graph.node if node.name.startswith(prefixes)]
    logging.disable(logging.WARNING)
    try:
        # Seven-bit weights cannot overflow on CPUs without VNNI, so all CPUs agree.
        quantize_dynamic(
            path,
            small,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            nodes_to_quantize=nodes,
            op_types_to_quantize=operators,
        )
    finally:
        logging.disable(logging.NOTSET)
    return small.read_bytes()
