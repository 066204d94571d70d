"""A graph on onnxruntime-gpu. Each shape that recurs keeps its buffers on the device."""

import threading
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from hallucibot_guard.errors import DeviceError
from hallucibot_guard.inference.session import import_onnxruntime, new_session

_PROVIDERS = {"cuda": "CUDAExecutionProvider", "cpu": "CPUExecutionProvider"}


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
