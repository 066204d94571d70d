"""What the model is trained on: evidence, a claim, and whether the claim follows."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hallucibot_guard.checks.claims import claims_of, sentences
from hallucibot_guard.checks.evidence import EVIDENCE_WORDS, Evidence
from hallucibot_guard.checks.premises import hypothesis
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.checker.edits import Editor, continuing
from hallucibot_training.checker.rows import Labelled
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


@dataclass(frozen=True, slots=True)
class Pair:
    evidence: str
    claim: str
    label: float


def labelled_pair(row: Labelled, *, whole: bool) -> Pair:
    if whole:
        return Pair(row.source, row.claim, row.inconsistent)
    claim = hypothesis(" ".join(c.text for c in claims_of(row.claim)) or row.claim, row.question)
    return Pair(Evidence([row.source]).select(claim, row.question or ""), claim, row.inconsistent)


def made_pairs(rows: Sequence[Labelled], material: Material, count: int, seed: int) -> list[Pair]:
    return _Maker(rows, material, count, str(seed)).pairs()


class _Maker:
    def __init__(self, rows: Sequence[Labelled], material: Material, count: int, seed: str) -> None:
        self._true = [row for row in rows if not row.inconsistent]
        self._passages = [*material.passages, *dict.fromkeys(row.source for row in rows)]
        self._material, self._count, self._rng = material, count, random.Random(seed)
        self._editor = Editor(self._rng, self._passages)

    def pairs(self) -> list[Pair]:
        material = self._material
        kinds: dict[Callable[[], Iterator[Pair]], float] = {
            self._of_true_claim: 2 * bool(self._true),
            self._of_passage: 3,
            self._of_quiz: 0.6 * bool(material.quizzes),
            self._of_rewording: 1.2 * bool(material.rewordings),
        }
        found: list[Pair] = []
        for kind in self._rng.choices(list(kinds), list(kinds.values()), k=2 * self._count):
            found += kind()
            if len(found) >= self._count:
                break
        return found[: self._count]

    def _evidence(self, source: str) -> Evidence:
        others = self._rng.choices(self._passages, k=self._rng.choice((0, 0, 1, 2)))
        return Evidence(self._rng.sample([source, *others], len(others) + 1))

    def _pair(self, evidence: Evidence, claim: str, label: float) -> Pair:
        words = self._rng.randint(EVIDENCE_WORDS * 2 // 3, EVIDENCE_WORDS * 5 // 4)
        return Pair(evidence.select(claim, words=words), claim, label)

    def _both(self, source: str, claim: str) -> Iterator[Pair]:
        """The false one is edited from the true one, so that only the edit tells them apart."""
        evidence = self._evidence(source)
        yield self._pair(evidence, claim, 0)
        if false := self._editor.falsified(claim, source):
            yield self._pair(evidence, false, 1)

    def _of_true_claim(self) -> Iterator[Pair]:
        row = self._rng.choice(self._true)
        if claims := list(claims_of(row.claim)):
            claim = self._rng.choice(claims).text
            loose = self._editor.loosened(claim) if self._rng.random() < 0.5 else claim
            yield from self._both(row.source, loose)

    def _of_passage(self) -> Iterator[Pair]:
        rng, passage = self._rng, self._rng.choice(self._passages)
        said = [s for line in passage.splitlines() for s in sentences(line)]
        if not (whole := [s for s in said if 6 < len(s.split()) < 45 and s[0].isupper()]):
            return
        parts = sorted(rng.sample(whole, min(len(whole), rng.choice((1, 1, 2)))), key=said.index)
        claim, *more = map(self._editor.loosened, parts)
        if more:
            joint = rng.choice((", and ", ", and ", "; ", ", while "))
            claim = claim.rstrip(".") + joint + continuing(more[0])
        yield from self._both(passage, claim)
        if len(said) > 3 and rng.random() < 0.25:
            withheld = rng.choice(parts)
            rest = " ".join(sentence for sentence in said if sentence != withheld)
            yield self._pair(self._evidence(rest), claim, 1)

    def _of_quiz(self) -> Iterator[Pair]:
        passage, asked = self._rng.choice(self._material.quizzes)
        (question, right), (_, wrong) = self._rng.sample(asked, 2)
        wrong = self._rng.choice((wrong, self._editor.falsified(right, passage) or wrong))
        if right.lower() not in wrong.lower() and wrong.lower() not in right.lower():
            evidence, end = self._evidence(passage), self._rng.choice((".", ""))
            for label, answer in enumerate((right, wrong)):
                claim = f"{question} {answer[0].upper()}{answer[1:]}{end}"
                yield self._pair(evidence, claim, label)

    def _of_rewording(self) -> Iterator[Pair]:
        *texts, same = self._rng.choice(self._material.rewordings)
        one, other = self._rng.sample(list(map(str, texts)), 2)
        if same:
            yield from self._both(one, other)
        else:
            yield self._pair(self._evidence(one), other, 1)
