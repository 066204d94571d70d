"""Two ways to turn a question into a vector for each member: [member, row, size]."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, pad
from transformers import AutoModel

from hallucibot_guard.errors import InputError
from hallucibot_guard.risk.cues import CUES
from hallucibot_guard.risk.encoding import NOT_A_WORD
from hallucibot_training.recipe import Recipe

CONVOLUTIONS = 2
TOKEN_DROPOUT, CUE_NOISE = 0.1, 0.15
LIKENESSES = 6


class GroupedLinear(nn.Module):
    """From [member, row, inputs] to [member, row, outputs]. A shared input has no member axis."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(members, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, rows: Tensor) -> Tensor:
        return rows @ self.weight + self.bias


class SplitLinear(nn.Module):
    """The same for serving, with a matrix for each member: ONNX Runtime prepacks only those."""

    def __init__(self, grouped: GroupedLinear) -> None:
        super().__init__()
        self.weights = nn.ParameterList(weight.detach().clone() for weight in grouped.weight)
        self.bias = grouped.bias

    def forward(self, rows: Tensor) -> Tensor:
        products = [
            own @ weight for own, weight in zip(torch.split(rows, 1), self.weights, strict=True)
        ]
        return torch.cat(products) + self.bias


def load_encoder(name: str) -> Any:
    try:
        return AutoModel.from_pretrained(name, attn_implementation="eager", dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder '{name}': {error}") from None


class TransformerReader(nn.Module):
    """A whole Hugging Face encoder, with its tokens mean-pooled."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.encoder = load_encoder(recipe.encoder)
        self.encoder.get_input_embeddings().requires_grad_(not recipe.freeze_embeddings)
        self._members = recipe.members
        self.size: int = self.encoder.config.hidden_size

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        pooled = _mean(states, attention_mask.unsqueeze(-1).to(states.dtype))
        return torch.stack([pooled] * self._members)


class ProjectedWords(nn.Module):
    """An encoder's word vectors, frozen, through a learned projection."""

    table: Tensor

    def __init__(self, table: Tensor, size: int) -> None:
        super().__init__()
        self.register_buffer("table", (table - table.mean(0)) / table.std(), persistent=False)
        self.projection = nn.Linear(table.shape[1], size, bias=False)

    def forward(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.projection(self.table[ids])
        return vectors

    def summed(self, ids: Tensor) -> Tensor:
        """The sum over the last axis, less padding. Summing first spares most of the work."""
        bags = nn.functional.embedding_bag(ids.flatten(0, 1), self.table, mode="sum", padding_idx=0)
        vectors: Tensor = self.projection(bags).unflatten(0, ids.shape[:2])
        return vectors


class FoldedWords(nn.Module):
    """The same for serving: projected once, and stored as bytes with a scale for each word."""

    codes: Tensor
    scales: Tensor

    def __init__(self, words: ProjectedWords) -> None:
        super().__init__()
        table = words.projection(words.table).detach()
        table[0] = 0
        self.register_buffer("scales", table.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127)
        self.register_buffer("codes", (table / self.scales).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.codes[ids].float() * self.scales[ids]

    def summed(self, ids: Tensor) -> Tensor:
        return self.forward(ids).sum(2)


class StaticReader(nn.Module):
    """Word vectors and rarities under small convolutions, beside the choices and the cues."""

    cue_mean: Tensor
    cue_spread: Tensor

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self._shape = members, width = recipe.members, recipe.width
        self.size = 2 * width
        table = load_encoder(recipe.encoder).get_input_embeddings().weight.detach()
        self.words: ProjectedWords | FoldedWords = ProjectedWords(table, members * width)
        self.rarity = nn.Parameter(0.2 * torch.randn(NOT_A_WORD + 1, members * width))
        self.position = nn.Parameter(0.2 * torch.randn(recipe.max_tokens, members * width))
        self.windows = nn.ModuleList(
            GroupedLinear(members, 3 * width, width) for _ in range(CONVOLUTIONS)
        )
        self.register_buffer("cue_mean", torch.zeros(CUES))
        self.register_buffer("cue_spread", torch.ones(CUES))
        self.cues = GroupedLinear(members, CUES, width)
        self.likenesses = GroupedLinear(members, LIKENESSES, width)
        self.dropout = nn.Dropout(recipe.dropout)
        self.mix = GroupedLinear(members, 4 * width, self.size)

    def scale_cues_like(self, cues: Tensor) -> None:
        self.cue_mean = cues.nanmean(0).nan_to_num()
        spread = (cues - self.cue_mean).square().nanmean(0).sqrt().nan_to_num()
        self.cue_spread = torch.where(spread > 1e-3, spread, 1.0)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        rarity: Tensor,
        choice_ids: Tensor,
        cues: Tensor,
    ) -> Tensor:
        mask = attention_mask.unsqueeze(-1).float()
        words = self._by_member(self.words(input_ids))
        marks = nn.functional.embedding(rarity, self.rarity) + self.position[: rarity.shape[1]]
        cues = ((cues - self.cue_mean) / self.cue_spread).clamp(-4, 4)
        if self.training:
            words = words * (torch.rand_like(words[..., :1]) > TOKEN_DROPOUT)
            # So that an exact count of choices, say, cannot stand for a dataset.
            cues = cues + CUE_NOISE * torch.randn(len(words), *cues.shape, device=cues.device)
        states = words + self._by_member(marks)
        for window in self.windows:
            wide = pad(layer_norm(states, self._shape[1:]) * mask, (0, 0, 1, 1))
            spans = torch.cat([wide[:, :, :-2], wide[:, :, 1:-1], wide[:, :, 2:]], 3)
            spans = spans.reshape(self._shape[0], -1, 3 * self._shape[1])
            states = states + gelu(window(spans)).view_as(states)
        choices, likenesses = self._choices(choice_ids, _mean(words, mask))
        parts = [
            _mean(states, mask),
            (states + 1e4 * (mask - 1)).amax(2) / 2,
            choices,
            gelu(self.cues(torch.where(cues.isnan(), 0.0, cues)) + self.likenesses(likenesses)),
        ]
        hidden: Tensor = self.dropout(gelu(self.mix(self.dropout(torch.cat(parts, 2)))))
        return hidden

    def _by_member(self, vectors: Tensor) -> Tensor:
        """From [row, token, all members' numbers] to [member, row, token, its numbers]."""
        split = vectors.reshape(vectors.shape[0], -1, *self._shape)
        return split.permute(2, 0, 1, 3).contiguous()

    def _choices(self, ids: Tensor, question: Tensor) -> tuple[Tensor, Tensor]:
        """Their mean vector, and how like each other and like the question they are."""
        given = (ids[:, :, :1] > 0).float()
        vectors = _unit(self._by_member(self.words.summed(ids)))
        mean = _mean(vectors, given)
        both, absent = vectors @ torch.stack([mean, _unit(question)], 3), 2 * (1 - given)
        extremes = [_mean(both, given), (both - absent).amax(2), (both + absent).amin(2)]
        return 4 * mean, 4 * torch.cat(extremes, 2) * given.amax(1)


def _mean(vectors: Tensor, mask: Tensor) -> Tensor:
    return (vectors * mask).sum(-2) / mask.sum(-2).clamp(min=1)


def _unit(vectors: Tensor) -> Tensor:
    return vectors / ((vectors * vectors).sum(-1, keepdim=True) + 1e-6).sqrt()
