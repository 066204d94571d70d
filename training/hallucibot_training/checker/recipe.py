"""The settings of a checker's training."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from hallucibot_guard.context.checker import Reading
from hallucibot_guard.tools.schema import Name, OneOrMore, Schema
from hallucibot_training.recipe import Count, recipe_file

RECIPES = Path(__file__).parent / "recipes"


class Stage(Schema):
    data: OneOrMore[Name] = ("*",)
    """The datasets to train on, as names or globs. They are blended."""
    epochs: Count = 1
    """Passes over the stage's rows."""
    made: Annotated[int, Field(ge=0)] = 0
    """How many pairs to make by editing, in addition."""
    rows: Count | None = None
    """The most to take of each dataset."""
    mixed_in: dict[Name, Count] = Field(default_factory=dict)
    """For `chat`: more datasets, and how many of each one's sources every epoch draws afresh."""
    written: bool = False
    """For `chat`: also train on the model-written answers that come with this package."""


class CheckerRecipe(Schema):
    method: Literal["chat", "lora"] = "lora"
    """`chat` trains a whole model like the bundled one, and `lora` an adapter for an NLI model."""
    base: Name = "cross-encoder/nli-deberta-v3-xsmall"
    """A Hugging Face name, a folder, or `bundled`."""
    stages: tuple[Stage, ...] = (Stage(),)
    """The stages of the training, which run in order."""
    reading: Reading = "unsupported"
    """For `lora`: `contradiction` sets contradiction against entailment, without neutral."""
    evidence: Literal["selected", "whole"] = "selected"
    """For `lora`: `whole` gives the model the source as it is, cut to fit."""
    max_tokens: Annotated[int, Field(ge=32, le=8192)] = 320
    """For `lora`: the length of a pair."""
    rank: Count = 16
    """The rank of the LoRA adapter, which is on every linear layer."""
    alpha: Count = 32
    """The alpha of the LoRA adapter."""
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    """The dropout of the LoRA adapter. 0 also turns off the base model's."""
    qlora: bool = False
    """On CUDA, use a 4-bit base model. It needs `bitsandbytes`, and has not been run."""
    learning_rate: Annotated[float, Field(gt=0, lt=1)] | None = None
    """By default it is 0.0002, or 0.00003 for `chat`."""
    batch_size: Count = 16
    """It counts pairs, or questions for `chat`."""
    gradient_accumulation: Count = 1
    """For `lora`: batches for each step."""
    max_steps: Count | None = None
    """Stop after this many steps."""
    max_rows: Count | None = None
    """Replaces every stage's `rows`."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """The seed of every random choice."""
    calibrate: bool = True
    """Fit the weights of the model and of the comparisons on validation rows."""
    leave_out: tuple[str, ...] = ()
    """Datasets not to use."""


def load_recipe(reference: str) -> CheckerRecipe:
    return recipe_file(reference, RECIPES).validate(CheckerRecipe)
