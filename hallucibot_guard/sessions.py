"""ONNX Runtime, loaded quietly and held to one thread."""

import os
from pathlib import Path
from types import ModuleType
from typing import Any


def import_onnxruntime() -> ModuleType:
    # Its official builds report usage over the network unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    module: ModuleType = onnxruntime
    return module


def new_session(
    graph: bytes | Path, provider: Any = "CPUExecutionProvider", *, arena: bool = True
) -> Any:
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    # The default is a thread for each core of the host, whatever the container may use.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = arena
    return onnxruntime.InferenceSession(graph, options, providers=[provider])
