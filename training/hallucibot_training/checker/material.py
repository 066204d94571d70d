"""Public text that pairs are made from. Each kind is optional, and none is from a test split."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.outcomes import MAX_BYTES, data_files

_CITATION = re.compile(r"(?:\xa0\d+)+|(?<=[a-z)])\d{1,3}(?=\.(?: |$))|\[\d+\]")


@dataclass(slots=True)
class Material:
    passages: list[str] = field(default_factory=list)
    quizzes: list[tuple[str, list[tuple[str, str]]]] = field(default_factory=list)
    """A passage, with questions on it and their answers."""
    rewordings: list[tuple[str, str, bool]] = field(default_factory=list)
    """Two sentences, and whether they mean the same."""


def read_material(data: Path) -> Material:
    found = Material()
    quizzes: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for row in _rows(data / "outcomes", ("squad.ex", "nq.ex", "hotpotqa.ex", "pubmedqa")):
        if row.get("split") != "train":
            continue
        if row.get("context"):
            found.passages.append(row["context"])
            if row.get("dataset") == "squad" and row.get("answers"):
                quizzes[row["context"]].append((row["question"], row["answers"][0]))
    found.passages += [r["context"] for r in _rows(data / "traffic", ("dolly",)) if r["context"]]
    found.passages = [_CITATION.sub("", text[:4000]) for text in dict.fromkeys(found.passages)]
    found.quizzes = [(passage, asked) for passage, asked in quizzes.items() if len(asked) > 1]
    rewordings = _rows(data / "paraphrase", ("paws",))
    found.rewordings = [(row["a"], row["b"], bool(row["same"])) for row in rewordings]
    return found


def _rows(folder: Path, prefixes: tuple[str, ...]) -> Iterator[Any]:
    for path in data_files(folder):
        if path.name.startswith(prefixes):
            yield from (row for _, row in numbered_rows(path, limit=MAX_BYTES))
