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
    """The settings of one run."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """The pretrained model to start from, as a Hugging Face name or a folder."""
    epochs: Count = 1
    """How many passes to make over the training rows."""
    batch_size: Count = 32
    """How many rows each process takes at a time."""
    learning_rate: Share = 8e-5
    """The peak rate for AdamW, from which it falls linearly."""
    max_tokens: Annotated[int, Field(ge=8, le=8192)] = 64
    """How many tokens of a question are read. Of a longer one, both ends are read."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """The seed of every random choice."""
    max_steps: Count | None = None
    """Stop after this many steps."""

    reader: Literal["transformer", "static"] = "transformer"
    """`transformer` fine-tunes the encoder. `static` trains small convolutions over its word
    vectors, which is far faster."""
    width: Annotated[int, Field(ge=8, le=1024)] = 128
    """The size of the static reader's layers."""
    members: Annotated[int, Field(ge=1, le=16)] = 1
    """How many static readers are trained side by side and averaged."""
    scenario_tag: bool = True
    """Put the scenario before the question."""
    target: Literal["share", "binary", "classes", "ordinal"] = "share"
    """What the model learns. `share` is each LLM's share of wrong answers, and the others are the
    paper's labels."""
    consensus: bool = True
    """Add the output `disagreement`."""
    factual: bool = True
    """Add the output `factual`."""

    class_weights: bool = False
    """Weigh the paper's labels by inverse frequency."""
    freeze_embeddings: bool = True
    """Leave the word vectors as they are."""
    gradient_accumulation: Count = 1
    """How many batches make one step."""
    weight_decay: Share = 0.01
    """The weight decay of AdamW."""
    warm_up: Share = 0.06
    """The share of the steps over which the learning rate rises."""
    dropout: Share = 0.2
    """The dropout of the static reader."""
    half_precision: bool = False
    """Train in half precision, if there is a GPU."""
    max_rows: Count | None = None
    """Use a fixed sample of this many rows from each split."""
    leave_out: tuple[str, ...] = ()
    """The datasets that are not used."""

    calibrate: bool = True
    """Apply Platt scaling on the validation split."""
    tune_threshold: bool = True
    """Choose the threshold on `any_wrong` that has the best F1 on the validation split, in place of
    0.5. Only `evaluate` uses it."""
    factual_threshold: Share = 0.5
    """A prompt whose `factual` is lower is not scored."""
    sharpness: Annotated[float, Field(gt=0, le=10)] = 1.0
    """With the target `share`, it multiplies the logits of the question's kind."""
    emphasis: Annotated[float, Field(gt=0, le=10)] = 1.0
    """With the target `share`, it multiplies a question's difficulty within its kind."""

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
