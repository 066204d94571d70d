"""Small edits of a supported claim: those that make it false, and those that keep it true."""

import random
import re
from collections.abc import Callable, Sequence

from hallucibot_guard.meaning.vocabulary import CONTRASTS, FUNCTION, MONTHS
from hallucibot_guard.meaning.words import thesaurus

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+){0,2}|^[A-Z][a-z]+ [A-Z][a-z]+")
_NUMBER = re.compile(r"(?<![\w.,])\d+")
_WORD = re.compile(r"(?<![\w'-])[a-z]{3,}(?![\w'-])")
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|has|have|had|can|will|should|would|does|did)\b")
_NEGATION = re.compile(r" (?:not|never|no longer)\b|(?<=[sde])n't\b")
_ASIDE = re.compile(r" \([^()]*\)|, (?:which|who|including|such as|an?|where|although) [^,.]+,?")
_TAIL = re.compile(
    r",? (?:because|after|while|with|due to|in order to|including|which|by) [^.,]{12,}"
)
_SETS = (
    *CONTRASTS,
    tuple(month.title() for month in MONTHS),
    ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve"),
    ("first", "second", "third", "fourth", "fifth", "last"),
    *(("before", "after"), ("more", "less"), ("most", "few"), ("all", "some"), ("won", "lost")),
    *(("always", "rarely"), ("with", "without"), ("increased", "decreased"), ("rose", "fell")),
    *(("higher", "lower"), ("largest", "smallest"), ("above", "below"), ("approved", "rejected")),
    *(("bought", "sold"), ("began", "ended"), ("opened", "closed"), ("supported", "opposed")),
)
_LEAD_INS = (
    *("The article reports that", "It is noted that", "It is worth noting that", "Also,"),
    *("The report says", "Notably,", "In addition,", "For example,", "This means that"),
    *("Keep in mind that", "It is important to note that", "Finally,", "The answer is that"),
)


class Editor:
    def __init__(self, rng: random.Random, others: Sequence[str]) -> None:
        """`others` are texts on other subjects, which lend words and clauses."""
        self._rng, self._others = rng, others

    def falsified(self, claim: str, source: str) -> str | None:
        edits: list[Callable[[str, str], str | None]] = [
            *(self._number, self._name, self._name, self._swap, self._negation, self._opposite),
            *(self._opposite, self._contrast, self._word, self._clause, self._clause, self._splice),
        ]
        for edit in self._rng.sample(edits, len(edits)):
            if (edited := edit(claim, source)) and edited != claim and edited not in source:
                return edited
        return None

    def loosened(self, claim: str) -> str:
        rng = self._rng
        if rng.random() < 0.6:
            claim = _ASIDE.sub("", claim, count=rng.randint(1, 2))
        if rng.random() < 0.3 and (tail := _TAIL.search(claim, 40)) and tail.end() > len(claim) - 3:
            claim = f"{claim[: tail.start()]}."
        for _ in range(rng.choice((0, 1, 2, 3))):
            claim = self._replace_word(claim, _synonyms) or claim
        if rng.random() < 0.2:
            claim = f"{rng.choice(_LEAD_INS)} {continuing(claim)}"
        return claim

    def _replace(self, claim: str, found: re.Pattern[str], new: Sequence[str]) -> str | None:
        places, new = list(found.finditer(claim)), [text for text in new if text not in claim]
        if not (places and new):
            return None
        place = self._rng.choice(places)
        return claim[: place.start()] + self._rng.choice(new) + claim[place.end() :]

    def _replace_word(self, claim: str, options: Callable[[str], Sequence[str]]) -> str | None:
        words = sorted(set(_WORD.findall(claim)))
        for word in self._rng.sample(words, len(words)):
            if new := options(word):
                return self._replace(claim, re.compile(rf"\b{word}\b"), new)
        return None

    def _number(self, claim: str, source: str) -> str | None:
        if not (numbers := _NUMBER.findall(claim)):
            return None
        old = self._rng.choice(numbers)
        step = self._rng.choice((-3, -1, 1, 2, 5, 10, int(old[:9]) if len(old) != 4 else 20))
        alike = [number for number in _NUMBER.findall(source) if len(number) == len(old)]
        new = [str(abs(int(old[:9]) + step)), *alike[:2]]
        return self._replace(claim, re.compile(rf"(?<![\w.,]){old}"), new)

    def _name(self, claim: str, source: str) -> str | None:
        text = source if self._rng.random() < 0.6 else self._rng.choice(self._others)
        names = [name for name in _NAME.findall(text) if name.split()[-1] not in claim]
        return self._replace(claim, _NAME, names)

    def _swap(self, claim: str, source: str) -> str | None:
        found = list(self._rng.choice((_NAME, _NAME, _NUMBER)).finditer(claim))
        if len(found) < 2:
            return None
        one, two = sorted(self._rng.sample(found, 2), key=re.Match.start)
        between = claim[one.end() : two.start()]
        if not re.search(r"\b(?!and)[a-z]{3,}", between):
            return None
        return claim[: one.start()] + two[0] + between + one[0] + claim[two.end() :]

    def _negation(self, claim: str, source: str) -> str | None:
        if _NEGATION.search(claim):
            return _NEGATION.sub("", claim, count=1)
        return _AUXILIARY.sub(r"\g<0> not", claim, count=1)

    def _opposite(self, claim: str, source: str) -> str | None:
        return self._replace_word(claim, lambda w: sorted(thesaurus().opposite(frozenset({w}))))

    def _contrast(self, claim: str, source: str) -> str | None:
        words = set(re.findall(r"\w+", claim))
        if not (held := [(word, group) for group in _SETS for word in group if word in words]):
            return None
        word, group = self._rng.choice(held)
        return self._replace(claim, re.compile(rf"\b{word}\b"), group)

    def _word(self, claim: str, source: str) -> str | None:
        stock = _WORD.findall(self._rng.choice((source, self._rng.choice(self._others))))

        def alike(word: str) -> list[str]:
            same_form = [w for w in stock if _form(w) == _form(word) and w not in FUNCTION]
            return [] if word in FUNCTION else [w for w in same_form if w not in _synonyms(word)]

        return self._replace_word(claim, alike)

    def _clause(self, claim: str, source: str) -> str | None:
        tails = _TAIL.findall(self._rng.choice(self._others))
        return f"{claim.rstrip('.')}{self._rng.choice(tails)}." if tails else None

    def _splice(self, claim: str, source: str) -> str | None:
        """A clause of the source, attached to the wrong thing."""
        return self._replace(claim, _TAIL, _TAIL.findall(source))


def continuing(sentence: str) -> str:
    first = sentence.partition(" ")[0].lower()
    return sentence[0].lower() + sentence[1:] if first in FUNCTION else sentence


def _form(word: str) -> tuple[str, str]:
    parts = thesaurus().parts_of_speech(thesaurus().lemmas(word))
    return parts[:1], next((end for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "")


def _synonyms(word: str) -> list[str]:
    same = [] if word in FUNCTION else sorted(thesaurus().same(frozenset({word})))
    parts = thesaurus().parts_of_speech(frozenset({word}))
    return [
        other
        for other in same
        if other[:4] != word[:4] and thesaurus().parts_of_speech(frozenset({other})) == parts
    ]
