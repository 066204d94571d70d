"""Who does what to whom, and how the words that two texts share have changed places."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

from rapidfuzz.distance import Indel

from hallucibot_guard.meaning.literals import value_of
from hallucibot_guard.meaning.vocabulary import ARTICLES, ASKING, AUXILIARIES
from hallucibot_guard.meaning.words import Word, thesaurus

_BE = frozenset({"is", "are", "was", "were", "be", "been", "being"})
_DO = frozenset({"do", "does", "did"})
REACH = 8
_JOINING = frozenset({"and", "or"})
Slot = tuple[str, ...]


def reverses_roles(old: Sequence[Word], new: Sequence[Word]) -> bool:
    """A name that did something now has it done to it, or the reverse."""
    before, after = _parties(old), _parties(new)
    return any(before[pair].isdisjoint(after[pair]) for pair in before.keys() & after.keys())


def is_party(word: Word) -> bool:
    """A name or a number. A word that no dictionary has is a name typed in lower case."""
    return word.is_content and (word.is_name or not thesaurus().parts_of_speech(word.lemmas))


def _parties(words: Sequence[Word]) -> dict[tuple[str, str], set[bool]]:
    """For a verb and a name beside it: whether the name acts. Likewise for "from" and "to"."""
    words = [word for word in words if word.text not in ARTICLES]
    found: dict[tuple[str, str], set[bool]] = defaultdict(set)
    for place, verb in enumerate(words):
        before = words[max(place - REACH, 0) : place][::-1]
        if _is_verb(verb, before):
            for name, acts in _roles(before, words[place + 1 : place + REACH]):
                found[verb.key, name.text].add(acts)
    for place, word in enumerate(words):
        if word.text in ("from", "to"):
            for name in _names(words[place + 1 : place + REACH]):
                found["from", name.text].add(word.text == "from")
    return found


def _is_verb(word: Word, before: Sequence[Word]) -> bool:
    if word.is_name or not word.is_content or word.text.endswith("ing"):
        return False
    is_inflected = "v" in thesaurus().parts_of_speech(word.lemmas - {word.text})
    as_written = thesaurus().parts_of_speech(frozenset({word.text}))
    follows_subject = any(w.text in _DO for w in before) or any(w.text == "who" for w in before[:1])
    return is_inflected or ("v" in as_written and follows_subject)


def _roles(before: Sequence[Word], after: Sequence[Word]) -> Iterator[tuple[Word, bool]]:
    """`before` runs backwards from the verb."""
    has_agent = bool(after) and after[0].text == "by"
    follows_be = bool(before) and before[0].text in _BE
    yield from ((name, has_agent) for name in _names(after[has_agent:]))
    is_passive = has_agent or follows_be
    # "Was Oswald killed?" has the order of an active clause.
    if is_passive or not any(word.text in _BE for word in before):
        yield from ((name, not is_passive) for name in _names(before[follows_be:]))


def _names(words: Sequence[Word]) -> Iterator[Word]:
    return takewhile(lambda word: is_party(word) and not word.is_number, words)


@dataclass(frozen=True, slots=True)
class Order:
    exchanges: tuple[int, int]
    """Pairs that took each other's slot, going by the words before them, and after them."""
    of_names: int
    in_lists: int
    loose_exchanges: int
    """The same, with the function words left out."""
    replacements: int
    """Slots that another shared word took over."""
    broken_pairs: int
    """Neighbouring content words that were parted."""
    reversed_run: int
    """The most words that now stand in reverse order. Moving one phrase makes it 2."""
    same_frame: float
    """How alike the texts are when every content word is a blank."""

    @property
    def is_swap(self) -> bool:
        return self.of_names > 0 and self.same_frame > 0.85


def orders(old: Sequence[Word], new: Sequence[Word]) -> tuple[Order, Order]:
    """Word by word, and with each name of several words taken as one."""
    new = _with_synonyms_undone(new, old)
    return _order(_units(old, ()), _units(new, ())), _order(_units(old, new), _units(new, old))


def _order(old: list[Word], new: list[Word]) -> Order:
    shared = {word.key for word in old} & {word.key for word in new}
    exchanges, of_names, in_lists, replacements = [0, 0], 0, 0, 0
    for side, step in enumerate((1, -1)):
        words = old[::step]
        replaced = _replaced(words, new[::step], shared)
        replacements += len(replaced)
        for first, last in _mutual(replaced):
            if _may_commute(words, first, last):
                in_lists += 1
            else:
                exchanges[side] += 1
                of_names += is_party(words[first]) and is_party(words[last])
    before, after = ([w for w in ws if w.is_content and w.key in shared] for ws in (old, new))
    frames = (["" if w.is_content else w.text for w in words] for words in (old, new))
    return Order(
        (exchanges[0], exchanges[1]),
        of_names,
        in_lists,
        sum(len(_mutual(_replaced(before[::step], after[::step], shared))) for step in (1, -1)),
        replacements,
        len(_pairs(before) - _pairs(after)),
        _longest_reversal(before, after),
        Indel.normalized_similarity(*frames),
    )


def _with_synonyms_undone(words: Sequence[Word], others: Sequence[Word]) -> list[Word]:
    ours, theirs = ({word.key for word in side} for side in (words, others))
    dropped = {
        synonym: word
        for word in others
        if word.is_content and word.key not in ours
        for synonym in thesaurus().same(word.lemmas) | word.lemmas
    }
    return [
        next((dropped[lemma] for lemma in sorted(word.lemmas) if lemma in dropped), word)
        if word.is_content and word.key not in theirs
        else word
        for word in words
    ]


def _units(words: Sequence[Word], others: Sequence[Word]) -> list[Word]:
    """Without articles, and with a name of several words as one, if both texts have it whole."""
    whole = f" {' '.join(word.text for word in others)} "
    units = []
    for is_name, group in groupby(words, lambda word: word.is_name):
        run = [word for word in group if word.text not in ARTICLES]
        name = " ".join(word.text for word in run)
        is_one = is_name and len(run) > 1 and not any(word.opens_clause for word in run[1:])
        for word in [replace(run[0], text=name)] if is_one and f" {name} " in whole else run:
            key = value_of(word) or (word.text if " " in word.text else word.key)
            units.append(replace(word, lemmas=frozenset({key})))
    return units


def _replaced(old: list[Word], new: list[Word], shared: set[str]) -> dict[tuple[str, str], int]:
    """Which word left a slot, which came into it, and where."""
    before, after = _slots(old, shared), _slots(new, shared)
    return {
        (left, came): before[slot][left]
        for slot in before
        for left in before[slot].keys() - after[slot].keys()
        for came in after[slot].keys() - before[slot].keys()
    }


def _mutual(replaced: dict[tuple[str, str], int]) -> list[tuple[int, int]]:
    """An exchange gives a pair and its reverse. Moving a phrase never does."""
    places = [(first, replaced.get(pair[::-1], -1)) for pair, first in replaced.items()]
    return [(first, last) for first, last in places if first < last]


def _slots(words: Sequence[Word], shared: set[str]) -> dict[Slot, dict[str, int]]:
    """A word's slot is what precedes it: the last word, and all back to the last content word."""
    slots: dict[Slot, dict[str, int]] = defaultdict(dict)
    lead = [""]
    for place, word in enumerate(words):
        if word.is_content and word.key in shared:
            for slot in ((lead[-1],), tuple(lead)):
                slots[slot][word.key] = place
            lead = [word.key]
        elif word.key in shared and word.text not in AUXILIARIES | ASKING:
            lead.append(word.key)
    return slots


def _may_commute(words: Sequence[Word], first: int, last: int) -> bool:
    """The members of a list can stand in any order."""
    between = [word for word in words[first + 1 : last] if word.text not in _JOINING]
    is_list = any(w.text in _JOINING or w.opens_clause for w in words[first : last + 1])
    has_joint = len(between) < last - first - 1
    is_short = has_joint and len(between) <= 2 and all(word.is_content for word in between)
    return is_list and (is_short or all(word.is_capital for word in between))


def _pairs(words: Sequence[Word]) -> set[frozenset[str]]:
    return set(map(frozenset, pairwise(word.key for word in words)))


def _longest_reversal(old: Sequence[Word], new: Sequence[Word]) -> int:
    counts = Counter(word.key for word in (*old, *new))
    before, after = ([w.key for w in words if counts[w.key] == 2] for words in (old, new))
    return Indel.similarity(before, after[::-1]) // 2
