"""Whether more answers to one question say the same as the first."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice, pairwise
from statistics import fmean
from typing import Annotated

from pydantic import Field
from rapidfuzz import process
from rapidfuzz.distance import Indel

from hallucibot_guard.checks.assertion import asserting
from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.values import Value, values_of
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import StageError, UncheckableError
from hallucibot_guard.llm import derive
from hallucibot_guard.llm.rewording import instruction_for, parse_rewrite, rewriter_messages
from hallucibot_guard.meaning.guard import changed_meaning, load_word_tables
from hallucibot_guard.meaning.vocabulary import LIGHT, NEGATIONS
from hallucibot_guard.meaning.words import thesaurus
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.retrieval.ranker import term_weights, terms_of
from hallucibot_guard.risk.scorer import Scorer, is_foreign
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import as_prose

MAX_CHARACTERS = 6000
# Of the check's deadline. The rest is for comparing what has arrived.
REWORDING_SHARE, DRAWING_SHARE = 0.4, 0.9
MAX_CLAIMS, MAX_FACTS, OPENING_CLAIMS = 40, 12, 3
ASSERTS_FROM, ANSWERS_FROM = 0.5, 0.15
"""The second is enough for a sentence that brings a name or a value."""
WORD_WEIGHT, LIGHT_WEIGHT, LATER, RESPELLED, CONFLICT = 0.15, 0.03, 0.5, 0.8, 0.3

_WORD = re.compile(r"[^\W\d_]+")
_DESCRIBED = re.compile(r" (?!in |and |or |of |on |at )[a-z]")
_YES_OR_NO = re.compile(r"(?:[^\n,.!]{0,30}[,!] )?\W{0,4}(yes|no)\**(?:[,.!]|$)", re.I)
_NAME = re.compile(r"\b[^\W\d_a-z][^\W\d_]*+(?:[ -](?:of |de |van |von )?[A-Z][^\W\d_]*+){0,5}")


class Agreement(Check, name="agreement"):
    """The request is sent several more times, and what those answers assert is compared with the
    first."""

    default_threshold, complaint = 0.6, "differs from other answers to the same question"
    judges_sentences = False

    samples: Annotated[int, Field(ge=1, le=10, strict=True)] = 3
    """How many more answers to ask for."""
    paraphrases: bool = False
    """Whether the question is reworded for each of those answers."""

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        load_word_tables()

    async def measure(self, answer: Answer) -> Finding:
        request, sent, texts = answer.request, answer.sent.prompt, answer.completion.choices
        end, note, reworded = time.monotonic() + DRAWING_SHARE * self.timeout, None, []
        if any(map(is_foreign, (*texts, answer.question))):
            raise UncheckableError("it is not in English")
        if not await asyncio.to_thread(lambda: any(_read(t, answer.question) for t in texts)):
            return Finding(0.0)
        if sent.body.get("conversation"):
            raise UncheckableError("more answers would be added to the stored conversation")
        try:
            reworded = await self._reworded(answer) if self.paraphrases else []
        except StageError as error:
            note = f"no paraphrases: {error}"
        prompts = [derive.as_sample(each) for each in [*reworded, *[sent] * self.samples]]
        drawn = await request.llm.complete_all(prompts[: self.samples], end - time.monotonic())
        if not (samples := [each for each in drawn if each]):
            raise StageError("no sample has any text")
        found = await request.resources.word_checks.run(
            lambda: [check_agreement(text, samples, answer.question) for text in texts]
        )
        doubted = dict.fromkeys(doubt for each in found for doubt in each.doubted)
        return Finding(max(each.score for each in found), tuple(doubted), note, (), samples)

    async def _reworded(self, answer: Answer) -> list[Prompt]:
        """The request with each faithful rewording."""
        request, sent = answer.request, answer.sent.prompt
        is_same = sent.turns == request.prompt.turns
        question = request.question if is_same else find_question(sent.turns)
        if question.span is None or question.skipped or answer.sent.passages:
            return []
        messages = rewriter_messages(question.text, instruction_for("naive", None))
        seconds = REWORDING_SHARE * self.timeout
        replies = await request.llm.ask(messages, sent.model, self.samples, seconds)

        def faithful() -> list[str]:
            texts = dict.fromkeys(map(parse_rewrite, replies))
            return [text for text in texts if text and not changed_meaning(question.text, text)]

        texts = await asyncio.to_thread(faithful)
        edit = partial(derive.with_text, sent, question.span)
        return await asyncio.to_thread(lambda: list(map(edit, texts)))


Fact = Value | tuple[str, ...]
"""A value, or the terms of a name or of a word."""


@dataclass(frozen=True, slots=True)
class _Gist:
    sentence: str
    """The one that answers the question."""
    facts: dict[Fact, float]
    """What that sentence adds to the question, by weight."""
    denies: bool
    slots: dict[str, str]
    """For a term of the question, the new term that follows it: "born in Hamburg"."""
    terms: frozenset[str]
    values: tuple[Value, ...]
    """Both are of all that the reply asserts."""


def check_agreement(answer: str, samples: Sequence[str], question: str) -> Finding:
    """Half for how the samples agree with the answer, and half for how all the replies agree."""
    own, *others = (_read(text, question) for text in (answer, *samples))
    if own is None:
        return Finding(0.0)
    alike = [_likeness(one, other) for one, other in combinations([own, *others], 2)]
    score = round(1 - (fmean(alike[: len(others)]) + fmean(alike)) / 2, 4)
    return Finding(score, (Doubt(own.sentence, score),) if score >= 0.5 else ())


def _read(answer: str, question: str) -> _Gist | None:
    """Replies differ in their names and values, however alike their wording is."""
    question = question[-MAX_CHARACTERS:]
    asked = set(terms_of(question)), list(islice(values_of(question), MAX_CLAIMS))
    found = []
    for claim in islice(claims_of(as_prose(answer)[:MAX_CHARACTERS]), MAX_CLAIMS):
        specifics = _specifics(claim.own, *asked)
        is_bare = len(claim.own.split()) < 4 and claim.sentence == answer.strip()
        if asserting(claim.own) >= (ANSWERS_FROM if specifics or is_bare else ASSERTS_FROM):
            found.append((claim, specifics))
    if not found:
        return None
    adding = [each for each in found if each[1] or set(terms_of(each[0].own)) - asked[0]] or found
    claim, specifics = next((each for each in adding[:OPENING_CLAIMS] if each[1]), adding[0])
    # The first that a sentence gives is usually what was asked for.
    facts: dict[Fact, float] = {fact: LATER**number for number, fact in enumerate(specifics)}
    words = _WORD.findall(claim.own.casefold().replace("n't", " not"))
    light = set(terms_of(" ".join(LIGHT.intersection(words))))
    named = {term for fact in specifics if isinstance(fact, tuple) for term in fact}
    weights = {t: w for t, w in term_weights(claim.own).items() if not t[0].isdigit()}
    new = {t: w for t, w in weights.items() if t not in asked[0] and t not in named}
    # "Which is older, A or B?" is answered with the question's own words.
    rest = new if new or facts else weights or dict.fromkeys(words, 1.0)
    scale = max(sum(rest.values()), 10) / 3
    for term, weight in rest.items():
        facts[(term,)] = (LIGHT_WEIGHT if term in light else WORD_WEIGHT) * weight / scale
    text = " ".join(each.own for each, _ in found)
    terms, values = frozenset([*terms_of(text), *words]), tuple(islice(values_of(text), 100))
    following = pairwise(terms_of(claim.own))
    slots = {a: b for a, b in following if a in asked[0] and b not in asked[0] and b.isalpha()}
    denies = bool(NEGATIONS & {*words})
    if said := _YES_OR_NO.match(answer):
        facts[(said[1].lower(),)], terms = 3, terms | {said[1].lower()}
        denies = said[1].lower() == "no"
    return _Gist(claim.sentence, facts, denies, slots, terms, values)


def _specifics(text: str, asked: set[str], given: Sequence[Value]) -> list[Fact]:
    """The names and values that the question lacks, in order."""
    values = list(values_of(text))
    found: list[tuple[int, Fact]] = [
        (value.start, value)
        for value in values
        if not any(map(value.equals, given)) and text[value.start : value.end].lower() != "one"
    ]
    for name in _NAME.finditer(text):
        opens = not text[: name.start()].strip()[-1:].isalnum() and " " not in name[0]
        parts = thesaurus().parts_of_speech(thesaurus().lemmas(name[0].lower().split()[-1]))
        # "An Italian dish" names nothing.
        describes = "a" in parts and _DESCRIBED.match(text, name.end())
        is_common = describes or (opens and parts)
        is_value = any(value.start <= name.start() < value.end for value in values)
        terms = tuple(term for term in terms_of(name[0]) if term not in asked and len(term) > 1)
        if terms and not (is_common or is_value):
            found.append((name.start(), terms))
    ordered = sorted(found, key=lambda each: each[0])
    return list(dict.fromkeys(fact for _, fact in ordered))[:MAX_FACTS]


def _likeness(one: _Gist | None, other: _Gist | None) -> float:
    """A reply that declines agrees with another such, and neither way with an answer."""
    if one is None or other is None:
        return 1.0 if one is other else 0.5
    less, more = sorted((_held(one, other), _held(other, one)))
    ours, theirs = _lacking(one, other), _lacking(other, one)
    clash = one.denies != other.denies or any(a.is_like(b) for a in ours for b in theirs)
    filled = [(one.slots[term], other.slots[term]) for term in one.slots.keys() & other.slots]
    clash |= any(not (_has(other, (a,)) or _has(one, (b,))) for a, b in filled)
    # One reply may only say more than the other.
    return (0.3 * less + 0.7 * more) * (CONFLICT if clash else 1)


def _lacking(reply: _Gist, other: _Gist) -> list[Value]:
    return [fact for fact in reply.facts if isinstance(fact, Value) and not _has(other, fact)]


def _held(reply: _Gist, other: _Gist) -> float:
    held = sum(weight * _has(other, fact) for fact, weight in reply.facts.items())
    return held / (sum(reply.facts.values()) or 1)


def _has(reply: _Gist, fact: Fact) -> float:
    if isinstance(fact, Value):
        return any(fact.equals(v) or fact.rounds(v) or v.rounds(fact) for v in reply.values)

    def found(term: str) -> float:
        if term in reply.terms:
            return 1
        scorer = Indel.normalized_similarity
        near = process.extractOne(term, reply.terms, scorer=scorer, score_cutoff=RESPELLED)
        return RESPELLED if near else 0

    # The last word of a name tells most: "Stoker" is "Bram Stoker", and "Bram Smith" is not.
    return fmean([*map(found, fact), found(fact[-1])]) ** 2
