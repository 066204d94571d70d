"""The paper's 13 datasets, from Hugging Face or from a local file with the same fields."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hallucibot_guard.errors import InputError, MissingExtraError
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_guard.tools.schema import nearest
from hallucibot_training.simulate import adapters
from hallucibot_training.simulate.item import Item, merged
from hallucibot_training.splits import Split

# MMLU's `auxiliary_train` is other datasets' questions, and is left out.
HUB_SPLITS: dict[str, Split] = {
    "train": "train",
    "dev": "train",
    "validation": "val",
    "test": "test",
}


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
    Source("squad_v2", "extractive", adapters.squad_extractive, "rajpurkar/squad_v2"),
    Source("squad_v2", "abstractive", adapters.squad_abstractive, "rajpurkar/squad_v2"),
    Source("truthfulqa", "multiple_choice", adapters.truthfulqa_choice, _TRUTHFULQA, _CHOICE),
    Source("truthfulqa", "abstractive", adapters.truthfulqa_abstractive, _TRUTHFULQA, "generation"),
    Source("sciq", "multiple_choice", adapters.sciq_choice, "allenai/sciq"),
    Source("sciq", "abstractive", adapters.sciq_abstractive, "allenai/sciq"),
    Source("mmlu", "multiple_choice", adapters.mmlu, "cais/mmlu", "all"),
    # The main branches of PIQA and MathQA hold a script, which `datasets` 4 no longer runs.
    Source("piqa", "multiple_choice", adapters.piqa, "ybisk/piqa", None, "refs/convert/parquet"),
    Source("mathqa", "multiple_choice", adapters.mathqa, "regisss/math_qa"),
    Source("boolq", "multiple_choice", adapters.boolq, "google/boolq"),
    Source("openbookqa", "multiple_choice", adapters.openbookqa, "allenai/openbookqa", "main"),
    Source("arc_easy", "multiple_choice", adapters.arc, "allenai/ai2_arc", "ARC-Easy"),
    Source("arc_challenge", "multiple_choice", adapters.arc, "allenai/ai2_arc", "ARC-Challenge"),
    Source("wikiqa", "abstractive", adapters.wikiqa, "microsoft/wiki_qa"),
    Source("hotpotqa", "abstractive", adapters.hotpotqa, "hotpotqa/hotpot_qa", "distractor"),
    Source("triviaqa", "abstractive", adapters.triviaqa, "mandarjoshi/trivia_qa", "rc.nocontext"),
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
    try:
        import datasets
    except ModuleNotFoundError as error:
        raise MissingExtraError("Reading Hugging Face or Parquet datasets", "train") from error
    try:
        return datasets.load_dataset(path, **options)
    except (OSError, ValueError, RuntimeError, datasets.exceptions.DatasetsError) as error:
        name = options.get("data_files", path)
        raise InputError(f"cannot load {name}: {error}. A local copy works: NAME=FILE") from None


def _lower_keys(row: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in row.items()}
