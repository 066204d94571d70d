"""A quick start for a gateway."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from hallucibot_guard.tools.schema import Described

# Python's default of 700 would look through the objects of every request in flight many times.
YOUNG_OBJECTS = 20_000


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
