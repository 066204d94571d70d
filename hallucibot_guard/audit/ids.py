"""Random ids. They are drawn many at a time, since each draw is a system call."""

import os

AT_ONCE, DIGITS = 256, 32
_unused: list[str] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unused.clear)


def new_id() -> str:
    """A UUID of version 4, in hex."""
    while True:
        try:
            return _unused.pop()
        except IndexError:
            drawn = os.urandom(AT_ONCE * DIGITS // 2).hex()
            _unused.extend(_as_uuid(drawn[n : n + DIGITS]) for n in range(0, len(drawn), DIGITS))


def _as_uuid(digits: str) -> str:
    return f"{digits[:12]}4{digits[13:16]}{'89ab'[int(digits[16], 16) % 4]}{digits[17:]}"
