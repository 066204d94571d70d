"""The GPU's two backends: on a GPU where there is one, and everywhere with the CPU in its place."""

import pytest

from hallucibot_guard.inference import device
from hallucibot_guard.inference.device import Device, runtimes, why_no_gpu

BACKENDS = ("onnxruntime", "torch")


def runner_on_the_cpu(backend, graph):
    from hallucibot_guard.inference.cuda.onnx_runner import BoundSession, in_half_precision
    from hallucibot_guard.inference.cuda.torch_runner import TorchGraph

    half = in_half_precision(graph)
    assert not any("Integer" in node.op_type for node in half.graph.node)
    if backend == "torch":
        return TorchGraph(half, "cpu")
    return BoundSession(half.SerializeToString(), "cpu")


def pretend_a_gpu(monkeypatch, open_runner=runner_on_the_cpu):
    monkeypatch.setattr(device, "why_no_gpu", lambda: None)
    monkeypatch.setattr(device, "open_runner", open_runner)


@pytest.fixture(
    params=[f"{backend} on {place}" for place in ("cpu", "gpu") for backend in BACKENDS]
)
def gpu(request, monkeypatch):
    backend, _, place = request.param.split()
    if place == "cpu":
        pretend_a_gpu(monkeypatch)
    elif cause := why_no_gpu():
        pytest.skip(cause)
    elif backend == "onnxruntime" and runtimes() != ["onnxruntime-gpu"]:
        pytest.skip("needs scripts/install-gpu")
    return Device("cuda", backend)
