"""A quick start for a gateway."""

import ctypes
import gc
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from hallucibot_guard.tools.schema import Described

# Python's default of 700 would look through the objects of every request in flight many times.
YOUNG_OBJECTS = 20_000
SETTLE_SECONDS, HUGE_PAGE, _MADV_COLLAPSE = 2, 2 << 20, 25
_HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")
_OWN_MEMORY = re.compile(rb"^(\w+)-(\w+) rw-p .* 0 *(?:\[heap])?\n(?s:.*?)^Rss: *(\d+)", re.M)


@contextmanager
def starting() -> Iterator[None]:
    """What is made now lives as long as the process, so the garbage collector is spared it. A
    gateway shows no help for settings, which takes long to read from the source, and it never
    uses many of its models, so each is built on its first use."""
    gc.disable()
    # Pydantic would search every installed package for plugins, which get to see what it reads.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    Described.model_config["use_attribute_docstrings"] = False
    BaseModel.model_config["defer_build"] = True
    try:
        yield
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
    finally:
        Described.model_config["use_attribute_docstrings"] = True
        gc.enable()


def use_huge_pages_soon() -> None:
    """Apart from the start, which it would delay by a tenth of a second."""
    timer = threading.Timer(SETTLE_SECONDS, _use_huge_pages)
    timer.daemon = True
    timer.start()


def _use_huge_pages() -> None:
    """A request touches objects all over the heap, and finds them sooner in fewer pages. This needs
    Linux 6.1. Ranges that are largely unused are left out, since they would grow."""
    with suppress(OSError):
        if "[never]" in _HUGE_PAGES.read_text():
            return
        for low, high, kilobytes in _OWN_MEMORY.findall(Path("/proc/self/smaps").read_bytes()):
            start, end = int(low, 16), int(high, 16)
            if 1024 * int(kilobytes) > 0.75 * (end - start) > HUGE_PAGE:
                place, size = ctypes.c_void_p(start), ctypes.c_size_t(end - start)
                ctypes.CDLL(None).madvise(place, size, _MADV_COLLAPSE)
