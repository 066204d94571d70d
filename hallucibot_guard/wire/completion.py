"""The one reading of what an LLM answered, from a whole reply or from a stream as it passes."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import field
from itertools import chain, islice, repeat

from hallucibot_guard.errors import NotApplicableError, UncheckableError, UpstreamError
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.text import well_formed
from hallucibot_guard.wire import logprobs
from hallucibot_guard.wire.calls import Calls, ToolCall
from hallucibot_guard.wire.format import Progress, WireFormat
from hallucibot_guard.wire.jsonbody import Json, parse_to_read
from hallucibot_guard.wire.logprobs import FIRST_TOKENS, Token, Tokens
from hallucibot_guard.wire.reply import Events, error_object
from hallucibot_guard.wire.sse import (
    EventBuffer,
    encode_event,
    event_data,
    event_object,
    split_events,
)

MAX_CHARACTERS = 200_000
MAX_EVENT_BYTES, MAX_EVENT_LINES = 16 << 20, 250_000
LARGE_BYTES = 256 << 10
"""More than this is read outside the event loop."""
SLICE_BYTES = 8 << 10
"""Other requests get a turn after this much of a stream."""
MAX_FOUND, MAX_TOKENS = 1000, 50_000
_THOUGHT = r"(?:seed:)?think|thinking|thought|reasoning"
_OPENING = re.compile(
    rf"\s*+(?:<(?:{_THOUGHT})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis)"
)
_CLOSING = re.compile(
    rf"</(?:{_THOUGHT})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
)
_ADDED_UP = (
    *("input_tokens", "output_tokens"),
    *("cache_creation_input_tokens", "cache_read_input_tokens"),
)


@read_only
class Completion:
    choices: tuple[str, ...] = ("",)
    """What the user reads of each choice: no reasoning, and no tool traffic."""
    id: str | None = None
    usage: Mapping[str, int] = field(default_factory=dict)
    calls_tool: bool = False
    is_too_long: bool = False
    error: str | None = None
    """Why its stream broke off."""
    found: Sequence[Json] = field(default=(), repr=False)
    """What the upstream's own tools returned, and the citations that it made of that."""
    refuses: bool = False
    weighed: Sequence[Tokens] = field(default=(), repr=False)
    """For each choice, the tokens that the user reads, if the upstream gave log-probabilities."""
    calls: tuple[ToolCall, ...] = ()
    """Those of every choice, to tools that the client declares by name."""
    opening: Sequence[Json] = field(default=(), repr=False)
    """The log-probabilities of the first few tokens, as the API gave them."""

    @property
    def logprobs(self) -> tuple[tuple[Token, ...], ...]:
        """For each choice, the tokens that the user reads. Empty where the upstream gave none."""
        given = islice(chain(self.weighed, repeat(Tokens())), len(self.choices))
        return tuple(each.pairs for each in given)

    @property
    def alternatives(self) -> tuple[tuple[Token, ...], ...]:
        """For each of the first few tokens, the likeliest ones in its place."""
        return logprobs.alternatives_of(self.opening)

    @property
    def text(self) -> str:
        """Of every choice, so that asking for several lets none escape a check."""
        return "\n\n".join(self.choices)

    @property
    def tokens(self) -> int:
        usage = self.usage
        return usage.get("total_tokens") or sum(usage.get(name, 0) for name in _ADDED_UP)

    def require_whole(self) -> None:
        if self.error:
            raise UncheckableError("the answer broke off")
        if self.is_too_long:
            raise UncheckableError(f"the answer is longer than {MAX_CHARACTERS:,} characters")
        if self.refuses and not any(self.choices):
            raise NotApplicableError("the model refused to answer")
        if not (any(self.choices) or self.calls):
            raise UncheckableError("the answer has no text")


class Reader:
    """Follows one reply. Of a stream, it can keep back the events that end it."""

    def __init__(self, wire: WireFormat, *, hides_logprobs: bool = False) -> None:
        self._wire, self._hides = wire, hides_logprobs
        self._weighed: dict[int, list[Json]] = {}
        self._choices: dict[int, list[str]] = {0: []}
        self._size, self._room, self._calls_tool, self._may_end = 0, MAX_TOKENS, False, False
        self._is_commentary = self._refuses = False
        self._found: list[Json] = []
        self._calls = Calls()
        self._id: str | None = None
        self._error: str | None = None
        self._usage: dict[str, int] = {}
        self.has_ended = False
        self.count = 0
        self.first: Json = {}
        """An early event, from which ours take their id."""
        self.ending: list[bytes] = []
        self.shown: bytes | None = None
        """A whole reply without its log-probabilities, if those are to be hidden."""

    @property
    def choices(self) -> tuple[str, ...]:
        texts = map("".join, self._choices.values())
        return tuple(map(_without_reasoning, map(well_formed, texts)))

    @property
    def is_too_long(self) -> bool:
        return self._size > MAX_CHARACTERS or self._calls.is_too_long

    @property
    def completion(self) -> Completion:
        """As far as it has come."""
        texts = self.choices
        given = [self._weighed.get(index, []) for index in self._choices] if self._weighed else []
        return Completion(
            *(texts, self._id, dict(self._usage), self._calls_tool, self.is_too_long),
            *(self._error, tuple(self._found), self._refuses),
            tuple(map(logprobs.tokens_of, given, texts)),
            self._calls.whole,
            given[0][:FIRST_TOKENS] if given else (),
        )

    def read(self, body: bytes) -> Completion:
        self._add(self._wire.read_reply(parsed := parse_to_read(body)))
        self.shown = logprobs.hidden(body, parsed) if self._hides and self._weighed else None
        return self.completion

    async def read_gently(self, body: bytes) -> Completion:
        if len(body) > LARGE_BYTES:
            return await asyncio.to_thread(self.read, body)
        return self.read(body)

    async def relay(self, chunks: Events, source: str, *, keep_ending: bool) -> Events:
        """Whole events, unchanged. A stream that breaks gets an error event.

        `has_ended` is set before the last of them is yielded.
        """
        buffer, take = EventBuffer(), self._before_the_ending if keep_ending else self._all
        try:
            async with aclosing(chunks):
                async for chunk in chunks:
                    for start in range(0, len(chunk), SLICE_BYTES):
                        if start:
                            await asyncio.sleep(0)
                        whole = buffer.feed(chunk[start : start + SLICE_BYTES])
                        if len(whole) > LARGE_BYTES:
                            whole = await asyncio.to_thread(_if_bounded, take, whole, source)
                        else:
                            whole = take(whole)
                        if whole:
                            yield whole
                    if len(self.ending) > MAX_EVENT_LINES:
                        raise UpstreamError(f"{source} went on and on after its answer's end.")
                    if len(buffer) > MAX_EVENT_BYTES:
                        limit = f"{MAX_EVENT_BYTES >> 20} MiB"
                        raise UpstreamError(f"{source} sent an event of more than {limit}.")
            ending = list(self.ending)
            if rest := buffer.rest():
                rest = await asyncio.to_thread(_if_bounded, take, rest, source)
            if not (self.has_ended or self._may_end):
                self.ending = ending  # Half an event must not come before our error.
                raise UpstreamError(f"{source} ended its stream before the answer's end.")
            self.has_ended = True
            yield rest
        except UpstreamError as error:
            if not self.has_ended:
                self._error, self.has_ended = str(error), True
                yield take(self._wire.error_event(error_object(error), self.count))

    def break_off(self, cause: str) -> None:
        """For a stream that we stop reading."""
        self._error, self.has_ended = cause, True
        self.ending = [self._wire.error_event(error_object(UpstreamError(cause)), self.count)]

    @property
    def failure(self) -> list[bytes]:
        """Of the ending, only the events that say that the stream broke."""
        read = (self._wire.read_event(next(event_data(event), b"")) for event in self.ending)
        return [e for e, each in zip(self.ending, read, strict=True) if each.state == "failed"]

    def with_verdict(self, ending: Sequence[bytes], verdict: bytes) -> bytes:
        """The verdict goes before the stream's last event."""
        last = next((n for n, event in enumerate(ending) if self._is_last(event)), len(ending))
        return b"".join([*ending[:last], verdict, *ending[last:]])

    def _is_last(self, event: bytes) -> bool:
        """One with no blank line after it must stay last, too."""
        states = {self._wire.read_event(data).state for data in event_data(event)}
        is_open = bool(states) and not event.endswith((b"\n\n", b"\r\n\r\n", b"\r\r"))
        return is_open or bool(states & {"ended", "failed"})

    def _all(self, events: bytes) -> bytes:
        for data in event_data(events):
            self._read_event(data)
        if self._hides:
            return b"".join(map(logprobs.hidden_in_event, split_events(events)))
        return events

    def _before_the_ending(self, events: bytes) -> bytes:
        released: list[bytes] = []
        for event in split_events(events):
            read = [self._read_event(data) for data in event_data(event)]
            event = logprobs.hidden_in_event(event) if self._hides else event
            if read and self.count <= 5 and len(event) < LARGE_BYTES and not self.first.get("id"):
                self.first = event_object(event)
            waits = self.ending and all(each.is_filler for each in read)
            if self.has_ended or self._may_end or waits or any(each.ends_block for each in read):
                self.ending.append(event)
            else:
                released += [*self.ending, event]
                self.ending.clear()
        return b"".join(released)

    def _read_event(self, data: bytes) -> Progress:
        self.count += 1
        self._add(progress := self._wire.read_event(data))
        if progress.state == "may_end":
            self._may_end = True
        elif progress.state != "open" and not self.has_ended:
            self.has_ended = True
            if progress.state == "failed":
                self._error = "The upstream sent an error event."
        return progress

    def _add(self, progress: Progress) -> None:
        self._id = self._id or progress.completion_id
        self._calls_tool |= progress.calls_tool
        if progress.calls:
            self._calls.add(progress.calls)
        if progress.usage:
            self._usage |= progress.usage
        self._refuses |= progress.refuses
        if progress.opens:
            self._is_commentary = progress.opens == "commentary"
        for index, entries in () if self._is_commentary else progress.logprobs:
            self._room -= len(entries)
            self._weighed.setdefault(index, []).extend(entries if self._room >= 0 else ())
        # Some providers repeat their list of pages in every chunk.
        if progress.found and self._found[-len(progress.found) :] != [*progress.found]:
            self._found += progress.found[: MAX_FOUND - len(self._found)]
        for index, text in ((0, progress.text), *progress.other_choices):
            if text and not self._is_commentary and self._size <= MAX_CHARACTERS:
                self._size += len(text)
                self._choices.setdefault(index, []).append(text[: MAX_CHARACTERS + 1])


def _if_bounded(take: Callable[[bytes], bytes], events: bytes, source: str) -> bytes:
    if events.count(b"\n") + events.count(b"\r") > MAX_EVENT_LINES:
        raise UpstreamError(f"{source} sent an event of more than {MAX_EVENT_LINES:,} lines.")
    return take(events)


def continued(wire: WireFormat, left: bytes, second: bytes, *, with_text: bool) -> list[bytes]:
    """The events of a second answer, as the rest of a stream of which some has `left`."""
    if not left:
        return list(split_events(second))
    earlier, later = ([*filter(None, map(event_object, split_events(s)))] for s in (left, second))
    events = wire.continued(earlier, later, with_text=with_text)
    done = [event for event in split_events(second) if next(event_data(event), b"") == b"[DONE]"]
    return [*(encode_event(event, event.get("type")) for event in events), *done]


def completion_of(text: str) -> Completion:
    """For an answer that comes as bare text."""
    return Completion(
        (_without_reasoning(well_formed(text)),), is_too_long=len(text) > MAX_CHARACTERS
    )


def _without_reasoning(text: str) -> str:
    """Some servers leave it in the text. Their template may hold the opening tag, and an answer
    that was cut off has no closing one. A tag that the answer only mentions hides nothing."""
    closing = _CLOSING.search(text)
    if _OPENING.match(text):
        return text[closing.end() :].lstrip() if closing else ""
    if closing and "think" in closing[0].lower():
        before = text[: closing.start()]
        if closing[0].replace("/", "") not in before and before.count("`") % 2 == 0:
            return text[closing.end() :].lstrip()
    return text
