"""A request to a generating route, whatever its API."""

from dataclasses import field

from hallucibot_guard.question.types import Turn
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.wire.format import WireFormat, found_in
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json, dump_body, objects, parse_body, requested_model


@read_only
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

    @classmethod
    def asking(cls, question: str, model: str = "") -> "Prompt":
        return cls.of(CHAT, {"model": model, "messages": [{"role": "user", "content": question}]})

    @property
    def stream(self) -> bool:
        return bool(self.body.get("stream"))

    @property
    def found(self) -> tuple[Json, ...]:
        """What the upstream's own tools returned in earlier turns."""
        items = objects(self.body.get(self.format.place(self.body, 0)[0]))
        own = (each for each in items if each.get("role", "assistant") == "assistant")
        return found_in(each for each in own if not str(each.get("type")).endswith("_output"))

    @property
    def expects_json(self) -> bool:
        guided = any(key.startswith(("guided_", "structured_outputs")) for key in self.body)
        return guided or any(each.get("type") != "text" for each in self._formats)

    @property
    def answer_schema(self) -> Json | None:
        """Empty if any JSON will do, and None if the request asks for none."""
        for each in self._formats:
            if str(each.get("type")).startswith("json"):
                inner = next(iter(objects([each.get("json_schema")])), each)
                return next(iter(objects([inner.get("schema")])), {})
        guided = [each.get("json") for each in objects([self.body.get("structured_outputs")])]
        return next(iter(objects([self.body.get("guided_json"), *guided])), None)

    @property
    def _formats(self) -> list[Json]:
        body = self.body
        nested = objects([body.get("text"), body.get("output_config")])
        formats = [body.get("response_format"), body.get("output_format")]
        return objects([*formats, *(each.get("format") for each in nested)])

    @property
    def takes_prose(self) -> bool:
        """Whether its client can use a sentence of ours as the answer."""
        choice = self.body.get("tool_choice") or self.body.get("function_call")
        if isinstance(choice, dict):
            allowed = next(iter(objects([choice.get("allowed_tools")])), choice)
            choice = allowed.get("mode") or choice.get("type") or "required"
        return choice in (None, "auto", "none") and not self.expects_json

    def encode(self, *, gently: bool = False) -> bytes:
        return dump_body(self.body, gently=gently) if self.original is None else self.original
