"""What the chat checker is trained on: claims that answer one question, with their sources."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz import fuzz, process

from hallucibot_guard.checks.claims import Claim, claims_of
from hallucibot_guard.checks.cues import Known
from hallucibot_guard.checks.evidence import Evidence
from hallucibot_guard.checks.premises import ASKED_WORDS, last_words, reading_of
from hallucibot_guard.checks.values import Value, values_of
from hallucibot_guard.inference.claim_model import Pair
from hallucibot_guard.wire.sources import as_prose
from hallucibot_training.checker.edits import Editor, continuing
from hallucibot_training.checker.rows import Labelled

SMALL_TALK = Path(__file__).with_name("small_talk.txt").read_text("utf-8").splitlines()
TWINS, MOST_CLAIMS = 2, 3
Span = tuple[int, int]

_LEADING = (
    *("{}, right?", "I heard that {}. Is that correct?", "So {}?", "My colleague said {}."),
    *("I know {}.", "Just to confirm, {}?", "Since {}, what should I do?", "{}, isn't that so?"),
)
_AGREEING = ("Yes, {}", "That's right, {}", "Correct, {}", "{}", "{}")


@dataclass(frozen=True, slots=True)
class Said:
    text: str
    fault: Span | None = None
    """Where it is wrong, if that is known."""
    earlier: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Example:
    claims: tuple[Said, ...]
    """Several, if a label says only that one of them is wrong."""
    is_wrong: bool
    stands_for: float = 1
    """How many examples, if others like it were left out."""


@dataclass(frozen=True, slots=True)
class Lesson:
    asked: str
    sources: tuple[str, ...]
    examples: tuple[Example, ...]

    def pairs(self) -> list[Pair]:
        evidence, found = Evidence(self.sources), []
        known = Known(evidence, self.asked)
        for said in (claim for example in self.examples for claim in example.claims):
            claim, previous = Claim(said.text, 0, said.text), "".join(said.earlier[-1:])
            reading = reading_of(claim, previous, evidence, self.asked)
            found.append(known.pair(reading, known.cues(reading, said.earlier), said.earlier)[0])
        return found


def by_question(rows: Sequence[Labelled]) -> list[list[Labelled]]:
    found = defaultdict(list)
    for row in rows:
        found[row.source, row.question].append(row)
    return list(found.values())


def examples_of(rows: Sequence[Labelled]) -> list[Example]:
    """Once each. A faulty answer gives only the claims that may hold its fault."""
    found: dict[tuple[str, ...], Example] = {}
    for row in sorted(rows, key=lambda row: row.inconsistent):
        answer = as_prose(row.claim)
        fault, claims = row.fault if answer == row.claim else None, list(claims_of(answer))
        own = [claim.own for claim in claims]
        said = [
            Said(claim.text, _within(claim, answer, fault), tuple(own[max(n - 2, 0) : n]))
            for n, claim in enumerate(claims)
            if not fault or (fault[0] < claim.end and claim.start < fault[1])
        ]
        if not row.inconsistent:
            found |= {(each.text,): Example((each,), False) for each in said}
        elif suspects := tuple(each for each in said if (each.text,) not in found):
            found[tuple(each.text for each in suspects)] = Example(suspects, True)
    return list(found.values())


def _within(claim: Claim, answer: str, fault: Span | None) -> Span | None:
    words = fault and re.findall(r"\w+", answer[max(fault[0], claim.start) : fault[1]])
    if not fault or not words:
        return None
    pattern = re.compile(r"\W+".join(words[:60]))
    near = len(claim.text) - (claim.end - fault[0])
    places = [found.span() for found in pattern.finditer(claim.text)]
    return min(places, key=lambda span: abs(span[0] - near), default=None)


def lessons(rows: Sequence[Labelled], rng: random.Random) -> Iterator[Lesson]:
    """One for each question, in random order. Each pass draws its claims and edits afresh."""
    groups, sources = by_question(rows), list(dict.fromkeys(row.source for row in rows))
    editor = Editor(rng, sources)
    for group in rng.sample(groups, len(groups)):
        source, asked = as_prose(group[0].source), last_words(group[0].question or "", ASKED_WORDS)
        examples = [each for each in examples_of(group) if len(each.claims) <= MOST_CLAIMS]
        if not (examples := _twins(examples, rng)):
            continue
        others = [as_prose(rng.choice(sources)) for _ in range(rng.choice((0, 0, 0, 2)))]
        made = [*_renumbered(examples, source, rng)] if rng.random() < 0.8 else []
        if rng.random() < 0.1:
            made += _copied(source, editor, rng)
        if asked and rng.random() < 0.1:
            made.append(Example((Said(rng.choice(SMALL_TALK)),), False))
        if asked and rng.random() < 0.25:
            asked, examples = _led(asked, examples, rng)
        texts = rng.sample([source, *others], 1 + len(others))
        yield Lesson(asked, tuple(texts), (*examples, *made))


def _twins(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    """A few faulty claims, each beside the faithful one most like it, so that only the fault
    tells them apart. Then two more faithful claims."""
    wrong, right = ([e for e in examples if e.is_wrong == kind] for kind in (True, False))
    found = rng.sample(wrong, min(len(wrong), TWINS))
    texts = [each.claims[0].text for each in right]
    for each in found[:] if right else ():
        found.append(right[process.extractOne(each.claims[0].text, texts, scorer=fuzz.ratio)[2]])
    return list(dict.fromkeys([*found, *rng.sample(right, min(len(right), 2))]))


def _renumbered(examples: Sequence[Example], found: str, rng: random.Random) -> Iterator[Example]:
    """A value of a supported claim is swapped for another of the source that is written alike."""
    given, swaps = [(each, found[each.start : each.end]) for each in values_of(found)], []
    for claim in (claim for each in examples if not each.is_wrong for claim in each.claims):
        own = list(values_of(claim.text))
        for old in own:
            written = claim.text[old.start : old.end]
            if any(old.equals(each) for each, _ in given) and _is_whole(claim.text, old):
                swaps += [
                    (claim, old, new)
                    for each, new in given
                    if each.kind == old.kind
                    and _is_alike(written, new)
                    and _is_whole(found, each)
                    and not any(v.equals(each) or v.rounds(each) for v in own)
                ]
    for claim, old, new in rng.sample(swaps, min(len(swaps), 1)):
        text = claim.text[: old.start] + new + claim.text[old.end :]
        yield Example((replace(claim, text=text, fault=(old.start, old.start + len(new))),), True)


def _is_whole(text: str, value: Value) -> bool:
    """Not a piece of a code, a version or a range, nor a mere word such as "one"."""
    if value.is_spelled and not value.kind:
        return False
    before, after = text[max(value.start - 2, 0) : value.start], text[value.end : value.end + 2]
    return not (re.search(r"(?:\w|\d[^\s])$", before) or re.match(r"\w|\S\d", after))


def _is_alike(one: str, other: str) -> bool:
    is_spelled = [not re.search(r"\d", each) for each in (one, other)]
    shapes = {re.sub(r"[\d.,]+|\b(?=[^\W\d])\w+", "0", each) for each in (one, other)}
    return is_spelled[0] == is_spelled[1] and len(shapes) == 1 and abs(len(one) - len(other)) < 4


def _copied(found: str, editor: Editor, rng: random.Random) -> Iterator[Example]:
    """Real answers often quote their source, with or without a slip."""
    whole = [claim.own for claim in claims_of(found) if 6 < len(claim.own.split()) < 28]
    if whole:
        text = rng.choice(whole)
        yield Example((Said(text),), False)
        edited = _renumbered([Example((Said(text),), False)], found, rng)
        if swapped := next(edited, None):
            yield swapped
        elif false := editor.falsified(text, found):
            yield Example((Said(false),), True)


def _led(asked: str, examples: list[Example], rng: random.Random) -> tuple[str, list[Example]]:
    """The user suggests a claim, and the answer agrees. That does not change its label."""
    fitting = [
        example
        for example in examples
        if len(example.claims) == 1
        and 4 < len(example.claims[0].text.split()) < 25
        and not re.search(r"\b(?:I|Yes|No)\b|[?:]", example.claims[0].text)
    ]
    if not fitting:
        return asked, examples
    (chosen,) = rng.choices(fitting, [3 if each.is_wrong else 1 for each in fitting])
    text = continuing(chosen.claims[0].text)
    theirs = re.sub(r"\b[Yy]our\b", "our", re.sub(r"\b[Yy]ou\b", "we", text)).rstrip(".!")
    agreed = rng.choice(_AGREEING).format(text)
    agreed = agreed[0].upper() + agreed[1:]
    shift, fault = len(agreed) - len(text), chosen.claims[0].fault
    said = Example((Said(agreed, fault and (fault[0] + shift, fault[1] + shift)),), chosen.is_wrong)
    rest = [each for each in examples if each is not chosen]
    return f"{asked} {rng.choice(_LEADING).format(theirs)}", [said, *rest]
