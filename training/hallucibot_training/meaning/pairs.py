"""Pairs of wordings, with whether they mean the same."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hallucibot_guard.llm.rewording import parse_rewrite
from hallucibot_guard.meaning.words import words_of
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.outcomes import MAX_BYTES, data_files, file_stem
from hallucibot_training.splits import stable_hash

_POLITE = ("Can you tell me {}?", "Please tell me {}.", "I would like to know {}?", "{}, exactly?")


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    is_test: bool
    original: str
    rewording: str
    same: bool

    @property
    def group(self) -> int:
        """Pairs about one subject share their longest words, and so a group."""
        words = set(re.findall(r"\w+", self.original.lower()))
        if self.source.startswith(("paws", "ambigqa")):
            words &= set(re.findall(r"\w+", self.rewording.lower()))
        return stable_hash(*sorted(words, key=lambda word: (-len(word), word))[:2])


def read_pairs(data: Path) -> Iterator[Pair]:
    """Half of each file in paraphrase/ is for the test, as are the outcomes outside `train`."""
    for path in data_files(data / "paraphrase"):
        for _, row in numbered_rows(path, limit=MAX_BYTES):
            pair = Pair(file_stem(path), False, row["a"], row["b"], bool(row["same"]))
            yield replace(pair, is_test=pair.group % 2 == 0)
    for path in data_files(data / "outcomes"):
        if path.name.startswith(("nq.", "hotpotqa.")):
            yield from _recorded(path)


def _recorded(path: Path) -> Iterator[Pair]:
    for _, row in numbered_rows(path, limit=MAX_BYTES):
        question = row["question"]
        asked = [p for o in row["outcomes"] if o["source"] == "sac3" for p in o["paraphrases"]]
        for text in dict.fromkeys(map(parse_rewrite, asked)):
            if text.casefold().split() != question.casefold().split():
                yield Pair("sac3", row["split"] != "train", question, text, True)


def edited(pairs: Sequence[Pair], seed: int = 0) -> Iterator[Pair]:
    """The public pairs that differ are near copies, and those that agree are loose. Without
    these, the trees would learn that whatever is reworded freely is faithful."""
    rng = random.Random(seed)
    questions = [pair for pair in pairs if not pair.source.startswith("paws")]
    stock = [word for pair in questions for word in _details(pair.original)]
    for pair in questions:
        bare = pair.original.rstrip("? ")
        if not pair.same:
            polite = rng.choice(_POLITE).format(bare[0].lower() + bare[1:])
            yield replace(pair, source="polite", rewording=polite, same=True)
        text = pair.rewording if pair.same else pair.original
        if shared := sorted({*_details(pair.original)} & {*_details(text)}):
            word, other = rng.choice(shared), rng.choice(stock)
            new = rng.choice((other, other, f"{other} {word}", f"{word} {other}", ""))
            if other not in pair.original.lower():
                changed = re.sub(rf"\b{word}\b", new, text, count=1)
                yield replace(pair, source="edited", rewording=changed, same=False)


def _details(text: str) -> list[str]:
    """Plain words only: a changed name or number is refused before the trees see it."""
    words = [w for w in words_of(text) if w.is_content and not (w.is_light or w.is_capital)]
    return [word.text for word in words if word.text.isalpha() and word.text in text]
