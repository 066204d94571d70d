"""Model-written answers that come with the recipe, since a checker soon knows a few hundred
sources by heart.

`===` opens a source, `---` ends it, and `?` opens a question. Each later line is a sentence of the
answer. In `{a|b|c}`, the first option is faithful, and each other one plants a fault.
"""

import lzma
import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from hallucibot_training.checker.rows import Labelled

FILE = Path(__file__).with_name("written.txt.xz")
_OPTIONS = re.compile(r"\{([^{}|\n]*)\|([^{}\n]*)\}")


def written_rows() -> list[Labelled]:
    return list(rows_in(lzma.decompress(FILE.read_bytes()).decode()))


def rows_in(text: str) -> Iterator[Labelled]:
    for block in re.split(r"(?m)^===\n", text)[1:]:
        source, *exchanges = re.split(r"(?m)^(?:---\n)?\?", block)
        for exchange in exchanges:
            question, _, answer = exchange.partition("\n")
            for claim, fault in _versions(answer.strip()):
                yield Labelled(
                    source=source.strip(),
                    question=question.strip() or None,
                    claim=claim,
                    inconsistent=fault is not None,
                    fault=fault,
                    split="train",
                )


def _versions(answer: str) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """The faithful one, and one for each fault with its place."""
    yield _faithful(answer), None
    for found in _OPTIONS.finditer(answer):
        before, after = _faithful(answer[: found.start()]), _faithful(answer[found.end() :])
        for wrong in found[2].split("|"):
            yield before + wrong + after, (len(before), len(before) + len(wrong))


def _faithful(text: str) -> str:
    return _OPTIONS.sub(itemgetter(1), text)
