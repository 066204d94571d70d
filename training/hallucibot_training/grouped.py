"""Layers for several members at once. The first axis of every tensor is the member."""

import torch
from torch import Tensor, nn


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
