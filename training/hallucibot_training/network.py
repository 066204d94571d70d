"""The network: a reader and its heads, in one or more members whose outputs are averaged.

With the `share` target, a question's risk has two parts. Its *kind* is a chance for each dataset
in training, and brings that dataset's usual level. Then it is *harder* or easier than others of
its kind. Learning the second apart from the first is what ranks questions within a dataset.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from hallucibot_training.labels import AGENTS, CLASSES
from hallucibot_training.readers import GroupedLinear, StaticReader, TransformerReader
from hallucibot_training.recipe import Recipe

TRAITS = tuple(f"trait_{number}" for number in range(1, 5))
CLASS_OUTPUTS = tuple(f"class_{number}" for number in range(CLASSES))
HEADS = ("risk", "factual")
"""The outputs that come first in a graph that has them."""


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


class Levels(nn.Module):
    """The few numbers of each kind, LLM and way of grading, fitted beside the network."""

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__()
        self.typical = nn.Parameter(torch.zeros(len(catalogue.kinds)))
        """For the mix of LLMs that answered this kind."""
        self.difficulty = nn.Parameter(torch.zeros(len(catalogue.kinds)))
        """For an LLM of no weakness."""
        self.weakness = nn.Parameter(torch.zeros(len(catalogue.models)))
        self.loadings = nn.Parameter(0.02 * torch.randn(len(catalogue.models), len(TRAITS)))
        self.strictness = nn.Parameter(torch.zeros(len(catalogue.gradings)))


class RiskNetwork(nn.Module):
    def __init__(
        self, encoder: str, recipe: Recipe | None = None, catalogue: Catalogue | None = None
    ) -> None:
        super().__init__()
        self.recipe = recipe = replace(recipe or Recipe(), encoder=encoder)
        self.catalogue = catalogue = catalogue or Catalogue()
        self.reader = (StaticReader if recipe.reader == "static" else TransformerReader)(recipe)
        self.heads = Heads(self.reader.size, recipe, len(catalogue.kinds))
        self.levels = Levels(catalogue)

    @property
    def outputs(self) -> tuple[str, ...]:
        recipe = self.recipe
        last = {"share": ("difficulty", *TRAITS), "binary": ()}.get(recipe.target, CLASS_OUTPUTS)
        optional = {"factual": recipe.factual, "disagreement": recipe.consensus}
        names = (*HEADS, "any_wrong", "disagreement", *last)
        return tuple(name for name in names if optional.get(name, True))

    def members(self, *inputs: Tensor) -> dict[str, Tensor]:
        found: dict[str, Tensor] = self.heads(self.reader(*inputs))
        return found

    def forward(self, input_ids: Tensor, attention_mask: Tensor, *more: Tensor) -> Tensor:
        members = self.members(input_ids, attention_mask, *more)
        mean = {name: found.mean(0) for name, found in members.items()}
        risk, any_wrong, *last = self._risks(mean)
        parts = [risk, mean.get("factual"), any_wrong, mean.get("disagreement"), *last]
        return torch.cat([part for part in parts if part is not None], 1)

    def _risks(self, mean: dict[str, Tensor]) -> list[Tensor]:
        if self.recipe.target == "binary":
            return [mean["any"], mean["any"]]
        if self.recipe.target != "share":
            chances = mean["classes"].softmax(1)
            rate = (chances * torch.linspace(0, 1, CLASSES)).sum(1, keepdim=True)
            return [logit(rate), logit(1 - chances[:, :1]), mean["classes"]]
        kind = (self.recipe.sharpness * mean["kind"]).softmax(1)
        harder = self.recipe.emphasis * mean["harder"]
        risk = (kind * (self.levels.typical + harder)).sum(1, keepdim=True)
        difficulty = (kind * (self.levels.difficulty + mean["harder"])).sum(1, keepdim=True)
        return [risk, risk + softplus(mean["any"]), difficulty, mean["traits"]]
