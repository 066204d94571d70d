"""A folder of documents: which files it has, and their passages."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Passage
from hallucibot_guard.tools import documents
from hallucibot_guard.tools.documents import SUFFIXES
from hallucibot_guard.tools.text import printable, well_formed

SECONDS_PER_MIB = 30
"""A file may take this long, and as long again for each MiB."""
_KINDS = ", ".join(SUFFIXES)


class Listing(NamedTuple):
    """Each entry of the folder is in one of these. The last two give its path and the cause."""

    files: dict[str, os.stat_result]
    skipped: list[str]
    problems: dict[Path, str]


class Reading(NamedTuple):
    passages: list[Passage]
    notes: Sequence[str] = ()
    problems: Sequence[str] = ()


def link_to(name: str) -> str:
    return quote(well_formed(name))


def no_text(folder: Path, left_out: Sequence[str] = ()) -> InputError:
    causes = "".join(f"\nLeft out: {printable(cause)}" for cause in left_out)
    return InputError(f"{folder} holds no text in {_KINDS} files{causes}")


def documents_in(folder: Path, index: Path | None = None) -> Listing:
    """`index` is our own folder, which may lie inside."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    try:
        waiting = [(entry.name, entry) for entry in os.scandir(folder)]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    files, skipped, problems = {}, [], {}
    for name, entry in waiting:
        try:
            if cause := _why_skipped(entry):
                if (path := folder / name) != index:
                    skipped.append(f"{path}: {cause}")
            elif entry.is_dir():
                waiting += [(f"{name}/{inner.name}", inner) for inner in os.scandir(entry)]
            else:
                files[name] = entry.stat()
        except OSError as error:
            problems[folder / name] = f"{folder / name}: {error.strerror}"
    return Listing(dict(sorted(files.items())), sorted(skipped), problems)


def _why_skipped(entry: os.DirEntry[str]) -> str | None:
    if entry.name.startswith((".", "~$")):  # Word hides its lock files under the second.
        return "it is hidden"
    if entry.is_dir():
        return "links to folders are not followed" if entry.is_symlink() else None
    if not entry.is_file():
        return "it is a link to no file" if entry.is_symlink() else "it is not an ordinary file"
    return None if entry.name.lower().endswith(SUFFIXES) else f"only {_KINDS} files are read"


class Reader:
    """It reads in another process. There, a parser holds up no request, and one that hangs or
    crashes costs only its file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str) -> Reading:
        path, start, seconds = self._folder / name, time.monotonic(), SECONDS_PER_MIB
        passages: list[Passage] = []
        try:
            seconds *= 1 + (path.stat().st_size >> 20)
            process = self._process = self._process or _started()
            assert process.stdin and process.stdout
            process.stdin.write(f"{json.dumps([str(path), seconds])}\n".encode())
            process.stdin.flush()
            while isinstance(value := json.loads(process.stdout.readline()), list):
                title, text = value
                id_ = well_formed(f"{name}#{len(passages) + 1}")
                passages.append(Passage(id_, text, title, url=link_to(name)))
            return Reading(passages, **value)
        except OSError as error:
            cause = str(error.strerror)
        except ValueError:
            is_late = time.monotonic() - start >= seconds
            cause = f"reading it took over {seconds:g} s" if is_late else "its reader crashed"
        self.close()
        return Reading([], problems=[f"{path}: {cause}"])

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _started() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", documents.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )
