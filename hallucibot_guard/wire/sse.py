"""Server-sent events, as bytes."""

from collections.abc import Iterator

from hallucibot_guard.wire.jsonbody import Json, dump_body, object_or_empty

_BLANK_LINES = (b"\n\n", b"\n\r", b"\r\r")


class EventBuffer:
    """Releases bytes unchanged, but only as whole events, so that ours can follow at any time."""

    def __init__(self) -> None:
        self._held = bytearray()

    def __len__(self) -> int:
        return len(self._held)

    def feed(self, chunk: bytes) -> bytes:
        if not (held := self._held) and chunk.endswith(b"\n\n"):
            return chunk
        searched = max(0, len(held) - 1)
        held += chunk
        last = max(held.rfind(blank, searched) for blank in _BLANK_LINES)
        end = last + 2 if last >= 0 else 0
        if held[end : end + 1] == b"\n":
            end += 1  # The second half of a CRLF.
        whole = bytes(memoryview(held)[:end])
        del held[:end]
        return whole

    def rest(self) -> bytes:
        return bytes(self._held)


def split_events(events: bytes) -> Iterator[bytes]:
    """Each with the blank lines that end it. Joined, they are the same bytes."""
    start, end, has_ended = 0, 0, False
    for line in events.splitlines(keepends=True):
        is_blank = line[0] in b"\r\n"
        if has_ended and not is_blank:
            yield events[start : (start := end)]
        end, has_ended = end + len(line), is_blank
    if start < end:
        yield events[start:]


def event_data(events: bytes) -> Iterator[bytes]:
    """Lines are split as bytes: `str.splitlines` would also break at U+2028."""
    data: list[bytes] = []
    for line in [*events.splitlines(), b""]:
        if line.startswith(b"data:"):
            data.append(line[5 + line.startswith(b" ", 5) :])
        elif not line and data:
            yield b"\n".join(data)
            data = []


def encode_event(data: object, name: str | None = None) -> bytes:
    return (f"event: {name}\n".encode() if name else b"") + b"data: " + dump_body(data) + b"\n\n"


def event_object(event: bytes) -> Json:
    return object_or_empty(next(event_data(event), b""))


def with_data(event: bytes, data: bytes) -> bytes:
    others = (line for line in event.splitlines() if line and not line.startswith(b"data:"))
    return b"\n".join([*others, b"data: " + data, b"\n"])
