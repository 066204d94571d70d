"""The operators of ONNX's set 17 that our graphs use, in PyTorch. Attributes are keywords."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import torch
from onnx import TensorProto, numpy_helper
from torch import Tensor
from torch.nn import functional

Numbers = list[int]
HOST_FROM = dict.fromkeys(("ConstantOfShape", "Range"), 0) | dict.fromkeys(
    (
        "Clip",
        "CumSum",
        "Expand",
        "Pad",
        "ReduceSum",
        "Reshape",
        "Slice",
        "Split",
        "Squeeze",
        "Tile",
        "Unsqueeze",
    ),
    1,
)
"""From which place on an operator's inputs are Python's numbers, not tensors."""
_TYPES = {
    TensorProto.FLOAT: torch.float32,
    TensorProto.FLOAT16: torch.float16,
    TensorProto.DOUBLE: torch.float64,
    TensorProto.INT32: torch.int32,
    TensorProto.INT64: torch.int64,
    TensorProto.BOOL: torch.bool,
}


def _reduced(
    how: Callable[..., Tensor], x: Tensor, axes: Numbers | None = None, keepdims: int = 1, **_: Any
) -> Tensor:
    return how(x, axes or list(range(x.dim())), keepdim=bool(keepdims))


def _gather(x: Tensor, places: Tensor, axis: int = 0) -> Tensor:
    axis %= x.dim()
    found = x.index_select(axis, places.reshape(-1).remainder(x.shape[axis]))
    return found.reshape((*x.shape[:axis], *places.shape, *x.shape[axis + 1 :]))


def _slice(
    x: Tensor,
    starts: Numbers,
    ends: Numbers,
    axes: Numbers | None = None,
    steps: Numbers | None = None,
) -> Tensor:
    for n, axis in enumerate(axes or range(len(starts))):
        wanted = range(x.shape[axis])[starts[n] : ends[n] : steps[n] if steps else 1]
        if wanted.step < 0:
            last = x.shape[axis] - 1
            x, wanted = x.flip(axis), range(last - wanted.start, last - wanted.stop, -wanted.step)
        x = x[(*[slice(None)] * (axis % x.dim()), slice(wanted.start, wanted.stop, wanted.step))]
    return x


def _unsqueeze(x: Tensor, axes: Numbers) -> Tensor:
    return reduce(torch.unsqueeze, sorted(axis % (x.dim() + len(axes)) for axis in axes), x)


def _reshape(x: Tensor, shape: Numbers, allowzero: int = 0) -> Tensor:
    return x.reshape([size if size or allowzero else x.shape[n] for n, size in enumerate(shape)])


def _pad(x: Tensor, pads: Numbers, value: float | None = None, mode: bytes = b"constant") -> Tensor:
    pairs = [size for axis in reversed(range(x.dim())) for size in pads[axis :: x.dim()]]
    return functional.pad(x, pairs, mode.decode(), value or 0)


def _filled(shape: Numbers, value: TensorProto | None = None) -> Tensor:
    one = torch.zeros(1) if value is None else torch.tensor(numpy_helper.to_array(value))
    return one[0].expand(shape)


def _layer_norm(
    x: Tensor, scale: Tensor, bias: Tensor | None = None, epsilon: float = 1e-5, **_: Any
) -> Tensor:
    return functional.layer_norm(x, scale.shape, scale, bias, epsilon)


def _gemm(
    a: Tensor, b: Tensor, c: Tensor, alpha: float = 1, beta: float = 1, **flags: int
) -> Tensor:
    a, b = a.T if flags.get("transA") else a, b.T if flags.get("transB") else b
    return torch.addmm(c, a, b, alpha=alpha, beta=beta)


def _dequantized(x: Tensor, scale: Tensor, zero: Tensor, axis: int = 1) -> Tensor:
    shape = [-1 if n == axis % x.dim() else 1 for n in range(x.dim())]
    return (x.float() - zero.reshape(shape)) * scale.reshape(shape)


OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "And": torch.logical_and,
    "Cast": lambda x, to: x.to(_TYPES[to]),
    "Ceil": torch.ceil,
    "Clip": lambda x, low=None, high=None: x.clamp(low, high),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "ConstantOfShape": _filled,
    "CumSum": torch.cumsum,
    "DequantizeLinear": _dequantized,
    "Div": lambda a, b: a.div(b, rounding_mode=None if a.is_floating_point() else "trunc"),
    "Equal": torch.eq,
    "Erf": torch.erf,
    "Expand": lambda x, shape: x.expand(torch.broadcast_shapes(x.shape, shape)),  # type: ignore[no-untyped-call]
    "Flatten": lambda x, axis=1: x.reshape(x.shape[:axis].numel(), -1),
    "Gather": _gather,
    "GatherElements": lambda x, places, axis=0: x.gather(axis, places.remainder(x.shape[axis])),
    "Gemm": _gemm,
    "Greater": torch.gt,
    "GreaterOrEqual": torch.ge,
    "Identity": lambda x: x,
    "IsNaN": torch.isnan,
    "LayerNormalization": _layer_norm,
    "Less": torch.lt,
    "LessOrEqual": torch.le,
    "Log": torch.log,
    "MatMul": torch.matmul,
    "Mul": torch.mul,
    "Neg": torch.neg,
    "Not": torch.logical_not,
    "Pad": _pad,
    "Pow": torch.pow,
    "Range": torch.arange,
    "ReduceMax": partial(_reduced, torch.amax),
    "ReduceMean": partial(_reduced, torch.mean),
    "ReduceMin": partial(_reduced, torch.amin),
    "ReduceSum": partial(_reduced, torch.sum),
    "Reshape": _reshape,
    "Shape": lambda x, start=0, end=None: torch.tensor(x.shape[start:end], dtype=torch.int64),
    "Sigmoid": torch.sigmoid,
    "Sign": torch.sign,
    "Slice": _slice,
    "Softmax": lambda x, axis=-1: x.softmax(axis),
    "Softplus": functional.softplus,
    "Split": lambda x, sizes=None, axis=0, count=1: x.split(sizes or x.shape[axis] // count, axis),
    "Sqrt": torch.sqrt,
    "Squeeze": lambda x, axes=None: x.squeeze(axes) if axes else x.squeeze(),
    "Sub": torch.sub,
    "Tanh": torch.tanh,
    "Tile": lambda x, repeats: x.repeat(repeats),
    "Transpose": lambda x, perm: x.permute(perm),
    "Unsqueeze": _unsqueeze,
    "Where": torch.where,
}
