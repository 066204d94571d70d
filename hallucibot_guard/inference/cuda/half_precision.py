"""From an int8 graph to one for a GPU, where ONNX Runtime would run int8 nodes on the CPU.

Every product with a large matrix of weights becomes half precision. Sums, norms and softmaxes stay
in single precision, where they cannot overflow.
"""

import numpy as np
import onnx
from onnx import TensorProto

from hallucibot_guard.inference.graphs import Array, Builder, constants

LARGE = 50_000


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
