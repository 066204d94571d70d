"""The model card, written from the manifest so that the two cannot differ."""

from collections import Counter
from collections.abc import Sequence
from importlib import resources
from string import Template

from hallucibot_guard.risk.bundle import Manifest
from hallucibot_training.examples import Example
from hallucibot_training.recipe import Recipe

_MEASURES = {
    "questions": "Questions with recorded answers",
    "wrong_share": "Their mean wrong share",
    "auroc_pooled": "AUROC, pooled",
    "auroc_within": "AUROC, mean within a file",
    "calibration_error": "Calibration error",
    "prompts": "Ordinary prompts",
    "fact_seeking_scored": "Fact-seeking prompts that are scored",
    "others_left_alone": "Other prompts that are left alone",
}


def write_card(manifest: Manifest, recipe: Recipe, training: Sequence[Example]) -> str:
    validation, test = manifest.figures["val"], manifest.figures["test"]
    measures = [
        f"| {title} | {_number(validation[key])} | {_number(test[key])} |"
        for key, title in _MEASURES.items()
    ]
    levels = [
        f"| {level['risk_at_least']} | {_percent(level['flagged'])} | "
        f"{_percent(level['wrong_when_flagged'])} | {_percent(level['wrong_caught'])} |"
        for level in validation["levels"]
    ]
    counts = Counter(example.source for example in training)
    template = resources.files(__package__).joinpath("card.md").read_text("utf-8")
    return Template(template).substitute(
        encoder=recipe.encoder,
        epochs=recipe.epochs,
        cut=f", stopped after {recipe.max_steps} steps" if recipe.max_steps else "",
        batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        max_tokens=recipe.max_tokens,
        seed=recipe.seed,
        measures="\n".join(measures),
        levels="\n".join(levels),
        rows=", ".join(f"`{source}` {count:,}" for source, count in sorted(counts.items())),
    )


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"
