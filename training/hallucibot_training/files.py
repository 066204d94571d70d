"""Write results so that a kill never leaves half a file."""

from collections.abc import Mapping
from pathlib import Path

from hallucibot_guard.risk.bundle import (
    CARD,
    FUSED,
    GRAPH,
    LEXICON,
    MANIFEST,
    SEEKING,
    TOKENIZER,
    WEIGHTS,
    Manifest,
)


def write_whole(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    part.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    part.replace(path)


def bundle_files(folder: Path) -> dict[str, bytes]:
    """All but the manifest."""
    names = (GRAPH, TOKENIZER, LEXICON, WEIGHTS, CARD, FUSED, SEEKING)
    return {name: (folder / name).read_bytes() for name in names if (folder / name).exists()}


def write_bundle(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """The manifest comes last: until then, its checksums refuse a mix of old and new files."""
    for name, content in files.items():
        write_whole(folder / name, content)
    write_whole(folder / MANIFEST, f"{manifest.model_dump_json(indent=2)}\n")
