"""An ONNX graph run by PyTorch, and replayed as a CUDA graph for each shape that recurs.

A CUDA graph may not copy from or to the host. So a first pass works out all that depends only on
shapes, and leaves a list of steps whose every tensor is on the device.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, numpy_helper
from torch import Tensor
from torch.nn import functional

from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference.graphs import constants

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
Tensors = dict[str, Tensor]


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


@dataclass(frozen=True, slots=True)
class Step:
    function: Callable[..., Any]
    arguments: list[Any]
    """A string names a tensor that an earlier step made."""
    outputs: list[str]

    def run(self, values: Tensors) -> None:
        found = self.function(*(values[a] if isinstance(a, str) else a for a in self.arguments))
        values.update(
            zip(self.outputs, found if isinstance(found, tuple) else [found], strict=True)
        )


class TorchGraph:
    def __init__(self, model: onnx.ModelProto, device: str = "cuda") -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise DeviceError("this build of PyTorch has no CUDA, or cannot use the driver")
        self._device, self._output = torch.device(device), model.graph.output[0].name
        self._known = {name: torch.tensor(v) for name, v in constants(model.graph).items()}
        nodes = [node for node in model.graph.node if node.output[0] not in self._known]
        if lacking := {node.op_type for node in nodes} - OPERATORS.keys():
            raise DeviceError(
                f"the graph has operators that it lacks: {', '.join(sorted(lacking))}"
            )
        self._nodes = [(n.op_type, _function(n), list(n.input), list(n.output)) for n in nodes]
        self._moved: Tensors = {}
        self._replays: dict[tuple[object, ...], tuple[Tensors, Callable[[], Tensor]]] = {}
        self._lock = threading.Lock()

    def run(self, inputs: Mapping[str, NDArray[Any]], *, recurring: bool) -> NDArray[Any]:
        given = {name: torch.from_numpy(values) for name, values in inputs.items()}
        shapes = tuple(values.shape for values in inputs.values())
        with self._lock, torch.no_grad():
            if shapes not in self._replays:
                buffers = {name: each.to(self._device, copy=True) for name, each in given.items()}
                steps, found = self.plan(buffers)
                if not recurring:
                    return found.cpu().numpy()
                self._replays[shapes] = buffers, self._captured(steps, buffers)
            buffers, replay = self._replays[shapes]
            for name, each in given.items():
                buffers[name].copy_(each)
            return replay().cpu().numpy()

    def plan(self, inputs: Tensors) -> tuple[list[Step], Tensor]:
        """It also runs the steps, since later shapes follow from their results."""
        fixed, live, steps = dict(self._known), dict(inputs), []
        for kind, function, names, outputs in self._nodes:
            on_host = HOST_FROM.get(kind, len(names))
            is_fixed = kind == "Shape" or not live.keys() & set(names)
            arguments: list[Any] = []
            for place, name in enumerate(names):
                if not name:
                    arguments.append(None)
                elif place >= on_host:
                    arguments.append(fixed[name].tolist())
                elif name in live:
                    arguments.append(live[name] if is_fixed else name)
                else:
                    arguments.append(
                        fixed[name] if is_fixed else self._on_device(name, fixed[name])
                    )
            step = Step(function, arguments, outputs)
            step.run(fixed if is_fixed else live)
            steps += [] if is_fixed else [step]
        return steps, live[self._output]

    def _on_device(self, name: str, value: Tensor) -> Tensor:
        if name not in self._known:
            return value.to(self._device)
        if name not in self._moved:
            self._moved[name] = value.to(self._device)
        return self._moved[name]

    def _captured(self, steps: list[Step], buffers: Tensors) -> Callable[[], Tensor]:
        def run_steps() -> Tensor:
            values = dict(buffers)
            for step in steps:
                step.run(values)
            return values[self._output]

        if self._device.type != "cuda":
            return run_steps
        # Libraries set themselves up at their first call on a stream, which a capture forbids.
        stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()  # type: ignore[no-untyped-call]
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            run_steps()
        torch.cuda.current_stream().wait_stream(stream)
        with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
            found = run_steps()

        def replay(_alive: list[Step] = steps) -> Tensor:
            """The graph holds the addresses of the steps' tensors, and no reference to them."""
            graph.replay()
            return found

        return replay


def _function(node: onnx.NodeProto) -> Callable[..., Any]:
    attributes = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
    if node.op_type == "Split":
        attributes["count"] = len(node.output)
    return partial(OPERATORS[node.op_type], **attributes)
