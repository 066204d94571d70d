"""The settings of a checker's training. docs/checker.md describes each."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from hallucibot_guard.context.checker import Reading
from hallucibot_guard.tools.schema import Name, OneOrMore, Schema
from hallucibot_training.recipe import Count, recipe_file

RECIPES = Path(__file__).parent / "recipes"


class Stage(Schema):
    data: OneOrMore[Name] = ("*",)
    """Several datasets in one stage are blended."""
    epochs: Count = 1
    made: Annotated[int, Field(ge=0)] = 0
    """How many pairs to make by editing, in addition."""
    rows: Count | None = None
    """The most to take of each dataset."""
    mixed_in: dict[Name, Count] = Field(default_factory=dict)
    """For `chat`: more datasets, and how many of each one's sources every epoch draws afresh."""


class CheckerRecipe(Schema):
    method: Literal["chat", "lora"] = "lora"
    """`chat` trains a whole model like the bundled one, and `lora` an adapter for an NLI model."""
    base: Name = "cross-encoder/nli-deberta-v3-xsmall"
    stages: tuple[Stage, ...] = (Stage(),)
    reading: Reading = "unsupported"
    evidence: Literal["selected", "whole"] = "selected"
    max_tokens: Annotated[int, Field(ge=32, le=8192)] = 320
    rank: Count = 16
    alpha: Count = 32
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    qlora: bool = False
    learning_rate: Annotated[float, Field(gt=0, lt=1)] | None = None
    batch_size: Count = 16
    gradient_accumulation: Count = 1
    max_steps: Count | None = None
    max_rows: Count | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    calibrate: bool = True
    leave_out: tuple[str, ...] = ()


def load_recipe(reference: str) -> CheckerRecipe:
    return recipe_file(reference, RECIPES).validate(CheckerRecipe)
