"""The graph's outputs for recent questions. It holds digests, and no text."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence

from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.encoding import read_parts

Rows = list[list[float]]


class OutputCache:
    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._rows = OrderedDict[bytes, list[float]]()

    def through(
        self, questions: Sequence[Question], run: Callable[[Sequence[Question]], Rows]
    ) -> Rows:
        keys = list(map(_key, questions))
        with self._lock:
            found = {key: self._rows.pop(key) for key in keys if key in self._rows}
            self._rows.update(found)
        if new := {
            key: each for key, each in zip(keys, questions, strict=True) if key not in found
        }:
            found.update(zip(new, run(list(new.values())), strict=True))
            with self._lock:
                self._rows.update(found)
                while len(self._rows) > self._size:
                    self._rows.popitem(last=False)
        return [found[key] for key in keys]


def _key(question: Question) -> bytes:
    parts = read_parts(question)
    whole = f"{list(map(len, parts))}{''.join(parts)}"
    return hashlib.sha256(whole.encode(errors="surrogatepass")).digest()
