"""The rows that a model learns from, read from a data folder."""

import gzip
import hashlib
import itertools
import json
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any, get_args

from ruamel.yaml import YAML

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Question, Scenario
from hallucibot_training.factual_labels import factual_label

SPLITS = ("train", "val", "test")
# Label and source are tied in the traffic files, so the test takes whole sources.
HELD_OUT_TRAFFIC = frozenset({"expertqa_questions", "mtbench_vicuna"})
# Outcome rows are all questions, and outnumber the other prompts several times.
OUTCOME_FACTUAL_WEIGHT = 0.15
MAX_TRAFFIC_A_SOURCE = 5000
TAUGHT_REPEATS = 3


@dataclass(frozen=True, slots=True)
class Example:
    """A label that is None teaches its head nothing."""

    question: Question
    split: str
    source: str
    wrong_share: float | None = None
    factual: bool | None = None
    factual_weight: float = 1.0


def load_examples(data: Path, seed: int) -> list[Example]:
    rng = random.Random(seed)
    outcomes = [e for file in _read(data / "outcomes", _outcome, rng) for e in file]
    for split in SPLITS:
        if not any(e.split == split for e in outcomes):
            raise InputError(f"{data / 'outcomes'}: no row has the split '{split}'")
    traffic: list[Example] = []
    for file in _read(data / "traffic", _traffic, rng):
        labelled = [e for e in file if e.factual is not None]
        traffic += rng.sample(labelled, min(len(labelled), MAX_TRAFFIC_A_SOURCE))
    held_out = {_key(e.question.text) for e in outcomes + traffic if e.split != "train"}
    extra = traffic + list(_taught(rng))
    return outcomes + [
        e for e in extra if e.split != "train" or _key(e.question.text) not in held_out
    ]


def _read(
    folder: Path, parse: Callable[[Any, str, random.Random], Example], rng: random.Random
) -> Iterator[list[Example]]:
    paths = sorted([*folder.glob("*.jsonl"), *folder.glob("*.jsonl.gz")])
    if not paths:
        raise InputError(f"{folder}: no .jsonl or .jsonl.gz files")
    for path in paths:
        examples = []
        number = 0
        opener = gzip.open if path.suffix == ".gz" else open
        try:
            with opener(path, "rt", encoding="utf-8-sig") as lines:
                for number, line in enumerate(lines, 1):  # noqa: B007
                    if line.strip():
                        examples.append(parse(json.loads(line), path.name.split(".jsonl")[0], rng))
        except KeyError as error:
            raise InputError(f"{path}:{number}: the field {error} is missing") from error
        except (ValueError, TypeError, ZeroDivisionError, OSError, EOFError) as error:
            raise InputError(f"{path}:{number}: {error}") from error
        yield examples


def _outcome(row: Any, source: str, rng: random.Random) -> Example:
    if row["scenario"] not in get_args(Scenario) or row["split"] not in SPLITS:
        raise ValueError(f"unknown scenario or split: {row['scenario']!r}, {row['split']!r}")
    shares = [outcome["wrong"] / outcome["n"] for outcome in row["outcomes"]]
    # Callers may name the scenario and give no choices, so some rows train that way.
    hide_choices = row["split"] == "train" and rng.random() < 0.1
    choices = () if hide_choices else tuple(row.get("choices") or ())
    return Example(
        Question(row["question"], row["scenario"], choices=choices),
        row["split"],
        source,
        wrong_share=sum(shares) / len(shares),
        factual=True,
        factual_weight=OUTCOME_FACTUAL_WEIGHT,
    )


def _traffic(row: Any, source: str, rng: random.Random) -> Example:
    prompt = row["prompt"]
    if source in HELD_OUT_TRAFFIC:
        split, factual = "test", row["factual"]
    else:
        bucket = hashlib.sha256(_key(prompt).encode()).digest()[0]
        split, factual = "val" if bucket < 20 else "train", factual_label(row)
    has_context = bool(row.get("context")) or (split == "train" and rng.random() < 0.15)
    question = Question(prompt, "extractive" if has_context else "abstractive")
    return Example(question, split, source, factual=factual)


def _taught(rng: random.Random) -> Iterator[Example]:
    taught = YAML(typ="safe").load(
        resources.files(__package__).joinpath("taught.yaml").read_text("utf-8")
    )
    for group in taught["groups"]:
        for template in group["templates"]:
            names = re.findall(r"{(\w+)}", template)
            for words in itertools.product(*(taught["words"][name] for name in names)):
                text = template.format(**dict(zip(names, words, strict=True)))
                for _ in range(TAUGHT_REPEATS if names else 2 * TAUGHT_REPEATS):
                    scenario: Scenario = "extractive" if rng.random() < 0.15 else "abstractive"
                    question = Question(text, scenario)
                    yield Example(question, "train", "taught", group.get("risk"), group["factual"])


def _key(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
