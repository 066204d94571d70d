"""Finding a model's files, and opening its graph in ONNX Runtime."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationInfo

from hallucibot_guard.errors import BundleError, InputError


def import_onnxruntime() -> Any:
    # Its official builds report usage over the network unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def new_session(
    graph: bytes | Path,
    provider: Any = "CPUExecutionProvider",
    *,
    arena: bool = True,
    fixed: Mapping[str, int] | None = None,
) -> Any:
    """`fixed` gives some axes one size, by their names. It must leave few shapes."""
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    # The default is a thread for each core of the host, whatever the container may use.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = arena
    options.enable_mem_pattern = bool(fixed)  # It keeps a plan for each shape that it has met.
    for axis, size in (fixed or {}).items():
        options.add_free_dimension_override_by_name(axis, size)
    try:
        return onnxruntime.InferenceSession(graph, options, providers=[provider])
    except Exception as error:  # noqa: BLE001 - its errors share no base class
        name = graph if isinstance(graph, Path) else "the model"
        raise BundleError(f"{name}: not a usable ONNX graph: {error}") from None


def bound_run(session: Any, inputs: Mapping[str, Any], output: Any) -> Callable[[], None]:
    """A run that reads these arrays as they then are, and writes its first output into `output`."""
    binding, shared = session.io_binding(), import_onnxruntime().OrtValue.ortvalue_from_numpy
    for name, array in inputs.items():
        binding.bind_ortvalue_input(name, shared(array))
    binding.bind_ortvalue_output(session.get_outputs()[0].name, shared(output))
    binding.arrays = inputs, output  # Older releases keep only their addresses.
    return partial(session.run_with_iobinding, binding)


class NotFetchedError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(f"the model '{name}' is not on this machine; run: hallucibot models fetch")


def _folder_if_present(name: str, info: ValidationInfo) -> str:
    folder: Path = (info.context or {}).get("folder", Path()) / Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


ModelName = Annotated[str, Field(min_length=1), AfterValidator(_folder_if_present)]


def model_folder(name: str, files: Sequence[str], *, download: bool = False) -> Path:
    """`name` is a folder, or a model on Hugging Face. `files` are patterns."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=[*files], local_files_only=not download))
    except Exception as error:  # noqa: BLE001 - each release has its own HTTP library's errors
        if not download:
            raise NotFetchedError(name) from None
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(f"cannot fetch the model '{name}': {cause}") from None
