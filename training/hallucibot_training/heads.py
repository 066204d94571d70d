"""What the network predicts from a question's vector, for each `target` of a recipe."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from hallucibot_training.grouped import GroupedLinear
from hallucibot_training.labels import AGENTS, CLASSES
from hallucibot_training.recipe import Recipe

TRAITS = tuple(f"trait_{number}" for number in range(1, 5))
CLASS_OUTPUTS = tuple(f"class_{number}" for number in range(CLASSES))


@dataclass(frozen=True, slots=True)
class Catalogue:
    """The names behind the rows of the learned tables. Model 0 is the typical, unnamed one."""

    kinds: tuple[str, ...] = ("",)
    models: tuple[str, ...] = ("",)
    gradings: tuple[str, ...] = ("",)


class Heads(nn.Module):
    def __init__(self, size: int, recipe: Recipe, kinds: int) -> None:
        super().__init__()
        sizes = {
            "share": {
                "kind": kinds,
                "by_kind": kinds,
                "harder": 1,
                "traits": len(TRAITS),
                "any": 1,
            },
            "binary": {"any": 1},
            "classes": {"classes": CLASSES},
            "ordinal": {"score": 1},
        }[recipe.target]
        sizes |= {"disagreement": 1} if recipe.consensus else {}
        sizes |= {"factual": 1} if recipe.factual else {}
        self.layers = nn.ModuleDict(
            {name: GroupedLinear(recipe.members, size, out) for name, out in sizes.items()}
        )
        for name in sizes.keys() & {"by_kind", "harder"}:
            nn.init.zeros_(self.layers.get_parameter(f"{name}.weight"))
        if recipe.target == "ordinal":
            self.steps = nn.Parameter(torch.full((AGENTS,), -1.0))

    def forward(self, hidden: Tensor) -> dict[str, Tensor]:
        found = {name: layer(hidden) for name, layer in self.layers.items()}
        if "score" in found:
            found["classes"] = ordinal_log_chances(found.pop("score"), self.steps)
        elif "classes" in found:
            found["classes"] = found["classes"].log_softmax(-1)
        elif "kind" in found:
            found["harder"] = found["harder"] + found.pop("by_kind") / 2
        return found


def ordinal_log_chances(score: Tensor, steps: Tensor) -> Tensor:
    """The paper's Appendix A.7: rising cut points divide one score into classes."""
    cuts = torch.cat([steps[:1], softplus(steps[1:])]).cumsum(0)
    below = [torch.zeros_like(score), torch.sigmoid(cuts - score), torch.ones_like(score)]
    chances = torch.cat(below[1:], -1) - torch.cat(below[:2], -1)
    return chances.clamp(min=1e-8).log()


def logit(chance: Tensor) -> Tensor:
    chance = chance.clamp(1e-6, 1 - 1e-6)
    return (chance / (1 - chance)).log()
