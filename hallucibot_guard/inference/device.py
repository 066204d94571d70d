"""Whether a model goes to the GPU, and through which library."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from numpy.typing import NDArray

from hallucibot_guard.errors import DeviceError

GpuLibrary = Literal["auto", "onnxruntime", "torch"]
INSTALL = "In a clone, run: scripts/install-gpu"
T = TypeVar("T")


class Runner(Protocol):
    def run(self, inputs: Mapping[str, NDArray[Any]], *, recurring: bool) -> NDArray[Any]:
        """The graph's first output. `recurring` says that these shapes will come again."""


@dataclass(frozen=True, slots=True)
class Placement:
    where: str = "cpu"
    passed_over: str | None = None
    """Why `auto` did not use a GPU that is there."""


@dataclass(frozen=True, slots=True)
class Device:
    kind: Literal["auto", "cpu", "cuda"] = "cpu"
    backend: GpuLibrary = "auto"

    def place(
        self,
        on_cpu: T,
        graph: bytes | Path,
        build: Callable[[Runner], T],
        agrees: Callable[[T], bool],
    ) -> tuple[T, Placement]:
        """A GPU is used only after it has given the CPU's results."""
        if self.kind == "cpu":
            return on_cpu, Placement()
        if absence := why_no_gpu():
            if self.kind == "cuda":
                raise DeviceError(f"there is no working GPU: {absence}")
            return on_cpu, Placement()
        causes = []
        for backend in ("onnxruntime", "torch") if self.backend == "auto" else (self.backend,):
            try:
                content = graph if isinstance(graph, bytes) else graph.read_bytes()
                if agrees(on_gpu := build(open_runner(backend, content))):
                    return on_gpu, Placement(f"cuda ({backend})")
                causes.append(f"{backend}: its results are not the CPU's")
            except Exception as error:  # noqa: BLE001 - these libraries' errors share no base
                causes.append(f"{backend}: {' '.join(str(error).split())[:300]}")
        if self.kind == "cuda":
            raise DeviceError(f"the GPU cannot be used: {'; '.join(causes)}")
        return on_cpu, Placement(passed_over="; ".join(causes))


CPU = Device()


def why_no_gpu() -> str | None:
    """Asked of the driver, which takes far less time than loading a library that uses it."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA driver is installed"
    count = ctypes.c_int()
    if code := driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return f"the NVIDIA driver finds no device that it can use (CUDA error {code})"
    return None if count.value else "the NVIDIA driver finds no device"


def runtimes() -> list[str]:
    """These packages install the same files, so the later one spoils the earlier."""
    return [
        name
        for name in ("onnxruntime", "onnxruntime-gpu")
        if any(metadata.distributions(name=name))
    ]


def open_runner(backend: str, graph: bytes) -> Runner:
    if backend == "onnxruntime" and (found := runtimes()) != ["onnxruntime-gpu"]:
        state = "is installed beside onnxruntime" if len(found) > 1 else "is not installed"
        raise DeviceError(f"onnxruntime-gpu {state}. {INSTALL}")
    if lacking := [name for name in ("onnx", backend) if not find_spec(name)]:
        raise DeviceError(f"the package {lacking[0]} is not installed")
    from hallucibot_guard.inference.cuda.onnx_runner import in_half_precision

    if backend == "onnxruntime":
        from hallucibot_guard.inference.cuda.onnx_runner import BoundSession

        return BoundSession(in_half_precision(graph).SerializeToString())
    from hallucibot_guard.inference.cuda.torch_runner import TorchGraph

    return TorchGraph(in_half_precision(graph))
