"""A request to a generating route, and the three edits that actions make to one."""

from dataclasses import dataclass, field

from hallucibot_guard.question.types import Span, Turn
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.jsonbody import Json, dump_body, parse_body, requested_model


@dataclass(frozen=True, slots=True)
class Prompt:
    format: WireFormat
    model: str
    body: Json = field(repr=False)
    turns: tuple[Turn, ...] = field(repr=False)
    original: bytes | None = field(default=None, repr=False)
    """The client's bytes, for as long as nothing was changed."""

    @classmethod
    def parse(cls, wire: WireFormat, raw: bytes) -> "Prompt":
        body = parse_body(raw)
        prepared = wire.prepare(body)
        return cls.of(wire, prepared, raw if prepared is body else None)

    @classmethod
    def of(cls, wire: WireFormat, body: Json, original: bytes | None = None) -> "Prompt":
        return cls(wire, requested_model(body), body, tuple(wire.turns(body)), original)

    @property
    def stream(self) -> bool:
        return bool(self.body.get("stream"))

    def encode(self) -> bytes:
        return dump_body(self.body) if self.original is None else self.original

    def with_model(self, model: str) -> "Prompt":
        return Prompt(self.format, model, {**self.body, "model": model}, self.turns)

    def with_preamble(self, turn: int, text: str) -> "Prompt":
        return self.with_text(Span(turn, 0, 0), text)

    def with_text(self, span: Span, text: str) -> "Prompt":
        """A span may cross parts. The new text goes into the first of them."""
        parts, offset = [], 0
        for part in self.turns[span.turn].parts:
            start, end = span.start - offset, span.end - offset
            offset += len(part) + 1
            if start <= len(part) and end >= 0:
                parts.append(part[: max(start, 0)] + text + part[end:])
                text = ""
            else:
                parts.append(part)
        return Prompt.of(self.format, self.format.with_parts(self.body, span.turn, parts))
