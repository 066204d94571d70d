"""Two wordings side by side: what was dropped, what was added, and what moved."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import OSA, Indel

from hallucibot_guard.meaning.literals import asked_for, value_of
from hallucibot_guard.meaning.order import Order, orders
from hallucibot_guard.meaning.vocabulary import CONTRASTS, DECISIVE, PREPOSITIONS
from hallucibot_guard.meaning.words import Word, thesaurus, words_of
from hallucibot_guard.risk.cues import english

MAX_SPAN = 5
_COUNTRIES = (
    {"us", "usa", "america", "american", "united", "states"},
    {"uk", "britain", "british", "united", "kingdom"},
)
Usual = Mapping[str, float]
"""For a word, how much more often it changes in a faithful rewording than in another."""


class Match(IntEnum):
    NONE = 0
    NEAR = 1
    SYNONYM = 2
    SAME = 3


Changed = tuple[tuple[Word, Match], ...]


@dataclass(frozen=True, slots=True)
class _Spare:
    words: list[Word]
    lemmas: frozenset[str]
    synonyms: frozenset[str]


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
    loose = frozenset(lemma for word in spare for lemma in word.lemmas)
    unclaimed = _Spare(spare, loose, thesaurus().same(loose))
    return [
        Match.SAME if is_same or value_of(word) else _loose_match(word, unclaimed, content)
        for word, is_same in zip(words, same, strict=True)
    ]


def _loose_match(word: Word, spare: _Spare, content: frozenset[str]) -> Match:
    book = thesaurus()
    if any(_is_respelling(word, other) for other in spare.words):
        return Match.SAME
    if any(word.text in names and names & content - {"united", "states"} for names in _COUNTRIES):
        return Match.SYNONYM
    same, lemmas = book.same(word.lemmas), spare.lemmas
    if same & lemmas or any(word.lemmas & {*group} and lemmas & {*group} for group in DECISIVE):
        return Match.SYNONYM
    if book.near(word.lemmas) & lemmas or same & spare.synonyms or same & content:
        return Match.NEAR
    return Match.NONE


def _is_respelling(word: Word, other: Word) -> bool:
    """A rare word's plural, a place's adjective, or a mended typo. Two names stay apart."""
    one, two = sorted((word.text, other.text), key=len)
    if two in (f"{one}s", f"{one}es"):
        return True
    if len(one) > 6 and one[:-2] == two[: len(one) - 2] and two.endswith(("ian", "ese")):
        return True
    if len(one) <= 4 or OSA.distance(one, two) > len(one) // 5:
        return False
    is_word = [bool(thesaurus().parts_of_speech(w.lemmas)) for w in (word, other)]
    return is_word[0] != is_word[1]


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


@dataclass(frozen=True, slots=True)
class Comparison:
    old: list[Word]
    new: list[Word]
    dropped: Changed
    added: Changed
    """The content words that the other text lacks, with the closest match that it has."""
    orders: tuple[Order, Order]

    @property
    def contrasts(self) -> bool:
        dropped, added = (
            frozenset(lemma for word, _ in side if not word.is_name for lemma in word.lemmas)
            for side in (self.dropped, self.added)
        )
        if thesaurus().opposite(dropped) & added:
            return True
        return any(dropped & {*group} and added & {*group} for group in CONTRASTS)

    def features(self, usual: Usual) -> dict[str, float]:
        """Names that begin with a plus can only count against a rewording."""
        moved, by_name = self.orders
        frames = ([w.text for w in words if not w.is_content] for words in (self.old, self.new))
        links = [{w.text for w in words} & PREPOSITIONS for words in (self.old, self.new)]
        kinds = asked_for(self.old), asked_for(self.new)
        return {
            **{f"+dropped {k}": v for k, v in _side(self.dropped, usual).items()},
            **{f"+added {k}": v for k, v in _side(self.added, usual).items()},
            "light dropped": sum(word.is_light for word, _ in self.dropped),
            "light added": sum(word.is_light for word, _ in self.added),
            "synonyms": sum(match == Match.SYNONYM for _, match in self.dropped),
            "+replaced in place": self._replaced_in_place(),
            "+exchanges": sum(moved.exchanges) + sum(by_name.exchanges),
            "+exchanges both ways": max(min(moved.exchanges), min(by_name.exchanges)),
            "+exchanges of names": max(moved.of_names, by_name.of_names),
            "exchanges in lists": moved.in_lists,
            "+loose exchanges": moved.loose_exchanges + by_name.loose_exchanges,
            "+reversed run": by_name.reversed_run,
            "+person lost": ("person" in kinds[0]) != ("person" in kinds[1]),
            "+replacements": moved.replacements,
            "+broken pairs": moved.broken_pairs,
            "same frame": by_name.same_frame,
            "+broken share": moved.broken_pairs / (1 + sum(w.is_content for w in self.old)),
            "+exchanges in one frame": by_name.same_frame
            * any(moved.exchanges + by_name.exchanges),
            "same function words": Indel.normalized_similarity(*frames),
            "prepositions added": len(links[1] - links[0]),
            "words": sum(word.is_content for word in self.old),
        }

    def _replaced_in_place(self) -> int:
        """Unrelated words, one where the other stood."""
        sides = []
        for words, changed in ((self.old, self.dropped), (self.new, self.added)):
            lost = {word.text for word, match in changed if match < Match.SYNONYM}
            texts = ["", *(word.text for word in words), ""]
            places = [at for at, text in enumerate(texts) if text in lost]
            sides.append({(step, texts[at + step]) for at in places for step in (-1, 1)})
        return len(sides[0] & sides[1])


def compare(original: str, candidate: str, earlier: Sequence[str] = ()) -> Comparison:
    """A word from `earlier`, the conversation so far, does not count as added."""
    old, new = words_of(original), words_of(candidate)
    if earlier:
        said = {word.key for text in earlier for word in words_of(text) if word.is_content}
        borrowed = said - {word.key for word in old}
        new = [word for word in new if word.key not in borrowed]
    added = _changed(new, old)
    if asked_for(old) in ({"person"}, {"place"}):
        # "Which painter" for "who" names the kind of answer, and adds nothing to the subject.
        kinds = [word for asking, word in pairwise(new) if asking.text in ("which", "what")]
        added = tuple(pair for pair in added if pair[0].is_name or pair[0] not in kinds)
    return Comparison(old, new, _changed(old, new), added, orders(old, new))


def _changed(words: list[Word], others: list[Word]) -> Changed:
    found = zip(words, matches(words, others), strict=True)
    return tuple((word, match) for word, match in found if word.is_content and match < Match.SAME)


def _side(changed: Changed, usual: Usual) -> dict[str, float]:
    lost = [word for word, match in changed if match == Match.NONE and not word.is_light]
    loose = [word for word, match in changed if match == Match.NEAR and not word.is_light]
    rarity = [7 - zipf for zipf in english().zipfs([word.text for word in lost])]
    parts = [thesaurus().parts_of_speech(word.lemmas) for word in lost]
    surprise = [-usual.get(word.key, 0) for word, match in changed if match < Match.SYNONYM]
    return {
        "words": len(lost),
        "words, or near": len(lost) + len(loose),
        "rarity": sum(rarity),
        "rarest": max(rarity, default=0),
        "unknown": sum(not part for part in parts),
        "not verbs": sum("v" not in part for part in parts),
        "adjectives": sum("a" in part for part in parts),
        "closed class": sum(not word.lemmas.isdisjoint(_closed()) for word in lost + loose),
        "surprise": sum(max(0, each + 1) for each in surprise),
        "most surprising": max(surprise, default=-5),
    }


@cache
def _closed() -> frozenset[str]:
    return frozenset(word for group in (*CONTRASTS, *DECISIVE) for word in group)
