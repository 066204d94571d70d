"""How common each English word is, in a table that loads at once."""

import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np

from hallucibot_guard.risk.bundle import BUNDLED, LEXICON

ENTRY_BYTES = 5
CACHED_WORDS = 8192


class Lexicon:
    """The sorted CRC-32s of the words, as little-endian integers, then a byte for each word."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        size = len(content) // ENTRY_BYTES
        self._hashes = np.frombuffer(content, "<u4", size).astype(np.uintc, copy=False).data
        self._tenths = memoryview(content)[4 * size :]
        self._cached_zipf = lru_cache(CACHED_WORDS)(self._zipf)

    @classmethod
    def of(cls, zipfs: Mapping[str, float]) -> "Lexicon":
        table = sorted((zlib.crc32(word.encode()), round(10 * z)) for word, z in zipfs.items())
        hashes, tenths = zip(*table, strict=True)
        return cls(np.array(hashes, "<u4").tobytes() + np.array(tenths, "u1").tobytes())

    def zipfs(self, words: Sequence[str]) -> list[float]:
        """The Zipf scale: 7 for "the", 3 for one word in a million, 0 for an unknown word."""
        # Long words are rare, and would let one text fill the cache with megabytes.
        return [(self._cached_zipf if len(word) < 16 else self._zipf)(word) for word in words]

    def _zipf(self, word: str) -> float:
        wanted = zlib.crc32(word.encode())
        place = bisect_left(self._hashes, wanted, 0, len(self._hashes) - 1)
        return self._tenths[place] / 10 if self._hashes[place] == wanted else 0.0


@cache
def english() -> Lexicon:
    """The bundled model's, for uses that must not depend on which model scores."""
    return Lexicon((BUNDLED / LEXICON).read_bytes())
