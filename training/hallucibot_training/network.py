"""The network: a reader and its heads, in one or more members whose outputs are averaged.

With the `share` target, a question's risk has two parts. Its *kind* is a chance for each dataset
in training, and brings that dataset's usual level. Then it is *harder* or easier than others of
its kind. Learning the second apart from the first is what ranks questions within a dataset.
"""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from hallucibot_training.heads import CLASS_OUTPUTS, TRAITS, Catalogue, Heads, logit
from hallucibot_training.labels import CLASSES
from hallucibot_training.readers import StaticReader, TransformerReader
from hallucibot_training.recipe import Recipe

HEADS = ("risk", "factual")
"""The outputs that come first in a graph that has them."""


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
