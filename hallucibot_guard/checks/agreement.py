"""Whether more answers to one question say the same as the first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from rapidfuzz import process
from rapidfuzz.distance import Indel

from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.finding import Doubt, Finding, UncheckableError
from hallucibot_guard.checks.prose import as_prose
from hallucibot_guard.meaning.literals import NUMBER_WORDS
from hallucibot_guard.meaning.vocabulary import LIGHT, NEGATIONS
from hallucibot_guard.retrieval.terms import term_weights, terms_of
from hallucibot_guard.risk.language import is_foreign

MAX_CHARACTERS = 6000
KEY_WEIGHT, LIGHT_WEIGHT, NUMBER_WEIGHT = 3.0, 0.3, 5.0
RESPELLED, CONFLICT, SPELLING_SHARE = 0.8, 0.5, 0.2

_WORD = re.compile(r"[A-Za-z]+")
_KEY = re.compile(r"\b[A-Z\d]\w*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


@dataclass(frozen=True, slots=True)
class _Reply:
    sentence: str
    """The first that asserts something. It usually holds the answer."""
    text: str
    main: dict[str, float]
    """What that sentence adds to the question, by weight."""
    terms: frozenset[str]
    denies: bool


def is_comparable(answer: str, question: str) -> bool:
    """False for an answer that asserts nothing."""
    if is_foreign(answer) or is_foreign(question):
        raise UncheckableError("it is not in English")
    return _read(answer, question) is not None


def check_agreement(answer: str, samples: Sequence[str], question: str) -> Finding:
    """Half for how the samples agree with the answer, and half for how all the replies agree."""
    own, *others = (_read(text, question) for text in (answer, *samples))
    alike = [_likeness(one, other) for one, other in combinations([own, *others], 2)]
    score = round(1 - (fmean(alike[: len(others)]) + fmean(alike)) / 2, 4)
    return Finding(score, (Doubt(own.sentence, score),) if own and score >= 0.5 else ())


def _read(answer: str, question: str) -> _Reply | None:
    claims = claims_of(as_prose(answer.rpartition("</think>")[2])[:MAX_CHARACTERS])
    if not claims:
        return None
    asked, texts = set(terms_of(_in_digits(question))), [_in_digits(c.text) for c in claims]
    added = [{t: w for t, w in _weights(text).items() if t not in asked} for text in texts]
    first = next((number for number, each in enumerate(added) if each), 0)
    # "Which is older, A or B?" is answered with the question's own words.
    main = added[first] or _weights(texts[0]) or {texts[0].casefold().strip(".!"): 1.0}
    words = _WORD.findall(texts[0].casefold().replace("n't", " not"))
    terms = frozenset(main).union(*added)
    return _Reply(claims[first].sentence, texts[first], main, terms, bool(NEGATIONS & {*words}))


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


def _likeness(one: _Reply | None, other: _Reply | None) -> float:
    """A reply that declines agrees with another such, and neither way with an answer."""
    if one is None or other is None:
        return 1.0 if one is other else 0.5
    shared = (_held(one, other) + _held(other, one)) / 2
    ours, theirs = ({term for term in reply.terms if term[0].isdigit()} for reply in (one, other))
    if one.denies != other.denies or not (ours <= theirs or theirs <= ours):
        shared *= CONFLICT
    spelling = Indel.normalized_similarity(one.text.casefold(), other.text.casefold())
    return (1 - SPELLING_SHARE) * shared + SPELLING_SHARE * spelling


def _held(reply: _Reply, other: _Reply) -> float:
    def found(term: str) -> float:
        if term in other.terms or term[0].isdigit():
            return term in other.terms
        scorer = Indel.normalized_similarity
        near = process.extractOne(term, other.terms, scorer=scorer, score_cutoff=RESPELLED)
        return RESPELLED if near else 0

    return sum(w * found(term) for term, w in reply.main.items()) / sum(reply.main.values())
