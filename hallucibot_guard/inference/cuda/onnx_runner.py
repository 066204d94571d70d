"""A graph on onnxruntime-gpu, in half precision. Each shape that recurs keeps its buffers."""

import threading
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto

from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference.graphs import Array, Builder, constants
from hallucibot_guard.inference.session import import_onnxruntime, new_session

LARGE = 50_000
_PROVIDERS = {"cuda": "CUDAExecutionProvider", "cpu": "CPUExecutionProvider"}


def in_half_precision(content: bytes) -> onnx.ModelProto:
    model = onnx.load_from_string(content)
    graph, op = model.graph, Builder(f"half_{n}" for n in range(1 << 30))
    known = constants(graph)
    maker = {name: node for node in graph.node for name in node.output}
    halves: dict[str, str] = {}

    def product(rows: str, weights: Array, output: str) -> None:
        if rows not in halves:
            halves[rows] = op("Cast", rows, to=TensorProto.FLOAT16)
        op("Cast", op("MatMul", halves[rows], weights.astype(np.float16)), to=TensorProto.FLOAT)
        op.nodes[-1].output[0] = output

    for node in graph.node:
        # The quantizer writes each as Mul(Cast(MatMulInteger(…)), Mul(the two scales)).
        cast = maker.get(node.input[0]) if node.op_type == "Mul" else None
        integer = maker.get(cast.input[0]) if cast and cast.op_type == "Cast" else None
        if integer and integer.op_type == "MatMulInteger":
            codes, zero = known[integer.input[1]], known[integer.input[3]]
            weights = (codes.astype(np.float32) - zero) * known[maker[node.input[1]].input[1]]
            product(maker[integer.input[0]].input[0], weights, node.output[0])
        elif node.op_type == "MatMulIntegerToFloat":
            # The chat checker's rows are scaled before they are rounded, and back after this.
            weights = known[node.input[1]] * known[node.input[3]]
            product(maker[node.input[0]].input[0], weights, node.output[0])
        elif node.op_type == "Gelu" and node.domain:
            half = op("Mul", node.input[0], 0.5)
            op("Mul", half, op("Add", op("Erf", op("Mul", node.input[0], 0.5**0.5)), 1.0))
            op.nodes[-1].output[0] = node.output[0]
        elif node.op_type == "MatMul" and np.size(known.get(node.input[1], 0)) >= LARGE:
            product(node.input[0], known[node.input[1]], node.output[0])
        else:
            op.nodes.append(node)

    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(op.nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    tensors = [tensor for tensor in (*graph.initializer, *op.weights) if tensor.name in needed]
    smaller = onnx.helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, tensors)
    standard = [each for each in model.opset_import if any(n.domain == each.domain for n in kept)]
    return onnx.helper.make_model(smaller, opset_imports=standard, ir_version=model.ir_version)


class BoundSession:
    def __init__(self, graph: bytes, device: str = "cuda") -> None:
        self._runtime, self._device, self._lock = import_onnxruntime(), device, threading.Lock()
        if device == "cuda":
            self._runtime.preload_dlls()  # It finds the CUDA libraries that pip installed.
        self._session = new_session(graph, _PROVIDERS[device])
        # It would otherwise go on with the CPU, both now and after a failed run.
        self._session.disable_fallback()
        if _PROVIDERS[device] not in self._session.get_providers():
            raise DeviceError("its CUDA provider does not load; check the driver, CUDA and cuDNN")
        self._output = self._session.get_outputs()[0].name
        self._buffers: dict[tuple[object, ...], dict[str, Any]] = {}

    def run(self, inputs: Mapping[str, NDArray[Any]], *, recurring: bool) -> NDArray[Any]:
        shapes = tuple(values.shape for values in inputs.values())
        with self._lock:
            buffers = self._buffers.get(shapes) or {
                name: self._runtime.OrtValue.ortvalue_from_shape_and_type(
                    values.shape, values.dtype.type, self._device, 0
                )
                for name, values in inputs.items()
            }
            if recurring:
                self._buffers[shapes] = buffers
            binding = self._session.io_binding()
            for name, values in inputs.items():
                buffers[name].update_inplace(values)
                binding.bind_ortvalue_input(name, buffers[name])
            binding.bind_output(self._output, "cpu")
            self._session.run_with_iobinding(binding)
            found: NDArray[Any] = binding.copy_outputs_to_cpu()[0]
            return found
