"""The chat checker as an int8 ONNX graph, which is also the only copy of its weights."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from hallucibot_guard.inference.graphs import Array, Builder
from hallucibot_training.checker.reader import EPSILON, FROZEN_LAYERS, HEAD_WIDTH, MARK_GAIN, Reader

_ZERO = np.uint8(128)
_INPUTS: dict[str, tuple[int, list[str | int]]] = {
    "ids": (TensorProto.INT64, ["tokens"]),
    "marks": (TensorProto.INT64, ["tokens"]),
    "rows": (TensorProto.INT64, ["pairs", "longest"]),
    "places": (TensorProto.INT64, ["tokens"]),
    "mask": (TensorProto.FLOAT, ["pairs", 1, "longest"]),
    "buckets": (TensorProto.INT64, ["reach"]),
    "distances": (TensorProto.INT64, ["longest", "longest"]),
    "wanted": (TensorProto.INT64, ["outputs"]),
}


def as_graph(reader: Reader) -> bytes:
    writer = _Writer({name: each.numpy() for name, each in reader.state_dict().items()})
    logits = writer.logits(len(reader.layers))
    inputs = [helper.make_tensor_value_info(name, *kind) for name, kind in _INPUTS.items()]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(writer.op.graph([logits], inputs), opset_imports=opsets, ir_version=8)
    content: bytes = model.SerializeToString()
    return content


def from_graph(content: bytes) -> Reader:
    """To train on from it."""
    tensors = onnx.load_from_string(content).graph.initializer
    stored = {each.name: numpy_helper.to_array(each) for each in tensors if "." in each.name}
    weights = {n: each for n, each in stored.items() if n.endswith((".weight", ".bias"))}
    for name in (name.removesuffix(".codes") for name in stored if name.endswith(".codes")):
        whole = stored[f"{name}.codes"] * stored[f"{name}.steps"]
        weights[f"{name}.weight"] = whole if name == "words" else whole.T
    return Reader({name: torch.tensor(each) for name, each in weights.items()})


def _rounded(weight: Array, most: int) -> tuple[Array, Array]:
    steps = np.abs(weight).max(1, keepdims=True) / most + 1e-12
    return np.rint(weight / steps).astype(np.int8), steps.astype(np.float32)


class _Writer:
    """Each token's activations are rounded by their own scale, so no claim affects another."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self.op, self._weights = Builder(), weights
        self._heads = len(weights["pool.bias"]) // HEAD_WIDTH

    def logits(self, depth: int) -> str:
        op = self.op
        codes, steps = _rounded(self._weights["words.weight"], 127)
        words = op("Gather", self._store("words.codes", codes), "ids")
        steps_of = op("Gather", self._store("words.steps", steps), "ids")
        words = op("Mul", op("Cast", words, to=TensorProto.FLOAT), steps_of)
        states = self._normal(words, "words_norm")
        distances = self._normal(self._halved("distances.weight"), "distances_norm")
        shape = op("Concat", [self._heads], op("Shape", "rows"), [1], axis=0)
        self._outward = op("Expand", "distances", shape)
        self._inward = op("Expand", op("Transpose", "distances", perm=[1, 0]), shape)
        for number in range(depth):
            if number == FROZEN_LAYERS:
                marks = op("Mul", self._store("marks.weight"), MARK_GAIN)
                states = op("Add", states, op("Gather", marks, "marks"))
            states = self._layer(f"layers.{number}", states, distances, number == depth - 1)
        return self._exact(self._gelu(self._exact(states, "pool")), "verdict")

    def _layer(self, name: str, states: str, distances: str, is_last: bool) -> str:
        op, scale = self.op, (3 * HEAD_WIDTH) ** -0.5
        rows = self._codes(states)
        query, key, value = (
            self._by_pair(self._product(rows, f"{name}.{part}"))
            for part in ("query", "key", "value")
        )
        query = op("Mul", query, scale)
        outward = op("MatMul", query, self._of_distances(distances, f"{name}.key", 1.0))
        inward = op("MatMul", key, self._of_distances(distances, f"{name}.query", scale))
        inward = op("GatherElements", inward, self._inward, axis=3)
        scores = op("Add", op("MatMul", query, self._turned(key)), "mask")
        scores = op("Add", scores, op("GatherElements", outward, self._outward, axis=3))
        scores = op("Add", scores, self._turned(inward))
        mixed = op("Transpose", op("MatMul", op("Softmax", scores), value), perm=[1, 2, 0, 3])
        mixed = op("Gather", op("Flatten", mixed, axis=2), "places")
        if is_last:
            mixed, states = (op("Gather", each, "wanted") for each in (mixed, states))
        mixed = self._product(self._codes(mixed), f"{name}.mix")
        states = self._normal(op("Add", mixed, states), f"{name}.mix_norm")
        inner = self._gelu(self._product(self._codes(states), f"{name}.up"))
        outer = self._product(self._codes(inner, signed=False), f"{name}.down")
        return self._normal(op("Add", outer, states), f"{name}.down_norm")

    def _of_distances(self, distances: str, name: str, scale: float) -> str:
        """All before the choice of buckets is constant, and is worked out as the graph loads."""
        op = self.op
        codes = op("Cast", f"{name}.codes", to=TensorProto.FLOAT)
        product = op("Mul", op("MatMul", distances, codes), f"{name}.steps")
        whole = op("Mul", op("Add", product, f"{name}.bias"), scale)
        by_head = op(
            "Transpose", op("Reshape", whole, [-1, self._heads, HEAD_WIDTH]), perm=[1, 0, 2]
        )
        chosen = op("Gather", by_head, op("Unsqueeze", "buckets", [0]), axis=1)
        return self._turned(chosen)

    def _codes(self, states: str, *, signed: bool = True) -> tuple[str, str, Any]:
        """GELU's values are never far below zero, so nearly all codes go to those above it."""
        op = self.op
        reach = op("ReduceMax", op("Abs", states) if signed else states, axes=[1])
        if signed:
            step, zero = op("Mul", reach, 1 / 127), _ZERO
        else:
            step, zero = op("Mul", op("Clip", reach, 1.2), 1 / 223), np.uint8(32)
        return op("QuantizeLinear", op("Div", states, step), 1.0, zero), step, zero

    def _product(self, rows: tuple[str, str, Any], name: str) -> str:
        """Seven-bit weights cannot overflow on CPUs without VNNI, so all CPUs agree."""
        op, (given, step, zero) = self.op, rows
        codes, steps = _rounded(self._weights[f"{name}.weight"], 63)
        stored = self._store(f"{name}.codes", codes.T), self._store(f"{name}.steps", steps[:, 0])
        product = op("com.microsoft.MatMulIntegerToFloat", given, stored[0], 1.0, stored[1], zero)
        return op("Add", op("Mul", product, step), self._store(f"{name}.bias"))

    def _exact(self, states: str, name: str) -> str:
        weight, bias = self._halved(f"{name}.weight"), self._store(f"{name}.bias")
        return self.op("Gemm", states, weight, bias, transB=1)

    def _normal(self, states: str, name: str) -> str:
        weight, bias = self._store(f"{name}.weight"), self._store(f"{name}.bias")
        return self.op("LayerNormalization", states, weight, bias, epsilon=EPSILON)

    def _gelu(self, states: str) -> str:
        return self.op("com.microsoft.Gelu", states)

    def _by_pair(self, states: str) -> str:
        """As [head, pair, token, its numbers]."""
        by_head = self.op("Reshape", states, [-1, self._heads, HEAD_WIDTH])
        return self.op("Gather", self.op("Transpose", by_head, perm=[1, 0, 2]), "rows", axis=1)

    def _turned(self, states: str) -> str:
        """ONNX Runtime leaves this to the product that follows, unless it can merge it with
        another transpose, which makes both slow."""
        return self.op("Transpose", states, perm=[0, 1, 3, 2])

    def _halved(self, name: str) -> str:
        stored = self._store(name, self._weights[name].astype(np.float16))
        return self.op("Cast", stored, to=TensorProto.FLOAT)

    def _store(self, name: str, value: Array | None = None) -> str:
        value = self._weights[name] if value is None else value
        self.op.weights.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name
