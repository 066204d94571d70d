import numpy as np
import pytest

from hallucibot_gateway import doctor
from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference import device
from hallucibot_guard.inference.device import Device, why_no_gpu
from hallucibot_guard.risk.onnx import OnnxScorer
from support.devices import pretend_a_gpu
from support.gateway import write_config
from support.questions import gap, varied


def test_each_backend_agrees_with_the_cpu(scorer, gpu):
    on_gpu, questions = OnnxScorer(device=gpu), varied(24)
    assert on_gpu.placement.where == f"cuda ({gpu.backend})"
    assert gap(on_gpu, scorer, questions) <= 0.02
    assert gap(on_gpu, on_gpu, questions[::-1]) <= 0.01


@pytest.mark.skipif(not why_no_gpu(), reason="there is a GPU")
def test_cuda_without_a_gpu_stops_the_start(cli, tmp_path, upstream):
    write_config(tmp_path, upstream, scorer={"device": "cuda"})
    done = cli("serve", "--port", "0")
    assert done.code == 2 and "hallucibot.yaml:" in done.err and "no working GPU" in done.err
    assert "FAIL device: there is no working GPU" in cli("doctor").out
    assert OnnxScorer(device=Device("auto")).placement.where == "cpu"


def test_a_gpu_that_computes_wrongly_is_never_used(monkeypatch, scorer):
    class Wrong:
        def run(self, inputs, *, recurring):
            return np.full((len(inputs["input_ids"]), len(scorer.manifest.outputs)), np.nan)

    pretend_a_gpu(monkeypatch, lambda *_: Wrong())
    with pytest.raises(DeviceError, match="torch: its results are not the CPU's"):
        OnnxScorer(device=Device("cuda"))
    placement = OnnxScorer(device=Device("auto")).placement
    assert placement.where == "cpu" and "not the CPU's" in placement.passed_over


def test_both_runtimes_together_are_spotted(monkeypatch, cli):
    for module in (device, doctor):
        monkeypatch.setattr(module, "runtimes", lambda: ["onnxruntime", "onnxruntime-gpu"])
    with pytest.raises(DeviceError, match="beside onnxruntime"):
        device.open_runner("onnxruntime", b"")
    done = cli("doctor")
    assert done.code == 1 and "both installed" in done.out and "scripts/install-gpu" in done.out
