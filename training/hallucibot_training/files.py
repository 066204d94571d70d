"""Write results so that a kill never leaves half a file."""

from collections.abc import Mapping
from pathlib import Path

from hallucibot_guard.risk.bundle import MANIFEST, Manifest


def write_whole(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    part.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    part.replace(path)


def write_bundle(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """The manifest comes last: until then, its checksums refuse a mix of old and new files."""
    for name, content in files.items():
        write_whole(folder / name, content)
    write_whole(folder / MANIFEST, f"{manifest.model_dump_json(indent=2)}\n")
