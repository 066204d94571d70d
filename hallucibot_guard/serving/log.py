"""The log: JSON lines on standard output."""

import json
import sys
import traceback
from pathlib import Path
from typing import TextIO

import structlog
from structlog.typing import FilteringBoundLogger

Log = FilteringBoundLogger
_ENCODER = json.JSONEncoder(default=repr, check_circular=False)


def new_log(stream: TextIO | None = None) -> Log:
    log: Log = structlog.wrap_logger(
        structlog.WriteLogger(stream or sys.stdout),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.MaybeTimeStamper(fmt="iso", key="time"),
            lambda _logger, _level, event: _ENCODER.encode(event),
        ],
        wrapper_class=structlog.make_filtering_bound_logger("info"),
    ).bind()
    return log


def describe_crash(error: BaseException) -> str:
    """The type and the place. The message is left out, as it may quote a prompt or a key."""
    frames = reversed(traceback.extract_tb(error.__traceback__)[-6:])
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {places}"
