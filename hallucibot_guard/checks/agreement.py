"""Whether more answers to one question say the same as the first."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Annotated

from pydantic import Field
from rapidfuzz import process
from rapidfuzz.distance import Indel

from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import StageError, UncheckableError
from hallucibot_guard.llm import derive
from hallucibot_guard.llm.rewording import instruction_for, parse_rewrite, rewriter_messages
from hallucibot_guard.meaning.guard import changed_meaning, load_word_tables
from hallucibot_guard.meaning.literals import NUMBER_WORDS
from hallucibot_guard.meaning.vocabulary import LIGHT, NEGATIONS
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.retrieval.ranker import term_weights, terms_of
from hallucibot_guard.risk.scorer import Scorer, is_foreign
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import as_prose

MAX_CHARACTERS = 6000
# Of the check's deadline. The rest is for comparing what has arrived.
REWORDING_SHARE, DRAWING_SHARE = 0.4, 0.9
KEY_WEIGHT, LIGHT_WEIGHT, NUMBER_WEIGHT = 3.0, 0.3, 5.0
RESPELLED, CONFLICT, SPELLING_SHARE = 0.8, 0.5, 0.2

_WORD = re.compile(r"[A-Za-z]+")
_KEY = re.compile(r"\b[A-Z\d]\w*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


class Agreement(Check, name="agreement"):
    """Draws more answers to the same request, and compares them with the first."""

    default_threshold, complaint = 0.6, "differs from other answers to the same question"

    samples: Annotated[int, Field(ge=1, le=10, strict=True)] = 3
    """How many more answers to draw."""
    paraphrases: bool = False
    """Draw them to rewordings of the question."""

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        load_word_tables()

    async def measure(self, answer: Answer) -> Finding:
        request, sent, text = answer.request, answer.sent.prompt, answer.completion.choices[0]
        end, note, reworded = time.monotonic() + DRAWING_SHARE * self.timeout, None, []
        if is_foreign(text) or is_foreign(answer.question):
            raise UncheckableError("it is not in English")
        if not await asyncio.to_thread(_read, text, answer.question):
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
        comparing = partial(check_agreement, text, samples, answer.question)
        return replace(await request.resources.word_checks.run(comparing), note=note)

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
        return [derive.with_text(sent, question.span, text) for text in texts]


@dataclass(frozen=True, slots=True)
class _Gist:
    sentence: str
    """The first that asserts something. It usually holds the answer."""
    text: str
    main: dict[str, float]
    """What that sentence adds to the question, by weight."""
    terms: frozenset[str]
    denies: bool


def check_agreement(answer: str, samples: Sequence[str], question: str) -> Finding:
    """Half for how the samples agree with the answer, and half for how all the replies agree."""
    own, *others = (_read(text, question) for text in (answer, *samples))
    alike = [_likeness(one, other) for one, other in combinations([own, *others], 2)]
    score = round(1 - (fmean(alike[: len(others)]) + fmean(alike)) / 2, 4)
    return Finding(score, (Doubt(own.sentence, score),) if own and score >= 0.5 else ())


def _read(answer: str, question: str) -> _Gist | None:
    claims = claims_of(as_prose(answer)[:MAX_CHARACTERS])
    if not claims:
        return None
    asked, texts = set(terms_of(_in_digits(question))), [_in_digits(c.text) for c in claims]
    added = [{t: w for t, w in _weights(text).items() if t not in asked} for text in texts]
    first = next((number for number, each in enumerate(added) if each), 0)
    # "Which is older, A or B?" is answered with the question's own words.
    main = added[first] or _weights(texts[0]) or {texts[0].casefold().strip(".!"): 1.0}
    words = _WORD.findall(texts[0].casefold().replace("n't", " not"))
    terms = frozenset(main).union(*added)
    return _Gist(claims[first].sentence, texts[first], main, terms, bool(NEGATIONS & {*words}))


def _weights(text: str) -> dict[str, float]:
    """Names and numbers are what answers differ in."""
    keys = set(terms_of(" ".join(_KEY.findall(text))))
    light = set(terms_of(" ".join(LIGHT.intersection(_WORD.findall(text)))))
    return {
        term: (NUMBER_WEIGHT if term[0].isdigit() else weight)
        * (KEY_WEIGHT if term in keys else LIGHT_WEIGHT if term in light else 1)
        for term, weight in term_weights(text).items()
    }


def _in_digits(text: str) -> str:
    return _WORD.sub(lambda w: NUMBER_WORDS.get(w[0].lower(), w[0]), _THOUSANDS.sub("", text))


def _likeness(one: _Gist | None, other: _Gist | None) -> float:
    """A reply that declines agrees with another such, and neither way with an answer."""
    if one is None or other is None:
        return 1.0 if one is other else 0.5
    shared = (_held(one, other) + _held(other, one)) / 2
    ours, theirs = ({term for term in reply.terms if term[0].isdigit()} for reply in (one, other))
    if one.denies != other.denies or not (ours <= theirs or theirs <= ours):
        shared *= CONFLICT
    spelling = Indel.normalized_similarity(one.text.casefold(), other.text.casefold())
    return (1 - SPELLING_SHARE) * shared + SPELLING_SHARE * spelling


def _held(reply: _Gist, other: _Gist) -> float:
    def found(term: str) -> float:
        if term in other.terms or term[0].isdigit():
            return term in other.terms
        scorer = Indel.normalized_similarity
        near = process.extractOne(term, other.terms, scorer=scorer, score_cutoff=RESPELLED)
        return RESPELLED if near else 0

    return sum(w * found(term) for term, w in reply.main.items()) / sum(reply.main.values())
