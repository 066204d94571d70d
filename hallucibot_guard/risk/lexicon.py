"""How common each English word is, in a table that loads at once."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from hallucibot_guard.risk.bundle import BUNDLED, LEXICON

ENTRY_BYTES = 5


class Lexicon:
    """The sorted CRC-32s of the words, as little-endian integers, then a byte for each word."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        size = len(content) // ENTRY_BYTES
        self._hashes = np.frombuffer(content, "<u4", size)
        self._tenths = np.frombuffer(content, "u1", size, offset=4 * size)

    @classmethod
    def of(cls, zipfs: Mapping[str, float]) -> "Lexicon":
        table = sorted((zlib.crc32(word.encode()), round(10 * z)) for word, z in zipfs.items())
        hashes, tenths = zip(*table, strict=True)
        return cls(np.array(hashes, "<u4").tobytes() + np.array(tenths, "u1").tobytes())

    def zipfs(self, words: Sequence[str]) -> list[float]:
        """The Zipf scale: 7 for "the", 3 for one word in a million, 0 for an unknown word."""
        wanted = np.array([zlib.crc32(word.encode()) for word in words], "<u4")
        places = self._hashes[:-1].searchsorted(wanted)
        found: list[float] = (self._tenths[places] * (self._hashes[places] == wanted) / 10).tolist()
        return found


@cache
def english() -> Lexicon:
    """The bundled model's, for uses that must not depend on which model scores."""
    return Lexicon((BUNDLED / LEXICON).read_bytes())
