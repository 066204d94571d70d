"""What a record keeps of one attempt's exchange: its sources, its tool calls, and our words."""

import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from hallucibot_guard.audit.entry import MAX_TEXT
from hallucibot_guard.context.answer import Append, Attempt, Replace
from hallucibot_guard.context.request import Refuse
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.pipeline.answer import is_prose
from hallucibot_guard.question.types import Turn
from hallucibot_guard.serving.history import History
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.sources import sources_of

MAX_CALLS = MAX_SOURCES = 20
MAX_CHARACTERS, MAX_PARTS = 48_000, 100
"""Of the latest turns, this much is read for sources, since the reply waits for its record."""
_IN_A_SECRET = f"{string.ascii_letters}{string.digits} @._%+-/=()"
_CUT = {"cut": True}
Row = dict[str, Any]


def calls_of(attempt: Attempt) -> list[Row]:
    calls = attempt.completion.calls[:MAX_CALLS]
    return [{"id": each.id, "name": each.name, "arguments": each.arguments} for each in calls]


def sources_in(attempt: Attempt) -> list[Row]:
    """What was pasted or returned by tools, under the numbers that checks give them.

    `cut` says that the record lacks some of the sources. They then have no numbers.
    """
    request, passages = attempt.request, attempt.sent.passages
    every = _as_sent(attempt.answer.exchange)
    turns = [*_latest(every)][::-1]
    try:
        found = sources_of(turns, passages, request.question_patterns, attempt.completion.found)
    except UncheckableError:
        return []
    ids, results = {each.id for each in passages}, [t.text for t in turns if t.role == "tool"]
    own = [each for each in zip(found.names, found.documents, strict=True) if each[0] not in ids]
    is_whole = turns == every
    return [
        {
            "name": name if is_whole else None,
            "kind": "tool" if any(result and result in text for result in results) else "pasted",
            "text": text,
            **({} if is_whole and len(own) <= MAX_SOURCES and len(text) <= MAX_TEXT else _CUT),
        }
        for name, text in own[-MAX_SOURCES:]
    ]


def correction(first: Attempt, second: Attempt) -> Row:
    """What a repair told the model."""
    added = second.sent.prompt.turns[len(first.sent.prompt.turns) :]
    told = "\n\n".join(turn.as_sent for turn in added if turn.role != "assistant")
    return {"correction": told} if told else {}


def delivered(history: History) -> Row | None:
    """Our own words to the client."""
    last, refused = history.delivered, history.acted and history.acted.result
    match refused if last is None else last.response:
        case Refuse(text):
            return {"how": "refused", "text": text}
        case Replace(text):
            return {"how": "replaced", "text": text}
    if last is None or last.fails_closed or not last.completion.text:
        return None
    added = [last.response.text] if isinstance(last.response, Append) else []
    added = [*history.attempts[0].sent.warnings, *added]
    return {"how": "added", "text": "\n\n".join(added)} if added and is_prose(last) else None


def _as_sent(exchange: Exchange) -> list[Turn]:
    """The turns that checks read. They read JSON as prose, in which redaction would miss a
    password, so each result is put back as it came."""
    own = {
        step.as_source(): f"tool: {step.name}\narguments: {step.arguments}\nresult: {step.result}"
        for step in exchange.steps
    }
    return [
        Turn("tool", (own[turn.as_sent],)) if turn.as_sent in own else turn
        for turn in exchange.turns
    ]


def _latest(turns: Sequence[Turn]) -> Iterator[Turn]:
    room, parts = MAX_CHARACTERS, MAX_PARTS
    for turn in reversed(turns):
        texts = [*turn.parts[:parts], *turn.attached[:parts]]
        size, parts = sum(map(len, texts)), parts - 1 - len(turn.parts) - len(turn.attached)
        if size > room or parts < 0:
            room = max(room, 2 * MAX_TEXT)
            start = "\n".join(text[:room] for text in texts)[:room]
            if len(start) == room:  # Redaction would not know half a key or a card's number.
                start = start[:-200] + start[-200:].rstrip(_IN_A_SECRET)
            yield replace(turn, parts=(start,), attached=())
            return
        room -= size
        yield turn
