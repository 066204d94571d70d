"""The model card, written from the manifest so that the two cannot differ."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from importlib import resources
from string import Template

from hallucibot_guard.risk.bundle import Manifest
from hallucibot_training.examples import Example
from hallucibot_training.recipe import Recipe

_ARCHITECTURES = {
    "transformer": "`{encoder}`, fine-tuned and exported as an int8 ONNX graph.",
    "static": "Small convolutional networks ({members}, averaged) over the word vectors of "
    "`{encoder}`,\nwith each word's rarity and a few measures of the choices and the sources.",
}
_OUTPUTS = {
    "risk": "The calibrated chance that one sampled answer is wrong",
    "any_wrong": "The chance that any of six answers is wrong: the paper's label",
    "disagreement": "The chance that six answers do not all say the same",
    "factual": "The chance that the prompt seeks a fact. Under its threshold, it is not scored",
}
_LATER_STAGE = (
    "A later stage, from another bundle's weights. That bundle's card lists its own data."
)
_MEASURES = {
    "questions": "Questions with recorded answers",
    "wrong_share": "Their mean wrong share",
    "auroc_pooled": "AUROC, pooled",
    "auroc_within": "AUROC, mean within a dataset",
    "calibration_error": "Calibration error",
    "auroc_any_wrong": "AUROC of `any_wrong`",
    "auroc_disagreement": "AUROC of `disagreement`",
    "prompts": "Ordinary prompts",
    "fact_seeking_scored": "Fact-seeking prompts that are scored",
    "others_left_alone": "Other prompts that are left alone",
}


def write_card(
    manifest: Manifest, recipe: Recipe, training: Sequence[Example], *, is_later_stage: bool = False
) -> str:
    validation, test = manifest.figures["val"], manifest.figures["test"]
    measures = [_row(key, manifest) for key in _MEASURES if key in validation or key in test]
    levels = [
        f"| {level['risk_at_least']} | {_percent(level['flagged'])} | "
        f"{_percent(level['wrong_when_flagged'])} | {_percent(level['wrong_caught'])} |"
        for level in validation["levels"]
    ]
    counts = Counter(example.source for example in training)
    template = resources.files(__package__).joinpath("card.md").read_text("utf-8")
    return Template(template).substitute(
        architecture=_ARCHITECTURES[recipe.reader].format(**asdict(recipe)),
        outputs="\n".join(
            f"| `{n}` | {text} |" for n, text in _OUTPUTS.items() if n in manifest.outputs
        ),
        profiles=_profiles(manifest),
        stage=_LATER_STAGE if is_later_stage else "One stage, from the encoder's own weights.",
        recipe=", ".join(
            f"`{name}: {json.dumps(value)}`" for name, value in asdict(recipe).items()
        ),
        max_tokens=recipe.max_tokens,
        measures="\n".join(measures),
        levels="\n".join(levels),
        rows=", ".join(f"`{source}` {count:,}" for source, count in sorted(counts.items())),
    )


def with_prompt_figures(card: str, manifest: Manifest) -> str:
    """The same card, after the fact-seeking head was trained again."""
    for key in ("prompts", "fact_seeking_scored", "others_left_alone"):
        card = re.sub(rf"(?m)^\| {_MEASURES[key]} \|.*", _row(key, manifest), card, count=1)
    return card


def _row(key: str, manifest: Manifest) -> str:
    values = (_number(manifest.figures.get(split, {}).get(key)) for split in ("val", "test"))
    return f"| {_MEASURES[key]} | {' | '.join(values)} |"


def _profiles(manifest: Manifest) -> str:
    if not manifest.profiles:
        return "None: every LLM gets the same score."
    names = ", ".join(f"`{name}`" for name in sorted(manifest.profiles))
    return f"These have their own `risk` and `any_wrong`; others get the typical ones.\n\n{names}."


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"
