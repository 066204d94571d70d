"""In a live stream, a tool call waits until it is whole and has passed. The text goes on."""

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.pipeline import answer as answering
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.wire.calls import Calls
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sse import event_data, split_events

MAX_HELD_BYTES = 64 << 20
TOO_LARGE = f"The stream is larger than the {MAX_HELD_BYTES >> 20} MiB that we hold."


class CallGate:
    """Events keep their order. So text that follows a call takes that call along, if it passes."""

    def __init__(self, attempt: Attempt, plan: Plan) -> None:
        self._attempt, self._plan = attempt, plan
        self._wire = attempt.sent.prompt.format
        self._calls, self._has_failed = Calls(), False
        self._holds_all = _needs_its_own_id(attempt.sent.prompt, plan)
        self.held = bytearray()
        self.has_let_a_call_go = False
        self.has_let_text_go = False
        self.left = bytearray()

    async def admit(self, events: bytes) -> bytes:
        """Those that may leave now."""
        if self._holds_all:
            self.held += events
            return b""
        released = bytearray()
        for event in split_events(events):
            progress = self._wire.read_event(next(event_data(event), b""))
            self._calls.add(progress.calls)
            is_call = any(piece.may_open for piece in progress.calls)
            if self.held and progress.text and not (is_call or self._has_failed):
                calls, self._calls = self._calls.whole, Calls()
                self._has_failed = not await answering.may_leave(self._attempt, self._plan, calls)
                if not self._has_failed:
                    released += self.held
                    self.held, self.has_let_a_call_go = bytearray(), True
            if self.held or is_call:
                self.held += event
                continue
            released += event
            self.has_let_text_go |= bool(progress.text.strip())
        self.left += released
        return bytes(released)

    @property
    def is_full(self) -> bool:
        return len(self.held) + len(self.left) > MAX_HELD_BYTES


def _needs_its_own_id(prompt: Prompt, plan: Plan) -> bool:
    """A stream's first event gives its id. If another answer took the place of the calls, a client
    that went on from that id would find them in the upstream's history, still unanswered."""
    chains = prompt.body.get("previous_response_id")
    steps = (step for step in plan.checks if not step.feature.reads_text)
    may_replace = any(
        each.feature.severity == 2 or getattr(each.feature, "reply", None) == "message"
        for step in steps
        for _, each in step.reactions()
        if chains or not step.stream
    )
    return may_replace and bool(prompt.body.get("tools")) and prompt.format.is_stored(prompt.body)
