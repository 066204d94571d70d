"""A JSON answer, field by field, against what it was taken from."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hallucibot_guard.checks.extracted import Document, is_free_text
from hallucibot_guard.checks.grounding import THRESHOLD, Grounding
from hallucibot_guard.checks.schemas import Deadline, Leaf, leaves, parsed, pointer
from hallucibot_guard.checks.tools import MAX_DOUBTS, MAX_SHOWN, UNSEEN
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import Sources

MAX_AROUND = 300
BROKEN, OFF_SCHEMA = "the JSON is cut off or malformed", "the JSON breaks the request's schema"
UNSUPPORTED = "the text does not follow from the sources"

_FENCE = re.compile(r"```(?:json)?[ \t]*\r?\n?(?=\s*+[{\[])", re.I)
_OPENS = re.compile(r'\{\s*+(?:"|\}|\Z)|\[\s*+(?:[{"\[\]]|[\d.-]++\s*+,)')
_EXTRACTS = re.compile(
    r"\b(?:extract|(?:parse|convert|structure) (?:this|the following)|pull (?:out|the)"
    r"|from (?:this|the (?:following|text|document))|(?:invoice|receipt)\b[^\n]{0,30}\d)"
)


class Fields(Check, name="fields"):
    """Each value of a JSON answer must be in the sources, and the JSON must fit its schema."""

    default_threshold, complaint = THRESHOLD, "has a field that its sources do not support"
    uses_checker, judges_sentences = True, False

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        Grounding().load(scorer, scored_as)

    async def measure(self, answer: Answer) -> Finding:
        if (read := await read_fields(answer)) is None:
            raise NotApplicableError("the answer is not JSON")
        return await with_free_text(read, answer)


@dataclass(slots=True)
class Reading:
    """What can be told of a JSON answer without the model."""

    faults: list[Doubt] = field(default_factory=list)
    """Of its form."""
    missing: list[Doubt] = field(default_factory=list)
    found: int = 0
    free: list[Leaf] = field(default_factory=list)
    is_asked_for: bool = False
    """The request speaks of extraction."""

    @property
    def is_extraction(self) -> bool:
        """A model that is asked for facts or for examples gives JSON too."""
        return self.is_asked_for or self.found > max(1, len(self.missing))


async def read_fields(answer: Answer) -> Reading | None:
    """None for an answer that is not JSON."""

    def read() -> Reading | None:
        return check_fields(answer.completion.choices, answer.request.prompt, answer.exchange)

    return await answer.request.resources.word_checks.run(read)


async def with_free_text(read: Reading, answer: Answer) -> Finding:
    if doubts := read.faults + (read.missing if answer.exchange.is_whole else []):
        return Finding(1, doubts[:MAX_DOUBTS])
    if read.missing or (read.free and not answer.exchange.is_whole):
        raise NotApplicableError(UNSEEN)
    if not read.free:
        return Finding(0)
    given = tuple(text for role, text in answer.exchange.said if role != "assistant" and text)
    texts = [str(leaf.value).strip() for leaf in read.free]
    said = "\n".join(text if text[-1] in ".!?" else f"{text}." for text in texts)

    def sources() -> Sources:
        """A short document may stand in the question itself."""
        try:
            return answer.sources
        except NotApplicableError:
            return Sources(given)

    try:
        found = await Grounding().weigh(answer, [said], sources)
    except UncheckableError as error:
        return Finding(0, note=f"free text was not checked: {error}")
    doubts = []
    for doubt in found.doubted:
        held = (leaf for leaf in read.free if doubt.text.rstrip(".") in str(leaf.value))
        at = next((pointer(leaf.path) for leaf in held), None)
        doubts.append(replace(doubt, pointer=at, reason=UNSUPPORTED))
    return Finding(found.score, doubts)


def check_fields(choices: Sequence[str], prompt: Prompt, exchange: Exchange) -> Reading | None:
    read, deadline, document, is_json = Reading(), Deadline(), Document(exchange), False
    last = prompt.turns[-1]
    begun = last.as_sent if last.role == "assistant" else ""
    for choice in choices:
        try:
            value = _json_in(begun + choice if begun[:1] in ("{", "[") else choice, prompt)
        except ValueError as error:
            read.faults.append(Doubt(str(error), pointer="", reason=BROKEN))
            is_json = True
            continue
        if value is None:
            continue
        from hallucibot_guard.checks.validation import breaches  # Slow to import.

        is_json = True
        for path, message in breaches(value, prompt.answer_schema, deadline):
            read.faults.append(Doubt(message, pointer=pointer(path), reason=OFF_SCHEMA))
        for leaf in leaves(value, prompt.answer_schema):
            deadline.require_time()
            _note(leaf, document, read)
    read.is_asked_for = is_json and bool(_EXTRACTS.search(document.known.text))
    return read if is_json else None


def _json_in(text: str, prompt: Prompt) -> Any:
    """None for prose, which may show some JSON. Raises ValueError for JSON that is broken."""
    text = text.strip()
    if (fence := _FENCE.search(text)) and not _OPENS.match(text):
        inner, _, after = text[fence.end() :].partition("```")
        if fence.start() + len(after) > MAX_AROUND:
            return None
        text = inner.strip()
    if prompt.answer_schema is not None:
        return parsed(text)
    if not _OPENS.match(text):
        return None
    try:
        return parsed(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return parsed(text[: error.pos]) if len(text) - error.pos <= MAX_AROUND else None
        is_closed = text.endswith(("}", "]")) and error.pos < len(text)
        if is_closed and re.match(r"\.\.\.|/[/*]|<", text[error.pos :]):
            return None  # A sketch of some JSON, with comments or gaps.
        if text[0] == "[" and error.pos < len(text) and "Unterminated" not in error.msg:
            return None  # Prose that opens with a bracket.
        raise


def _note(leaf: Leaf, document: Document, read: Reading) -> None:
    if noun := document.doubts(leaf):
        shown = json.dumps(leaf.value, ensure_ascii=False)[:MAX_SHOWN]
        text = f"{'.'.join(leaf.keys)[:MAX_SHOWN] or 'a value'} is {shown}"
        reason = f"the {noun} is not in the sources"
        read.missing.append(Doubt(text, pointer=pointer(leaf.path), reason=reason))
    elif document.holds(leaf):
        read.found += 1
    elif is_free_text(leaf):
        read.free.append(leaf)
