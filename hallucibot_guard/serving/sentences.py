"""`stream: sentences`: a stream's events wait until the sentence that they hold has passed."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from hallucibot_guard.checks.claims import settled
from hallucibot_guard.context.answer import Append, Attempt, Verdict
from hallucibot_guard.pipeline import answer as answering
from hallucibot_guard.pipeline.plan import Plan
from hallucibot_guard.policy.schema import chain_of
from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.format import Progress
from hallucibot_guard.wire.jsonbody import dump_body
from hallucibot_guard.wire.sse import event_data, event_object, split_events, with_data

MAX_CHARACTERS = 30_000
"""Each step reads the whole answer, so the rest of a longer one waits for its end."""
_MAY_END = re.compile(r"[^\w ,'-]")


@dataclass(frozen=True, slots=True)
class _Held:
    event: bytes
    text: str
    is_ending: bool = False


class SentenceGate:
    """A sentence that fails is left out, or else it stops the answer."""

    def __init__(self, attempt: Attempt, plan: Plan, reader: Reader) -> None:
        self._attempt, self._plan, self._reader = attempt, plan, reader
        self._wire = attempt.sent.prompt.format
        self._failures: dict[int, Verdict] = {}
        self._held, self._out = deque[_Held](), list[_Held]()
        self._size, self._is_commentary, self._latest = 0, False, ""
        self._decided = self._passed = ""
        self._left_out: list[str] = []
        self.has_stopped = False

    async def admit(self, events: bytes) -> bytes:
        """Those that may leave now, from these and from earlier ones."""
        earlier, self._latest = self._latest, self._hold(split_events(events))
        if self._latest.strip():
            # That a sentence has ended shows only at the start of the next.
            is_due = _MAY_END.search(earlier + self._latest) or self._size == len(self._latest)
            if is_due and len(self._decided) + self._size <= MAX_CHARACTERS:
                await self._decide(is_whole=False)
        else:
            self._latest = (earlier + self._latest)[-100:]
        self._release(0)
        return b"".join(each.event for each in self._taken())

    def with_failures(self, attempt: Attempt) -> Attempt:
        """What made us hold a sentence back stands, whatever is found of the whole answer."""
        verdicts = (
            verdict if verdict.fails else self._failures.get(place, verdict)
            for place, verdict in enumerate(attempt.verdicts)
        )
        return replace(attempt, verdicts=tuple(verdicts))

    async def finish(self, attempt: Attempt) -> tuple[bytes, list[bytes]]:
        """All that is left of an answer that is not blocked: its last words, and its ending."""
        if attempt.completion.error:
            return b"", self._reader.failure
        self._hold(self._reader.ending, is_ending=True)
        if isinstance(attempt.response, Append) and any(v.fails for v in attempt.verdicts):
            await self._decide(is_whole=True)
        self._release(self._size)
        taken = self._taken()
        rest = b"".join(each.event for each in taken if not each.is_ending)
        return rest, [each.event for each in taken if each.is_ending]

    def _read(self, event: bytes) -> Progress:
        return self._wire.read_event(next(event_data(event), b""))

    def _hold(self, events: Iterable[bytes], *, is_ending: bool = False) -> str:
        added = []
        for event in events:
            progress = self._read(event)
            if progress.opens:
                self._is_commentary = progress.opens == "commentary"
            text = "" if self._is_commentary else progress.text
            # Another choice is no part of the first one's sentences, and waits for the end.
            added.append(text + "".join(other for _, other in progress.other_choices))
            self._held.append(_Held(event, added[-1], is_ending))
        self._size += sum(map(len, added))
        return "".join(added)

    async def _decide(self, *, is_whole: bool) -> None:
        text, *others = self._reader.choices
        if others or self._reader.is_too_long:
            return
        # The event that ends the answer may hold words too, and the reader keeps that back.
        kept = 0 if is_whole else sum(len(self._read(e).text) for e in self._reader.ending[:100])
        text = text[: max(0, len(text) - kept)]
        if not text.startswith(self._decided):  # That was its reasoning.
            self._decided = self._passed = ""
        start = len(self._decided)
        self._release(max(0, self._size - len(text) + start))
        if (end := len(text) if is_whole else settled(text)) <= start:
            return
        ends = [end]
        while ends:
            said = text[len(self._decided) : ends[-1]]
            outcome = await self._judge(self._passed + said)
            if outcome == "wait":
                return
            # Several sentences came at once, so the first that fails is sought.
            if outcome != "pass" and (earlier := _ends_between(text, len(self._decided), ends[-1])):
                ends += earlier
                continue
            if outcome == "stop":
                self.has_stopped = True
                return
            self._release(len(said), keeps=outcome == "pass")
            self._decided = text[: ends.pop()]
            if outcome == "pass":
                self._passed += said
            else:
                self._left_out.append(said)

    async def _judge(self, text: str) -> Literal["pass", "leave out", "stop", "wait"]:
        """With no verdict, sentences wait for the end if they could then be withheld."""
        verdicts = await answering.check_start(self._attempt, self._plan, text)
        failed = {place: verdict for place, verdict in verdicts.items() if verdict.fails}
        self._failures |= failed
        if failed:
            return "stop" if any(self._plan.checks[n].withholding for n in failed) else "leave out"
        for place, verdict in verdicts.items():
            due = chain_of(answering.reaction_to(verdict, self._plan.checks[place], self._plan))
            fails_closed = verdict.status == "failed" and self._plan.on_error == "block"
            if fails_closed or any(step.feature.withholds for _, step in due):
                return "wait"
        return "pass"

    def _release(self, size: int, *, keeps: bool = True) -> None:
        """The events of that many characters, and those with no text that follow them."""
        held = self._held
        while held and (size or not held[0].text):
            each = held.popleft()
            taken, rest = each.text[:size], each.text[size:]
            size, self._size = size - len(taken), self._size - len(taken)
            if rest or (taken and not keeps):
                halves = self._wire.split_delta(event_object(each.event), taken * keeps, rest)
                first, second = (with_data(each.event, dump_body(half)) for half in halves)
                self._out.append(_Held(first, ""))
                held.appendleft(_Held(logprobs.hidden_in_event(second), rest, each.is_ending))
            else:
                self._out.append(each)

    def _taken(self) -> list[_Held]:
        taken, self._out = self._out, []
        return [self._without_failed(each) for each in taken] if self._left_out else taken

    def _without_failed(self, held: _Held) -> _Held:
        """Responses repeat the whole text in the events that close a message."""

        def cleaned(value: Any, key: str = "") -> Any:
            if isinstance(value, dict):
                return {name: cleaned(inner, name) for name, inner in value.items()}
            if isinstance(value, list):
                return [] if key == "logprobs" else [cleaned(inner) for inner in value]
            for sentence in self._left_out if key == "text" and isinstance(value, str) else ():
                value = value.replace(sentence, "", 1)
            return value

        whole = event_object(held.event)
        if not str(whole.get("type")).endswith((".done", ".completed", ".incomplete")):
            return held
        return _Held(with_data(held.event, dump_body(cleaned(whole))), "", held.is_ending)


def _ends_between(text: str, start: int, end: int) -> list[int]:
    """Where sentences end in that part of the text, the last first."""
    ends = []
    while end <= MAX_CHARACTERS and start < (end := settled(text[: end - 1])):
        ends.append(end)
    return ends
