"""What LiteLLM's workers share, when it runs several: metrics, budgets and alerts."""

import asyncio
import os
import tempfile
from pathlib import Path

from prometheus_client import values
from prometheus_client.multiprocess import mark_process_dead

from hallucibot_guard.errors import InputError
from hallucibot_guard.serving.metrics import SHARED_FOLDER

POLL_SECONDS = 5


def shared_folder() -> Path | None:
    """Named after their parent. It must be called before any metric of ours is made."""
    if os.environ.get("NUM_WORKERS", "1") in ("", "0", "1") or os.name != "posix":
        return None
    folder = Path(tempfile.gettempdir(), f"hallucibot-{os.getuid()}-{os.getppid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise InputError(f"hallucibot: {folder} belongs to another user; remove it, or set TMPDIR")
    # LiteLLM has set this already if it keeps Prometheus metrics of its own.
    if not os.environ.get(SHARED_FOLDER):
        os.environ[SHARED_FOLDER] = str(folder)
        values.ValueClass = values.get_value_class()  # type: ignore[no-untyped-call]
    return folder


async def forget_the_dead(folder: Path) -> None:
    """A worker's gauges would outlive it."""
    (folder / f"worker-{os.getpid()}").touch()
    while True:
        for path in folder.glob("worker-*"):
            pid = int(path.name.removeprefix("worker-"))
            try:
                os.kill(pid, 0)
            except OSError:
                mark_process_dead(pid)  # type: ignore[no-untyped-call]
                path.unlink(missing_ok=True)
        await asyncio.sleep(POLL_SECONDS)
