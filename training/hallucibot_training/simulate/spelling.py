"""Whether a word is another spelling of the gold answer's, or the name of another thing."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from hallucibot_guard.meaning.vocabulary import CONTRASTS
from hallucibot_guard.meaning.words import thesaurus
from hallucibot_guard.risk.cues import english

MIN_LETTERS, MIN_ROOT = 6, 8
# On the Zipf scale. Common slips are in the lexicon too, but far under the word that was meant.
MAX_UNKNOWN, MAX_SLIP, MIN_GAP = 1.5, 3.0, 1.3
_BRITISH = re.compile(r"[ao](?=e)|(?<=o)u(?=r)")
_LATIN_ENDING = re.compile(r"(?:on|um|us|ae?|i|es)$")
_CHEMICAL_ENDING = re.compile(r"(?:[aey]ne|[ai]te|ide|[ao]se)$")
_SOUNDS = str.maketrans("ckqvz", "kkkfs", "aeiouyh")
_CONTRASTS = {word: group for group in CONTRASTS for word in group}


def is_respelt(gold: str, said: str) -> bool:
    """A typo, or a variant such as "colour". "Ireland" is a word in its own right, and neither."""
    if len(root := _LATIN_ENDING.sub("", gold)) >= MIN_ROOT and root == _LATIN_ENDING.sub("", said):
        return True
    if not _is_near(gold, said, 1 + (sorted(gold) == sorted(said))):
        return False
    words = thesaurus()
    if _american(gold) == _american(said) or words.same(words.lemmas(gold)) & words.lemmas(said):
        return True
    if _CHEMICAL_ENDING.sub("-", gold) == _CHEMICAL_ENDING.sub("-", said):
        return False
    meant, written = english().zipfs([gold, said])
    is_slip = written < MAX_SLIP and meant - written >= MIN_GAP and gold[0] == said[0]
    return not meant or written < MAX_UNKNOWN or is_slip


def sounds_alike(gold: str, said: str) -> bool:
    """As "Catherine" and "Katharine" do. That is enough only where the rest of a name agrees."""
    return _is_near(gold, said, 2) and _plain(gold).translate(_SOUNDS) == _plain(said).translate(
        _SOUNDS
    )


def is_rival(gold: str, said: str) -> bool:
    """Of two words that are not the same: whether one in the other's place names another thing."""
    return said in _CONTRASTS.get(gold, ()) or _is_near(gold, said, 2)


def _is_near(gold: str, said: str, edits: int = 1) -> bool:
    if len(gold) < MIN_LETTERS or not gold.isalpha():
        return False
    most, pairs = edits + len(gold) // 10, ((gold, said), (_plain(gold), _plain(said)))
    return any(OSA.distance(*pair, score_cutoff=most) <= most for pair in pairs)


def _american(word: str) -> str:
    return _BRITISH.sub("", word).replace("ph", "f").replace("is", "iz")


@lru_cache(maxsize=1 << 16)
def _plain(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", _american(word))
