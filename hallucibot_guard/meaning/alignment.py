"""Which words of one text the other one still has, in some form."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from rapidfuzz.distance import OSA

from hallucibot_guard.meaning.literals import value_of
from hallucibot_guard.meaning.thesaurus import thesaurus
from hallucibot_guard.meaning.vocabulary import DECISIVE
from hallucibot_guard.meaning.words import Word

MAX_SPAN = 5
_COUNTRIES = (
    {"us", "usa", "america", "american", "united", "states"},
    {"uk", "britain", "british", "united", "kingdom"},
)


class Match(IntEnum):
    NONE = 0
    NEAR = 1
    SYNONYM = 2
    SAME = 3


def matches(words: Sequence[Word], others: Sequence[Word]) -> list[Match]:
    """For each word, its best match among the others."""
    lemmas = frozenset(lemma for word in others for lemma in word.lemmas)
    spelled = {spelling for _, spelling in _spellings(others)}
    texts = {word.text for word in others if word.is_content}
    joined = {at for places, spelling in _spellings(words) if spelling in texts for at in places}
    same = [
        not word.lemmas.isdisjoint(lemmas) or word.text in spelled or place in joined
        for place, word in enumerate(words)
    ]
    content = frozenset(lemma for word in others if word.is_content for lemma in word.lemmas)
    # A loose match must be to a word that is not there for its own sake.
    ours = frozenset(lemma for word in words for lemma in word.lemmas)
    spare = [word for word in others if word.is_content and word.lemmas.isdisjoint(ours)]
    return [
        Match.SAME if is_same or value_of(word) else _loose_match(word, spare, content)
        for word, is_same in zip(words, same, strict=True)
    ]


def _loose_match(word: Word, spare: Sequence[Word], content: frozenset[str]) -> Match:
    book = thesaurus()
    if any(_is_respelling(word, other) for other in spare):
        return Match.SAME
    if any(word.text in names and names & content - {"united", "states"} for names in _COUNTRIES):
        return Match.SYNONYM
    lemmas = frozenset(lemma for other in spare for lemma in other.lemmas)
    same, theirs = book.same(word.lemmas), book.same(lemmas)
    if same & lemmas or any(word.lemmas & {*group} and lemmas & {*group} for group in DECISIVE):
        return Match.SYNONYM
    if book.near(word.lemmas) & lemmas or same & theirs or same & content:
        return Match.NEAR
    return Match.NONE


def _is_respelling(word: Word, other: Word) -> bool:
    """A rare word's plural, a place's adjective, or a mended typo. Two names stay apart."""
    one, two = sorted((word.text, other.text), key=len)
    if two in (f"{one}s", f"{one}es"):
        return True
    if len(one) > 6 and one[:-2] == two[: len(one) - 2] and two.endswith(("ian", "ese")):
        return True
    is_word = [bool(thesaurus().parts_of_speech(w.lemmas)) for w in (word, other)]
    return len(one) > 4 and is_word[0] != is_word[1] and OSA.distance(one, two) <= len(one) // 5


def _spellings(words: Sequence[Word]) -> Iterator[tuple[range, str]]:
    """Neighbours written as one word, and runs of words as their initials."""
    for start in range(len(words)):
        for end in range(start + 2, min(start + MAX_SPAN, len(words)) + 1):
            run = words[start:end]
            if len(run) <= 3:
                yield range(start, end), "".join(word.text for word in run)
            named = [word for word in run if word.is_content]
            is_title = len(named) > 1 and all(word.is_capital for word in named)
            if is_title or len(named) == len(run) > 2:
                yield range(start, end), "".join(word.text[0] for word in named)
