"""The multilingual model's weights, written as a small ONNX graph. It needs no torch."""

import json
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper
from safetensors.numpy import load_file

from hallucibot_guard.inference.graphs import Builder, as_int8


def bert_graph(folder: Path, scratch: Path) -> bytes:
    """It reads one text, with no padding, and gives a vector for each token."""
    config = json.loads((folder / "config.json").read_bytes())
    weights, op = load_file(folder / "model.safetensors"), Builder()
    size, heads = config["hidden_size"], config["num_attention_heads"]

    def dense(x: str, name: str) -> str:
        return op("Add", op("MatMul", x, weights[f"{name}.weight"].T), weights[f"{name}.bias"])

    def normed(x: str, added: str, name: str) -> str:
        scale, bias = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        total = op("Add", x, added)
        return op("LayerNormalization", total, scale, bias, epsilon=config["layer_norm_eps"])

    def by_head(x: str, name: str, order: list[int]) -> str:
        split = op("Reshape", dense(x, name), [-1, heads, size // heads])
        return op("Transpose", split, perm=order)

    table = weights.pop("embeddings.word_embeddings.weight")
    steps = np.maximum(table.max(1), -table.min(1)).clip(1e-9)[:, None] / 127
    table /= steps
    codes = op("Gather", table.round(out=table).astype(np.int8), "input_ids")
    words = op("Mul", op("Cast", codes, to=TensorProto.FLOAT), op("Gather", steps, "input_ids"))
    places = weights["embeddings.position_embeddings.weight"]
    places = places + weights["embeddings.token_type_embeddings.weight"][0]
    x = normed(words, op("Slice", places, [0], op("Shape", "input_ids", start=1)), "embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        query = by_head(x, f"{layer}.attention.self.query", [1, 0, 2])
        key = by_head(x, f"{layer}.attention.self.key", [1, 2, 0])
        value = by_head(x, f"{layer}.attention.self.value", [1, 0, 2])
        shares = op("Softmax", op("Mul", op("MatMul", query, key), (size // heads) ** -0.5))
        mixed = op("Transpose", op("MatMul", shares, value), perm=[1, 0, 2])
        attended = dense(op("Reshape", mixed, [1, -1, size]), f"{layer}.attention.output.dense")
        x = normed(x, attended, f"{layer}.attention.output")
        wide = op("Gelu", dense(x, f"{layer}.intermediate.dense"))
        x = normed(x, dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    model = helper.make_model(
        op.graph([x], [ids]), opset_imports=[helper.make_opsetid("", 20)], ir_version=9
    )
    return as_int8(model, scratch, op_types_to_quantize=["MatMul"])
