"""The settings of one training run, and the files that hold them."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import Field, create_model

from hallucibot_guard.errors import InputError
from hallucibot_guard.question.types import Scenario
from hallucibot_guard.tools.schema import Schema, nearest
from hallucibot_guard.tools.yamlfile import YamlFile, YamlReader

TAGS: dict[Scenario, str] = {
    "abstractive": "open",
    "extractive": "passage",
    "multiple_choice": "choice",
}
RECIPES = Path(__file__).parent / "recipes"
ARCHITECTURE = (
    *("encoder", "reader", "width", "members", "max_tokens"),
    *("scenario_tag", "target", "consensus", "factual"),
)
AFTER_TRAINING = ("calibrate", "tune_threshold", "factual_threshold", "sharpness", "emphasis")

Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, lt=1)]


@dataclass(frozen=True, slots=True)
class Recipe:
    """docs/training.md describes each setting."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: Count = 1
    batch_size: Count = 32
    learning_rate: Share = 8e-5
    max_tokens: Annotated[int, Field(ge=8, le=8192)] = 64
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    max_steps: Count | None = None

    reader: Literal["transformer", "static"] = "transformer"
    width: Annotated[int, Field(ge=8, le=1024)] = 128
    members: Annotated[int, Field(ge=1, le=16)] = 1
    scenario_tag: bool = True
    target: Literal["share", "binary", "classes", "ordinal"] = "share"
    consensus: bool = True
    factual: bool = True

    class_weights: bool = False
    freeze_embeddings: bool = True
    gradient_accumulation: Count = 1
    weight_decay: Share = 0.01
    warm_up: Share = 0.06
    dropout: Share = 0.2
    half_precision: bool = False
    max_rows: Count | None = None
    leave_out: tuple[str, ...] = ()

    calibrate: bool = True
    tune_threshold: bool = True
    factual_threshold: Share = 0.5
    sharpness: Annotated[float, Field(gt=0, le=10)] = 1.0
    emphasis: Annotated[float, Field(gt=0, le=10)] = 1.0

    @property
    def tags(self) -> dict[Scenario, str]:
        return TAGS if self.scenario_tag else dict.fromkeys(TAGS, "")

    def part(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name in names}


def recipe_names(folder: Path = RECIPES) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.yaml"))


def recipe_file(reference: str, folder: Path) -> YamlFile:
    """`reference` is the name of a recipe that we ship in `folder`, or a path."""
    names = recipe_names(folder)
    path = folder / f"{reference}.yaml" if reference in names else Path(reference)
    if not path.suffix and not path.exists():
        raise InputError(f"unknown recipe '{reference}'; {nearest(reference, names)}")
    return YamlReader().read(path)


def load_recipe(reference: str) -> Recipe:
    types = get_type_hints(Recipe, include_extras=True)
    settings: dict[str, Any] = {f.name: (types[f.name], f.default) for f in fields(Recipe)}
    schema = create_model("RecipeFile", __base__=Schema, **settings)
    return Recipe(**dict(recipe_file(reference, RECIPES).validate(schema)))
