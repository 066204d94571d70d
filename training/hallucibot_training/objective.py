"""The loss. Each member is judged alone, so that their errors stay independent."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss, softplus

from hallucibot_training.batches import LABELS, Row
from hallucibot_training.labels import CLASSES
from hallucibot_training.network import RiskNetwork

OUTCOME_WEIGHT, KIND_WEIGHT, SIDE_WEIGHT = 2.0, 0.3, 0.3
# Keeps an LLM with few outcomes near the typical one.
PRIOR = 2e-4


class Objective(nn.Module):
    binary_weights: Tensor
    class_weights: Tensor

    def __init__(self, network: RiskNetwork, rows: Sequence[Row]) -> None:
        super().__init__()
        self.network = network
        labels = dict(zip(LABELS, np.array([row["targets"] for row in rows]).T, strict=True))
        binary, classes = np.ones((2, 2)), np.ones(CLASSES)
        if network.recipe.class_weights:
            known = [labels[name][~np.isnan(labels[name])] for name in LABELS[1:4]]
            binary = np.array([_inverse([(1 - x).sum(), x.sum()]) for x in known[:2]])
            classes = _inverse(np.bincount(known[2].astype(int), minlength=CLASSES).tolist())
        self.register_buffer("binary_weights", torch.tensor(binary).float(), persistent=False)
        self.register_buffer("class_weights", torch.tensor(classes).float(), persistent=False)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        targets: Tensor,
        kind: Tensor,
        outcomes: Tensor,
        rarity: Tensor | None = None,
        choice_ids: Tensor | None = None,
        cues: Tensor | None = None,
    ) -> dict[str, Tensor]:
        inputs = [x for x in (input_ids, attention_mask, rarity, choice_ids, cues) if x is not None]
        labels = dict(zip(LABELS, targets.unbind(1), strict=True))
        members = self.network.members(*inputs)
        each = [dict(zip(members, own, strict=True)) for own in zip(*members.values(), strict=True)]
        losses = [self._loss(found, labels, kind, outcomes).mean() for found in each]
        levels = self.network.levels
        spread = sum(
            x.square().sum() for x in (levels.weakness / 4, levels.loadings, levels.strictness)
        )
        return {"loss": torch.stack(losses).mean() + PRIOR * spread}

    def _loss(
        self, found: dict[str, Tensor], labels: dict[str, Tensor], kind: Tensor, outcomes: Tensor
    ) -> Tensor:
        side = 1.0
        if "kind" in found:
            loss, side = self._share_loss(found, labels, kind, outcomes), SIDE_WEIGHT
        elif "classes" in found:
            wanted = labels["class"].nan_to_num(-100).long()
            loss = nll_loss(found["classes"], wanted, self.class_weights, reduction="none")
        else:
            loss = _binary(found["any"], labels["any_wrong"], self.binary_weights[0])
        if "disagreement" in found:
            weights = self.binary_weights[1]
            loss = loss + side * _binary(found["disagreement"], labels["disagreement"], weights)
        if "factual" in found:
            loss = loss + labels["factual_weight"] * _binary(found["factual"], labels["factual"])
        return loss

    def _share_loss(
        self, found: dict[str, Tensor], labels: dict[str, Tensor], kind: Tensor, outcomes: Tensor
    ) -> Tensor:
        """Each outcome is explained by the question, by the LLM, and by who graded it."""
        levels = self.network.levels
        harder = found["harder"].gather(1, kind)
        model, grading, share, n = outcomes.unbind(2)
        model, grading, named = model.long(), grading.long(), model > 0
        own = levels.weakness[model] + (levels.loadings[model] * found["traits"][:, None]).sum(2)
        logits = levels.difficulty[kind] + harder + own * named + levels.strictness[grading]
        # Answers to one question are far from independent, so more of them count for little more.
        weights = n.sqrt()
        each = binary_cross_entropy_with_logits(logits, share, weights, reduction="none").sum(1)
        each = each / weights.sum(1) * (1 + 0.3 * weights.sum(1).log())
        typical = levels.typical[kind] + harder.detach()
        any_wrong = typical.detach() + softplus(found["any"])
        loss = (
            OUTCOME_WEIGHT * each
            + KIND_WEIGHT * cross_entropy(found["kind"], kind[:, 0], reduction="none")
            + _binary(typical, labels["share"])
            + SIDE_WEIGHT * _binary(any_wrong, labels["any_wrong"], self.binary_weights[0])
        )
        return loss * labels["weight"] * ~labels["share"].isnan()


def _binary(logits: Tensor, labels: Tensor, class_weights: Tensor | None = None) -> Tensor:
    """Cross-entropy for soft labels, and nothing for a missing one."""
    no, yes = (1.0, 1.0) if class_weights is None else class_weights
    logits, wanted = logits[:, 0], labels.nan_to_num()
    loss: Tensor = yes * wanted * softplus(-logits) + no * (1 - wanted) * softplus(logits)
    return loss * ~labels.isnan()


def _inverse(counts: Sequence[float]) -> np.ndarray:
    """Inverse frequencies, scaled so that the mean weight of a row is 1."""
    found = np.maximum(counts, 1)
    weights: np.ndarray = found.sum() / (len(found) * found)
    return weights
