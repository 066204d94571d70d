"""From a trained network to an int8 ONNX graph.

A static reader's graph is written again for speed on a CPU, and `readers.py` is its definition.
Questions lie end to end, with no padding. No scale of its int8 arithmetic is shared between two
of them, so a score does not depend on its batch. docs/architecture.md lists the inputs.
"""

import copy
import json
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper

from hallucibot_guard.inference.graphs import Array, Builder, as_int8, constants
from hallucibot_guard.risk.cues import CUES
from hallucibot_guard.risk.engines import CHOICE_AXES, LAYOUT
from hallucibot_training.batches import INPUTS
from hallucibot_training.network import RiskNetwork
from hallucibot_training.readers import (
    FoldedWords,
    GroupedLinear,
    ProjectedWords,
    SplitLinear,
    StaticReader,
)
from hallucibot_training.recipe import Recipe

OPSET = 17
_LARGE_LAYERS = ("windows", "mix")
_TOKENS = {0: "batch", 1: "tokens"}
_AXES = {"choice_ids": {0: "batch", 1: "choices", 2: "choice_tokens"}, "cues": {0: "batch"}}
# Normalized states are cut off here, in standard deviations.
REACH = 6.0
_ZERO = np.uint8(128)
_GELU = "com.microsoft.Gelu"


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
    # The other layers are small, and their member axis cannot be quantized by channel.
    nodes = [node.name for node in onnx.load(path).graph.node if node.name.startswith(prefixes)]
    return as_int8(path, path.parent, nodes_to_quantize=nodes, op_types_to_quantize=operators)


def can_fuse(recipe: Recipe) -> bool:
    return recipe.reader == "static" and recipe.target == "share"


def fused_graph(graph: bytes, recipe: Recipe) -> bytes:
    """The word table stays in `graph`, and the metadata says where."""
    weights = constants(onnx.load_from_string(graph).graph)
    codes, fuser = weights["reader.words.codes"], _Fuser(weights, recipe)
    inputs = [
        helper.make_tensor_value_info("codes", TensorProto.INT8, codes.shape),
        helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"]),
        helper.make_tensor_value_info("rarity", TensorProto.INT64, ["tokens"]),
        helper.make_tensor_value_info("places", TensorProto.INT64, ["tokens"]),
        helper.make_tensor_value_info("windows", TensorProto.INT64, ["tokens", 3]),
        helper.make_tensor_value_info("rows", TensorProto.INT64, ["batch", "longest"]),
        helper.make_tensor_value_info("shares", TensorProto.FLOAT, ["batch", "tokens"]),
        helper.make_tensor_value_info("cues", TensorProto.FLOAT, ["batch", CUES]),
        helper.make_tensor_value_info("choice_ids", TensorProto.INT64, ["batch", *CHOICE_AXES]),
    ]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    built = fuser.op.graph([fuser.logits()], inputs)
    model = helper.make_model(built, opset_imports=opsets, ir_version=8)
    layout = {"offset": graph.index(codes.tobytes()), "shape": codes.shape}
    helper.set_model_props(model, {LAYOUT: json.dumps(layout)})
    content: bytes = model.SerializeToString()
    return content


class _Fuser:
    """Between layers, a tensor is [token or question, member, its numbers]."""

    def __init__(self, weights: dict[str, Array], recipe: Recipe) -> None:
        self.op, self._weights, self._recipe = Builder(), weights, recipe
        self._members, self._width = recipe.members, recipe.width
        self._scales = self.op.constant(weights["reader.words.scales"])

    def logits(self) -> str:
        op, weights, by_member = self.op, self._weights, [-1, self._members, self._width]
        states = words = self._words(op, "ids")
        for table, keys in (("reader.rarity", "rarity"), ("reader.position", "places")):
            stored = op("Cast", weights[table].astype(np.float16), to=TensorProto.FLOAT)
            states = op("Add", states, op("Gather", stored, keys))
        for layer in range(2):
            states = op("Add", states, self._convolved(op("Reshape", states, by_member), layer))
        most = op("ReduceMax", op("Gather", states, "rows"), axes=[1], keepdims=0)
        likeness, of_the_choices = self._if_any_choices(words)
        side = op(_GELU, op("Add", self._cues(), likeness))
        parts = [op("MatMul", "shares", states), op("Mul", most, 0.5), side]
        pooled = op("Concat", *(op("Reshape", part, by_member) for part in parts), axis=2)
        mixed = op("Add", self._mixed(op, pooled, [0, 1, 3]), of_the_choices)
        return self._heads(op("Flatten", op(_GELU, mixed)))

    def _words(self, op: Builder, ids: str) -> str:
        codes = op("Cast", op("Gather", "codes", ids), to=TensorProto.FLOAT)
        return op("Mul", codes, op("Gather", self._scales, ids))

    def _convolved(self, states: str, layer: int) -> str:
        op, name, scale = self.op, f"reader.windows.{layer}", REACH / 127
        # The same here as LayerNormalization, whose kernel is slower.
        ones = np.ones(self._members)
        normal = op("InstanceNormalization", states, ones, 0 * ones)
        # A window that reaches past its question reads this last row.
        blank = np.full((1, self._members, self._width), _ZERO)
        codes = op("Concat", op("QuantizeLinear", normal, scale, _ZERO), blank, axis=0)
        products = []
        for member, own in enumerate(op.several(self._members, "Split", codes, axis=1)):
            spans = op("Flatten", op("Gather", own, "windows"))
            bias = self._weights[f"{name}.bias"][member, 0]
            products.append(_product(op, spans, scale, *self._int8(name, member), bias))
        return op(_GELU, op("Concat", *products, axis=1))

    def _int8(self, layer: str, member: int) -> tuple[Array, Array]:
        name = f"{layer}.weights.{member}"
        return self._weights[f"{name}_quantized"], self._weights[f"{name}_scale"]

    def _cues(self) -> str:
        op, weights = self.op, self._weights
        cues = op("Add", "cues", -weights["reader.cue_mean"])
        cues = op("Clip", op("Div", cues, weights["reader.cue_spread"]), -4.0, 4.0)
        cues = op("Where", op("IsNaN", "cues"), 0.0, cues)
        return op("MatMul", cues, np.concatenate(weights["reader.cues.weight"], 1))

    def _if_any_choices(self, words: str) -> list[str]:
        """What they add to the cues and to the mix, with the bias of each. The condition is a
        shape, so that a session which fixes that shape drops the branch."""
        op, weights = self.op, self._weights
        of_cues = (weights["reader.cues.bias"] + weights["reader.likenesses.bias"]).ravel()
        biases = op.constant(of_cues), op.constant(weights["reader.mix.bias"][:, 0])
        some, none = Builder(op.names), Builder(op.names)
        added = zip(self._choices(some, words), biases, strict=True)
        return op.several(
            2,
            "If",
            op("Cast", op("Shape", "choice_ids", start=1, end=2), to=TensorProto.BOOL),
            then_branch=some.graph([some("Add", *pair) for pair in added]),
            else_branch=none.graph([none("Identity", bias) for bias in biases]),
        )

    def _choices(self, op: Builder, words: str) -> list[str]:
        """Here a tensor is [question, choice, member, its numbers]."""

        def unit(vectors: str) -> str:
            split = op("Reshape", vectors, [0, -1, self._members, self._width])
            squares = op("ReduceSumSquare", split, axes=[3])
            return op("Div", split, op("Sqrt", op("Add", squares, 1e-6)))

        def mean(values: str) -> str:
            return op("Div", op("ReduceSum", op("Mul", values, given), [1]), count)

        first = op("Unsqueeze", op("Gather", "choice_ids", [0], axis=2), [3])
        given = op("Cast", op("Greater", first, 0), to=TensorProto.FLOAT)
        count, absent = op("Max", op("ReduceSum", given, [1]), 1.0), op("Sub", 1.0, given)
        vectors = unit(op("ReduceSum", self._words(op, "choice_ids"), [2], keepdims=0))
        others = (centre := mean(vectors)), unit(op("MatMul", "shares", words))
        both = op("Concat", *(op("ReduceSum", op("Mul", vectors, x), [3]) for x in others), axis=3)
        most = op("ReduceMax", op("Sub", both, far := op("Mul", absent, 2.0)), axes=[1])
        least = op("ReduceMin", op("Add", both, far), axes=[1])
        likeness = op(
            "Mul", op("Concat", mean(both), most, least, axis=3), op("ReduceMax", given, axes=[1])
        )
        weight = 4 * self._weights["reader.likenesses.weight"]
        added = op("Flatten", op("MatMul", op("Transpose", likeness, perm=[0, 2, 1, 3]), weight))
        pooled = op("Reshape", op("Mul", centre, 4.0), [-1, self._members, self._width])
        return [added, self._mixed(op, pooled, [2])]

    def _mixed(self, op: Builder, pooled: str, parts: list[int]) -> str:
        """The share of the mix that comes from these of its four parts."""
        reach = op("ReduceMax", op("Abs", pooled), axes=[2])
        codes = op("QuantizeLinear", op("Div", pooled, reach), 1 / 127, _ZERO)
        products = []
        for member, own in enumerate(op.several(self._members, "Split", codes, axis=1)):
            whole, scales = self._int8("reader.mix", member)
            matrix = whole.reshape(4, self._width, -1)[parts].reshape(-1, len(scales))
            products.append(_product(op, own, 1 / 127, matrix, scales))
        return op("Mul", op("Concat", *products, axis=1), reach)

    def _heads(self, hidden: str) -> str:
        """The mean of the members' heads is one product. The last row of a matrix is its bias."""
        op, recipe, weights = self.op, self._recipe, self._weights

        def head(name: str) -> Array:
            weight, bias = (weights[f"heads.layers.{name}.{part}"] for part in ("weight", "bias"))
            matrix: Array = np.concatenate([*weight, bias.sum(0)]) / self._members
            return matrix

        optional = {"factual": recipe.factual, "disagreement": recipe.consensus}
        plain = {name: head(name) for name, wanted in optional.items() if wanted}
        matrices = {"kind": recipe.sharpness * head("kind"), "any": head("any"), **plain}
        matrices |= {"harder": head("harder") + head("by_kind") / 2, "traits": head("traits")}
        whole, sizes = np.hstack([*matrices.values()]), [m.shape[1] for m in matrices.values()]
        product = op("Gemm", hidden, whole[:-1], whole[-1])
        found = dict(
            zip(matrices, op.several(len(sizes), "Split", product, sizes, axis=1), strict=True)
        )
        kind = op("Softmax", found["kind"], axis=1)
        harder = op("ReduceSum", op("Mul", kind, found["harder"]), [1])
        typical, hard = (weights[f"levels.{name}"][:, None] for name in ("typical", "difficulty"))
        risk = op("Gemm", kind, typical, harder, beta=float(recipe.emphasis))
        any_wrong = op("Add", risk, op("Softplus", found["any"]))
        outputs = [risk, found.get("factual"), any_wrong, found.get("disagreement")]
        outputs += [op("Gemm", kind, hard, harder), found["traits"]]
        return op("Concat", *filter(None, outputs), axis=1)


def _product(
    op: Builder, rows: str, scale: float, codes: Array, scales: Array, *bias: Array
) -> str:
    return op("com.microsoft.MatMulIntegerToFloat", rows, codes, scale, scales, _ZERO, "", *bias)
