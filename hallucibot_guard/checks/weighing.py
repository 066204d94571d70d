"""Each claim of an answer, measured against one request's sources by the model and by the cues."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from hallucibot_guard.checks.claims import Claim, claims_of
from hallucibot_guard.checks.cues import Cues, Known, Span
from hallucibot_guard.checks.evidence import EVIDENCE_WORDS, Evidence
from hallucibot_guard.checks.premises import (
    SHORT_WORDS,
    Reading,
    as_asked,
    hypothesis,
    reading_of,
)
from hallucibot_guard.context.checker import Checker
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.inference.claim_model import Judgement, Pair
from hallucibot_guard.retrieval.ranker import terms_of
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import is_foreign
from hallucibot_guard.wire.sources import as_prose

MAX_CLAIMS, BATCH = 200, 12
ASSERTS_FROM, NLI_FROM, CHAT_FROM = 0.5, 0.35, 0.05
"""An NLI model calls small talk unsupported, whereas a chat checker can tell for itself."""
FOUND_FROM = 0.25
"""The share of a claim's words which shows that its evidence was found."""
SUSPECT_WITHIN = 1.0
"""Of the most suspect word's log-odds."""

_WORD = re.compile(r"[^\W\d_]+")
_PIECE = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Weighed:
    claim: Claim
    measures: dict[str, float]
    """The model's logit and the cues."""
    suspects: tuple[Span, ...]
    """Where the fault would be in the claim's text."""
    source: int | None
    """The one that bears on it most. None for small talk."""
    is_unreadable: bool
    """What it rests on may be in another language, which the model cannot read or search."""


class Scales:
    """It remembers the last answer, and works only on the claims that a later one adds.

    The documents and the operator's instructions are evidence. What the user said is only the
    context in which a claim is read, so it never outweighs them.
    """

    def __init__(
        self,
        checker: Checker,
        documents: Sequence[str],
        instructions: Sequence[str] = (),
        question: str = "",
        said: Sequence[str] = (),
        go_on: Callable[[], None] = lambda: None,
    ) -> None:
        if not documents:
            raise UncheckableError("the upstream read pages whose text we cannot see")
        texts = [*map(as_prose, documents), *instructions]
        self._is_english_only = not checker.manifest.is_multilingual
        self._foreign = {n for n, text in enumerate(texts[: len(documents)]) if is_foreign(text)}
        if self._is_english_only and len(self._foreign) == len(documents):
            raise UncheckableError("it is not in English")
        self._checker, self._question, self._asked = checker, question, as_asked(question, said)
        self._evidence = Evidence(texts, go_on)
        self._known = Known(self._evidence, self._asked, go_on)
        self.characters = sum(map(len, [*texts, *said, question]))
        self._done: list[tuple[Claim, Weighed | None]] = []

    def weigh(self, answer: str, go_on: Callable[[], None] = lambda: None) -> list[Weighed]:
        claims = list(islice(claims_of(as_prose(answer)), MAX_CLAIMS + 1))
        if len(claims) > MAX_CLAIMS:
            raise UncheckableError(f"the answer makes more than {MAX_CLAIMS} claims")
        pairs = enumerate(zip(claims, known := self._done, strict=False))
        done = known[: next((n for n, (claim, (old, _)) in pairs if claim != old), len(claims))]
        for first in range(len(done), len(claims), BATCH):
            numbers, read = range(first, min(first + BATCH, len(claims))), []
            for number in numbers:
                go_on()
                read.append(self._read(claims[number], claims[max(number - 2, 0) : number]))
            asking = [pair for _, _, pair in read if pair]
            judged = iter(self._checker.judge(asking) if asking else ())
            for reading, cues, pair in read:
                weighed = self._weighed(reading, cues, next(judged)) if pair else None
                done.append((reading.claim, weighed))
        self._done = done
        return [weighed for _, weighed in done if weighed]

    def _read(self, claim: Claim, earlier: Sequence[Claim]) -> tuple[Reading, Cues, Pair | None]:
        """Plain small talk is not put to the model."""
        if self._is_english_only and self._is_foreign(claim):
            raise UncheckableError("it is not in English")
        said = [each.own for each in earlier]
        reading = reading_of(claim, "".join(said[-1:]), self._evidence, self._asked)
        cues, is_plain = self._known.cues(reading, said), self._checker.manifest.is_plain_nli
        if cues.measures["asserts"] < (NLI_FROM if is_plain else CHAT_FROM) and not cues.strange:
            return reading, cues, None
        if not is_plain:
            pair, cues.measures["unlikely"] = self._known.pair(reading, cues, said)
            return reading, cues, pair
        text = hypothesis(claim.text, self._question)
        return reading, cues, Pair(self._evidence.select(text, [self._question, *said][-1]), text)

    def _is_foreign(self, claim: Claim) -> bool:
        """Words that it takes from the sources, such as a title, do not make it so. A table's
        cells are too short to tell by."""
        if claim.sentence.startswith("|"):
            return False
        words = _WORD.findall(claim.own)
        new = [word for word in words if not all(t in self._evidence for t in terms_of(word))]
        odd = [
            w
            for w, zipf in zip(new, english().zipfs([*map(str.lower, new)]), strict=True)
            if zipf < 3
        ]
        if len(words) <= SHORT_WORDS and odd and is_foreign(f"{self._question} {claim.own}"):
            return True
        if len(words) < 3 and max("".join(words), default="") < "\u0250":
            return False  # English answers say "Bon voyage!" too.
        return bool(odd) and 3 * len(new) > len(words) and is_foreign(claim.own)

    def _weighed(self, reading: Reading, cues: Cues, judgement: Judgement) -> Weighed:
        worst = max((logit for _, _, logit in judgement.words), default=0)
        measures = {"model": judgement.against, "token": worst, **cues.measures}
        marks = [(a, b) for a, b, logit in judgement.words if logit > worst - SUSPECT_WITHIN]
        sources = [self._evidence.units[place].source for place in reading.closest[:1]]
        return Weighed(
            reading.claim,
            measures,
            _whole_words(reading.claim.text, [*cues.strange, *marks]),
            sources[0] if sources and measures["asserts"] >= ASSERTS_FROM else None,
            self._is_unreadable(reading, measures["covered"] >= FOUND_FROM),
        )

    def _is_unreadable(self, reading: Reading, is_found: bool) -> bool:
        units = self._evidence.units
        if self._is_english_only:
            closest = (units[place].source for place in reading.closest[:1])
            return not self._foreign.isdisjoint(closest if is_found else self._foreign)
        # Evidence is chosen by its words, which a claim in another language does not share.
        is_cut = sum(unit.words for unit in units) > EVIDENCE_WORDS
        return is_cut and not is_found and is_foreign(reading.claim.own) != bool(self._foreign)


def _whole_words(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    """The words that they touch, with neighbours joined."""
    found: list[Span] = []
    for start, end in (piece.span() for piece in _PIECE.finditer(text)):
        if any(a < end and start < b for a, b in spans):
            found.append((found.pop()[0] if found and found[-1][1] == start - 1 else start, end))
    return tuple(found)
