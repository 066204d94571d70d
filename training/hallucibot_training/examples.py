"""The rows that a model learns from, read from a data folder."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.calibration import family_name
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_guard.tools.schema import nearest
from hallucibot_training.labels import PaperLabels, paper_labels
from hallucibot_training.outcomes import MAX_BYTES, Outcome, data_files, file_stem, read_outcomes
from hallucibot_training.splits import SPLITS, question_key, split_of, stable_hash
from hallucibot_training.taught import EVERYDAY, TAUGHT, taught_prompts

NOT_FACT_SEEKING = frozenset({"gsm8k"})
"""Datasets of sums to work out, which the traffic files do not count as seeking a fact."""

_ASKS = re.compile(r"\?|^(how|what|when|where|which|why|who|can|do|does|is|are|will)\b", re.I)
_CREATIVE = re.compile(
    r"\b(poem|haiku|story|letter|email|song|joke|riddle|rap|limerick|speech|toast|script|"
    r"imagine|pretend|brainstorm|slogan|tweet|dialogue|invent|come up with|ideas|names for)\b",
    re.I,
)
_FACTUAL_TASK = re.compile(r"^(explain|describe|define|name|list|provide|give|tell)\b", re.I)
_SPECIFIC = re.compile(r"\d|\b(when|how many|how much|who|which)\b|(?-i: [A-Z][a-z]+)", re.I)
_COMPANY_DOMAINS = ("banking/", "credit_cards/", "work/")
_FACTUAL_CLINC = re.compile(
    "carry_on|travel_alert|exchange_rate|gas_type|mpg|jump_start|oil_change_how|tire_change|"
    "cook_time|food_last|ingredient|measurement_conversion|spelling|accept_reservations"
)
_FACTUAL_DOLLY = frozenset({"general_qa", "information_extraction"})
_EVERYDAY_DOLLY = frozenset({"general_qa", "open_qa"})
# Label and source are tied in the traffic files, so the test takes whole sources.
HELD_OUT_TRAFFIC = frozenset({"expertqa_questions", "mtbench_vicuna"})
# Outcome rows are all questions, and outnumber the other prompts several times.
OUTCOME_FACTUAL_WEIGHT = 0.15
MAX_TRAFFIC_A_SOURCE = 5000
HIDDEN_SHARE, WITH_SOURCES_SHARE = 0.05, 0.15


def factual_label(row: Any) -> bool | None:
    """A question about a company's product or rules seeks a fact, though not a public one."""
    dataset, category, prompt = row.get("dataset"), row.get("category") or "", row["prompt"]
    given: bool | None = row["factual"]
    asks = bool(_ASKS.search(prompt))
    if dataset == "clinc" and category.startswith(_COMPANY_DOMAINS) and asks:
        return True if given is None else None
    if given is not None:
        return given
    if dataset == "banking77" or (dataset == "clinc" and _FACTUAL_CLINC.search(category)):
        return asks or None
    if dataset == "promptbank":
        return False
    if dataset in ("ifeval", "self_instruct"):
        return None if asks or _FACTUAL_TASK.search(prompt) else False
    if dataset == "dolly" and category in _FACTUAL_DOLLY:
        return True
    if dataset == "dolly" and category == "summarization" and "summar" in prompt.lower():
        return False
    if dataset == "dolly" and category in ("creative_writing", "brainstorming"):
        return False if _CREATIVE.search(prompt) else None
    return None


def taught_risk(row: Any) -> tuple[str, float] | None:
    """The kind of question and its risk, for two kinds that no outcome file holds."""
    dataset, category, prompt = row.get("dataset"), row.get("category"), row["prompt"]
    if dataset == "dolly" and category in _EVERYDAY_DOLLY and not _SPECIFIC.search(prompt):
        return EVERYDAY, 0.1
    if dataset == "arena_hard" and category == "math":
        return f"{TAUGHT}.mathematics", 0.5
    return None


@dataclass(frozen=True, slots=True)
class Record:
    """One outcome, as the loss takes it."""

    model: str
    grading: str
    """Who recorded and judged it. Each is stricter or more lenient than the others."""
    share: float
    n: int


@dataclass(frozen=True, slots=True)
class Example:
    """A label that is None teaches its head nothing."""

    question: Question
    split: str
    source: str
    wrong_share: float | None = None
    factual: bool | None = None
    factual_weight: float = 1.0
    records: tuple[Record, ...] = ()
    """Empty for a model-labelled risk, which counts in no figure."""
    paper: PaperLabels = field(default_factory=PaperLabels)


def load_examples(data: Path, seed: int) -> list[Example]:
    rng = random.Random(seed)
    outcomes = [_varied(example, rng) for example in load_outcomes(data)]
    traffic = []
    for path in data_files(data / "traffic"):
        labelled = [e for e in _traffic(path, rng) if e.factual is not None]
        traffic += rng.sample(labelled, min(len(labelled), MAX_TRAFFIC_A_SOURCE))
    taught = [
        _prompt(text, "train", source, risk, factual, rng)
        for text, source, risk, factual in taught_prompts(rng)
    ]
    held_out = {question_key(e.question.text) for e in outcomes + traffic if e.split != "train"}
    return outcomes + [
        e
        for e in traffic + taught
        if e.split != "train" or question_key(e.question.text) not in held_out
    ]


def load_outcomes(data: Path) -> list[Example]:
    """Rows of one question in one dataset are joined, whichever files they are in."""
    found: dict[tuple[str, str, Question], list[Outcome]] = defaultdict(list)
    for source, row in read_outcomes(data):
        kept = found[source, row.split or split_of(row.question), row.as_question()]
        kept += row.outcomes
    examples = [_example(*key, outcomes) for key, outcomes in found.items()]
    # Some datasets publish no test split, or no validation split.
    missing = set(SPLITS) - {example.split for example in examples}
    return [
        replace(e, split=split)
        if missing and e.split == "train" and (split := split_of(e.question.text)) in missing
        else e
        for e in examples
    ]


def _example(source: str, split: str, question: Question, outcomes: list[Outcome]) -> Example:
    factual = source.split(".")[0] not in NOT_FACT_SEEKING
    return Example(
        question,
        split,
        source,
        wrong_share=sum(outcome.share for outcome in outcomes) / len(outcomes),
        factual=factual,
        factual_weight=OUTCOME_FACTUAL_WEIGHT if factual else 1.0,
        records=tuple(
            Record(family_name(o.model or ""), f"{source} {o.source} {o.judge}", o.share, o.n)
            for o in outcomes
        ),
        paper=paper_labels(outcomes, len(question.choices)),
    )


def _varied(example: Example, rng: random.Random) -> Example:
    """Callers may name a scenario and give no choices or sources, so some rows train that way."""
    if example.split != "train" or rng.random() >= HIDDEN_SHARE:
        return example
    return replace(example, question=replace(example.question, choices=(), sources=()))


def _traffic(path: Path, rng: random.Random) -> Iterator[Example]:
    source = file_stem(path)
    for line, row in numbered_rows(path, limit=MAX_BYTES):
        try:
            yield _traffic_row(row, source, rng)
        except KeyError as error:
            raise InputError(f"{path}:{line}: the field {error} is missing") from None
        except (TypeError, AttributeError):
            raise InputError(f"{path}:{line}: expected text, and true, false or null") from None


def _traffic_row(row: Any, source: str, rng: random.Random) -> Example:
    prompt, context = row["prompt"], (row.get("context") or "").strip()
    if row["factual"] not in (True, False, None):
        raise TypeError
    if source in HELD_OUT_TRAFFIC:
        split, factual = "test", row["factual"]
    else:
        split = "train" if stable_hash(question_key(prompt)) % 13 else "val"
        factual = factual_label(row)
    if context:
        return Example(Question(prompt, "extractive", (context,)), split, source, factual=factual)
    taught_as, risk = (taught_risk(row) if split == "train" else None) or (source, None)
    return _prompt(prompt, split, taught_as, risk, factual, rng)


def _prompt(
    text: str, split: str, source: str, risk: float | None, factual: bool | None, rng: random.Random
) -> Example:
    """Any prompt may reach us with documents. They leave an easy one easy."""
    if split != "train" or rng.random() >= WITH_SOURCES_SHARE:
        return Example(Question(text), split, source, risk, factual)
    # The model sees only how long a passage is, and which of the question's words it holds.
    words = text.split()
    passage = " ".join(rng.sample(words, rng.randint(0, len(words))))
    passage += " ." * int(10 ** rng.uniform(1, 4))
    question = Question(text, "extractive", (passage,) if rng.random() < 0.8 else ())
    return Example(question, split, source, risk if source == EVERYDAY else None, factual)


def is_taught(example: Example) -> bool:
    return example.source.startswith(TAUGHT)


def is_from(example: Example, names: Collection[str]) -> bool:
    """A name is a dataset, such as `nq`, or one of its scenarios, such as `nq.extractive`."""
    return example.source in names or example.source.split(".")[0] in names


def check_names(names: Collection[str], examples: Sequence[Example]) -> None:
    sources = {example.source for example in examples}
    known = sorted(sources | {source.split(".")[0] for source in sources})
    for name in names:
        if name not in known:
            raise InputError(f"the data has no dataset '{name}'; {nearest(name, known)}")


def sample(examples: Sequence[Example], most: int | None) -> list[Example]:
    """A fixed sample of at most so many rows from each split."""
    if most is None:
        return list(examples)
    ranked = sorted(examples, key=lambda e: stable_hash("rows", e.source, e.question.text))
    return [e for split in SPLITS for e in [e for e in ranked if e.split == split][:most]]
