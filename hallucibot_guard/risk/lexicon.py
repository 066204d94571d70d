"""How common each English word is, in a table that loads at once."""

import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from hallucibot_guard.risk.bundle import BUNDLED, LEXICON

ENTRY_BYTES = 5
# Under 8,000 words are so common, and they are most of any text. Each is looked up once.
COMMON, MAX_COMMON = 4.0, 20_000


class Lexicon:
    """The sorted CRC-32s of the words, as little-endian integers, then a byte for each word."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        size = len(content) // ENTRY_BYTES
        self._hashes = np.frombuffer(content, "<u4", size).astype(np.uintc, copy=False).data
        self._tenths = memoryview(content)[4 * size :]
        self._common: dict[str, float] = {}

    @classmethod
    def of(cls, zipfs: Mapping[str, float]) -> "Lexicon":
        table = sorted((zlib.crc32(word.encode()), round(10 * z)) for word, z in zipfs.items())
        hashes, tenths = zip(*table, strict=True)
        return cls(np.array(hashes, "<u4").tobytes() + np.array(tenths, "u1").tobytes())

    def zipfs(self, words: Sequence[str]) -> list[float]:
        """The Zipf scale: 7 for "the", 3 for one word in a million, 0 for an unknown word."""
        common = self._common
        return [common.get(word) or self._zipf(word) for word in words]

    def _zipf(self, word: str) -> float:
        wanted = zlib.crc32(word.encode())
        place = bisect_left(self._hashes, wanted, 0, len(self._hashes) - 1)
        zipf = self._tenths[place] / 10 if self._hashes[place] == wanted else 0.0
        if zipf >= COMMON and len(self._common) < MAX_COMMON:
            self._common[word] = zipf
        return zipf


@cache
def english() -> Lexicon:
    """The bundled model's, for uses that must not depend on which model scores."""
    return Lexicon((BUNDLED / LEXICON).read_bytes())
