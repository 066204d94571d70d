"""Optional models: found in a folder or in the Hugging Face cache, and fetched only when asked."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, ValidationInfo

from hallucibot_guard.errors import InputError
from hallucibot_guard.sessions import new_session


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
    import httpx
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=[*files], local_files_only=not download))
    except (OSError, ValueError, httpx.HTTPError) as error:
        if not download:
            raise NotFetchedError(name) from None
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot fetch the model '{name}': {cause}") from None


def cpu_session(graph: Path) -> Any:
    try:
        return new_session(graph)
    except Exception as error:  # noqa: BLE001 - its errors share no base class
        raise InputError(f"{graph}: not a usable ONNX graph: {error}") from None
