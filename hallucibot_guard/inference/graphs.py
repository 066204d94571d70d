"""Help for writing ONNX graphs. It needs the onnx package, which serving on a CPU does not."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from hallucibot_guard.inference.session import import_onnxruntime

Array = NDArray[Any]


def constants(graph: onnx.GraphProto) -> dict[str, Array]:
    """Its weights, also under the names of their copies, and its Constant nodes."""
    found = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in found:
            found[node.output[0]] = found[node.input[0]]
        elif node.op_type == "Constant":
            found[node.output[0]] = numpy_helper.to_array(node.attribute[0].t)
    return found


def as_int8(graph: Path | onnx.ModelProto, scratch: Path, **which: Any) -> bytes:
    """Seven-bit weights cannot overflow on CPUs without VNNI, so all CPUs agree."""
    import_onnxruntime()
    from onnxruntime.quantization import quantize_dynamic

    small = scratch / "int8.onnx"
    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(graph, small, per_channel=True, reduce_range=True, **which)
    finally:
        logging.disable(logging.NOTSET)
    return small.read_bytes()


@dataclass(slots=True)
class Builder:
    names: Iterator[str] = field(default_factory=lambda: (f"_{n}" for n in itertools.count()))
    nodes: list[onnx.NodeProto] = field(default_factory=list)
    weights: list[onnx.TensorProto] = field(default_factory=list)

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a name, or else a constant."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        domain, _, kind = operator.rpartition(".")
        given = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        outputs = list(itertools.islice(self.names, count))
        self.nodes.append(helper.make_node(kind, given, outputs, domain=domain, **attributes))
        return outputs

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.weights.append(numpy_helper.from_array(array, next(self.names)))
        return self.weights[-1].name

    def graph(self, outputs: Sequence[str], inputs: Sequence[Any] = ()) -> onnx.GraphProto:
        floats = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        return helper.make_graph(self.nodes, next(self.names), inputs, floats, self.weights)
