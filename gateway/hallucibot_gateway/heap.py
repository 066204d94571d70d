"""Spare the garbage collector the objects that live as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Python's default of 700 would look through the objects of every request in flight many times.
YOUNG_OBJECTS = 20_000


@contextmanager
def lasting_objects() -> Iterator[None]:
    gc.disable()
    try:
        yield
        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
    finally:
        gc.enable()
