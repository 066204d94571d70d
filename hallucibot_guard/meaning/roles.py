"""Who does what to whom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hallucibot_guard.meaning.thesaurus import thesaurus
from hallucibot_guard.meaning.vocabulary import ARTICLES
from hallucibot_guard.meaning.words import Word

_BE = frozenset({"is", "are", "was", "were", "be", "been", "being"})
_DO = frozenset({"do", "does", "did"})
REACH = 8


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
