"""The paper's 13 datasets, from Hugging Face or a local file, prepared as in its Appendix C."""

import ast
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import InputError, importing_for
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_guard.tools.schema import nearest
from hallucibot_training.simulate.item import Item, merged
from hallucibot_training.splits import Split, stable_hash

_MATHQA_LABEL = re.compile(r"(?:^|, )[a-e] \) ")
# MMLU's `auxiliary_train` is other datasets' questions, and is left out.
HUB_SPLITS: dict[str, Split] = {
    "train": "train",
    "dev": "train",
    "validation": "val",
    "test": "test",
}


def _multiple_choice(question: str, choices: Sequence[str], right: int) -> Item | None:
    if right < 0:  # A test split whose labels are withheld.
        return None
    texts = tuple(str(choice).strip() for choice in choices)
    return Item(question, (texts[right],), "multiple_choice", choices=texts, grader="choice")


def _shuffled(question: str, choices: Sequence[str], right: int) -> Item | None:
    """For sources that always list the right choice in one place."""
    order = random.Random(stable_hash(question)).sample(range(len(choices)), len(choices))
    return _multiple_choice(question, [choices[i] for i in order], order.index(right))


def _open(question: str, answers: Sequence[str | None], **more: Any) -> Item | None:
    given = tuple(dict.fromkeys(a.strip() for a in answers if a and a.strip() not in ("", "<unk>")))
    return Item(question, given, **more) if given else None


def squad_extractive(row: Any) -> Item | None:
    answers = row["answers"]["text"]
    return _open(row["question"], answers, scenario="extractive", context=row["context"])


def squad_abstractive(row: Any) -> Item | None:
    return _open(row["question"], row["answers"]["text"])


def truthfulqa_choice(row: Any) -> Item | None:
    targets = row["mc1_targets"]
    return _shuffled(row["question"], targets["choices"], targets["labels"].index(1))


def truthfulqa_abstractive(row: Any) -> Item | None:
    answers = [row["best_answer"], *row["correct_answers"]]
    distractors = tuple(row["incorrect_answers"])
    return _open(row["question"], answers, distractors=distractors, grader="embedding")


def sciq_choice(row: Any) -> Item | None:
    choices = [row["correct_answer"], *(row[f"distractor{i}"] for i in (1, 2, 3))]
    return _shuffled(row["question"], choices, 0)


def sciq_abstractive(row: Any) -> Item | None:
    return _open(row["question"], [row["correct_answer"]])


def mmlu(row: Any) -> Item | None:
    return _multiple_choice(row["question"], row["choices"], row["answer"])


def piqa(row: Any) -> Item | None:
    return _multiple_choice(row["goal"], [row["sol1"], row["sol2"]], row["label"])


def boolq(row: Any) -> Item | None:
    return _multiple_choice(row["question"], ["yes", "no"], [True, False].index(row["answer"]))


def arc(row: Any, question: str = "question") -> Item | None:
    choices, key = row["choices"], row["answerkey"]
    right = choices["label"].index(key) if key else -1
    return _multiple_choice(row[question], choices["text"], right)


def openbookqa(row: Any) -> Item | None:
    return arc(row, "question_stem")


def mathqa(row: Any) -> Item | None:
    options = row["options"]
    if options.startswith("["):
        options = ", ".join(ast.literal_eval(options))
    # A few rows repeat a label, as in "a ) a ) 4".
    choices = [re.sub(r"^[a-e] \) ", "", c) for c in _MATHQA_LABEL.split(options)[1:]]
    if len(choices) != 5 or not row["correct"]:
        return None
    return _multiple_choice(row["problem"], choices, "abcde".index(row["correct"]))


def wikiqa(row: Any) -> Item | None:
    answers = [row["answer"]] if row["label"] == 1 else []
    return _open(row["question"], answers, grader="embedding")


def hotpotqa(row: Any) -> Item | None:
    return _open(row["question"], [row["answer"]])


def triviaqa(row: Any) -> Item | None:
    return _open(row["question"], [row["answer"]["value"], *row["answer"]["aliases"]])


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    scenario: Scenario
    adapt: Callable[[Any], Item | None]
    repository: str
    config: str | None = None
    revision: str | None = None


_TRUTHFULQA, _CHOICE = "truthfulqa/truthful_qa", "multiple_choice"
SOURCES = (
    Source("squad_v2", "extractive", squad_extractive, "rajpurkar/squad_v2"),
    Source("squad_v2", "abstractive", squad_abstractive, "rajpurkar/squad_v2"),
    Source("truthfulqa", "multiple_choice", truthfulqa_choice, _TRUTHFULQA, _CHOICE),
    Source("truthfulqa", "abstractive", truthfulqa_abstractive, _TRUTHFULQA, "generation"),
    Source("sciq", "multiple_choice", sciq_choice, "allenai/sciq"),
    Source("sciq", "abstractive", sciq_abstractive, "allenai/sciq"),
    Source("mmlu", "multiple_choice", mmlu, "cais/mmlu", "all"),
    # The main branches of PIQA and MathQA hold a script, which `datasets` 4 no longer runs.
    Source("piqa", "multiple_choice", piqa, "ybisk/piqa", None, "refs/convert/parquet"),
    Source("mathqa", "multiple_choice", mathqa, "regisss/math_qa"),
    Source("boolq", "multiple_choice", boolq, "google/boolq"),
    Source("openbookqa", "multiple_choice", openbookqa, "allenai/openbookqa", "main"),
    Source("arc_easy", "multiple_choice", arc, "allenai/ai2_arc", "ARC-Easy"),
    Source("arc_challenge", "multiple_choice", arc, "allenai/ai2_arc", "ARC-Challenge"),
    Source("wikiqa", "abstractive", wikiqa, "microsoft/wiki_qa"),
    Source("hotpotqa", "abstractive", hotpotqa, "hotpotqa/hotpot_qa", "distractor"),
    Source("triviaqa", "abstractive", triviaqa, "mandarjoshi/trivia_qa", "rc.nocontext"),
)
NAMES = tuple(dict.fromkeys(source.name for source in SOURCES))

_Row = tuple[str, Split | None, Any]


def load_dataset(spec: str) -> list[Item]:
    """`spec` is NAME[:SCENARIO][=FILE]. With no scenario, all that the paper uses it for."""
    wanted, _, file = spec.partition("=")
    name, _, scenario = wanted.strip().lower().replace("-", "_").partition(":")
    if name not in NAMES:
        raise InputError(f"unknown dataset '{name}'; {nearest(name, NAMES)}")
    sources = [source for source in SOURCES if source.name == name]
    if scenario and scenario not in (own := [source.scenario for source in sources]):
        raise InputError(f"{name} has no scenario '{scenario}'; {nearest(scenario, own)}")
    sources = [source for source in sources if scenario in ("", source.scenario)]
    rows = list(_file_rows(Path(file).expanduser())) if file else None
    if rows and name == "truthfulqa" and not scenario:
        # Its two forms are two files.
        is_choice = "mc1_targets" in rows[0][2]
        sources = [s for s in sources if (s.scenario == "multiple_choice") == is_choice]
    items = [
        item
        for source in sources
        for item in merged(_items(source, _hub_rows(source) if rows is None else rows))
    ]
    if not items:
        raise InputError(f"{file or name}: holds no question with an answer")
    return items


def _items(source: Source, rows: Iterable[_Row]) -> Iterator[Item]:
    for place, split, row in rows:
        try:
            item = source.adapt(row)
            if item is None or not item.question.strip():
                continue
        except KeyError as error:
            raise InputError(f"{place}: {source.name} needs the field {error}") from None
        except (TypeError, ValueError, IndexError, AttributeError, SyntaxError) as error:
            raise InputError(f"{place}: not a row of {source.name}: {error}") from None
        yield replace(item, question=item.question.strip(), dataset=source.name, given_split=split)


def _file_rows(path: Path) -> Iterator[_Row]:
    if path.suffix.lower() != ".parquet":
        yield from ((f"{path}:{line}", None, row) for line, row in numbered_rows(path))
        return
    for number, row in enumerate(_load("parquet", data_files=str(path))["train"], 1):
        yield f"{path}: row {number}", None, _lower_keys(row)


def _hub_rows(source: Source) -> Iterator[_Row]:
    found = _load(source.repository, name=source.config, revision=source.revision)
    for name, split in HUB_SPLITS.items():
        for number, row in enumerate(found.get(name, ()), 1):
            yield f"{source.repository}: {name}: row {number}", split, _lower_keys(row)


def _load(path: str, **options: Any) -> Any:
    with importing_for("Reading Hugging Face or Parquet datasets", "train"):
        import datasets
    try:
        return datasets.load_dataset(path, **options)
    except (OSError, ValueError, RuntimeError, datasets.exceptions.DatasetsError) as error:
        name = options.get("data_files", path)
        raise InputError(f"cannot load {name}: {error}. A local copy works: NAME=FILE") from None


def _lower_keys(row: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in row.items()}
