"""An ONNX graph run by PyTorch, and replayed as a CUDA graph for each shape that recurs.

A CUDA graph may not copy from or to the host. So a first pass works out all that depends only on
shapes, and leaves a list of steps whose every tensor is on the device.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor

from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference.cuda.torch_operators import HOST_FROM, OPERATORS
from hallucibot_guard.inference.graphs import constants

Tensors = dict[str, Tensor]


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
