"""From a trained network to an int8 ONNX graph."""

import logging
import tempfile
import warnings
from pathlib import Path

import onnx  # noqa: F401 - imported here so that its absence shows before training, not after
import torch

from hallucibot_guard.risk.onnx import import_onnxruntime
from hallucibot_training.network import RiskNetwork

OPSET = 17


def export_graph(network: RiskNetwork) -> bytes:
    import_onnxruntime()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    ids = torch.ones((2, 8), dtype=torch.int64)
    # Padding in the example keeps the tracer from taking the shortcut for a full mask.
    mask = torch.tensor([[1] * 8, [1] * 5 + [0] * 3])
    axes = {0: "batch", 1: "tokens"}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            network,
            (ids, mask),
            full,
            input_names=["input_ids", "attention_mask"],
            output_names=["logits"],
            dynamic_axes={"input_ids": axes, "attention_mask": axes, "logits": {0: "batch"}},
            opset_version=OPSET,
            dynamo=False,
        )
        logging.disable(logging.WARNING)
        try:
            # Seven-bit weights cannot overflow on CPUs without VNNI, so all CPUs agree.
            quantize_dynamic(
                full, small, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
            )
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()
