"""A trained checker's model card."""

from hallucibot_guard.context.checker import CheckerManifest
from hallucibot_training.checker.recipe import CheckerRecipe


def card(manifest: CheckerManifest, recipe: CheckerRecipe) -> str:
    figures = manifest.figures
    lines = [
        "# Answer checker",
        "",
        f"A LoRA adapter of rank {recipe.rank} for `{manifest.base}`, whose licence also applies.",
        "It scores whether an English sentence follows from evidence. Use it with `checker.model`",
        "in the config, or `hallucibot verify --checker`.",
        "",
        "| Stage | Labelled rows | Made pairs | Epochs | Mean loss |",
        "|---|---|---|---|---|",
    ]
    for number, stage in enumerate(figures["stages"], 1):
        rows = ", ".join(f"{name} {count:,}" for name, count in stage["data"].items())
        lines.append(
            f"| {number} | {rows} | {stage['made']:,} | {stage['epochs']} | {stage['loss']} |"
        )
    if recipe.max_steps:
        lines += ["", f"Each stage was stopped after {recipe.max_steps} steps."]
    if found := figures.get("validation_auroc"):
        listed = ", ".join(f"{name} {value}" for name, value in found.items())
        lines += ["", f"AUROC on validation rows of the same datasets: {listed}."]
    lines += ["", "For other datasets, run `hallucibot evaluate --task consistency`.", ""]
    return "\n".join(lines)
