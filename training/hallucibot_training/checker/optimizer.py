"""Adam along the main directions of each matrix's gradients: SOAP (Vyas et al., 2024), on one side.

A few directions hold most of a transformer's activations. Plain Adam spends its steps on those,
and so needs more passes over the data to learn the rest.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM, MEMORY, EPSILON = 0.85, 0.99, 1e-9
LEAST_SIDE = 64
LOOK_EVERY, TURN_EVERY, FADE = 8, 64, 0.93


class RotatedAdam(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor]) -> None:
        super().__init__(parameters, {})

    @torch.no_grad()
    def advance(self, rate: float) -> None:
        for parameter in self.param_groups[0]["params"]:
            if parameter.grad is not None:
                # The side that is rotated is the shorter one, and it comes last.
                is_wide = parameter.dim() == 2 and len(parameter) < parameter.shape[1]
                weight, gradient = (x.T if is_wide else x for x in (parameter, parameter.grad))
                weight.sub_(_direction(gradient, self.state[parameter]), alpha=rate)


def _direction(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    if not state:
        state.update(count=0, mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
    count = state["count"] = state["count"] + 1
    if is_rotated := gradient.dim() == 2 and gradient.shape[1] >= LEAST_SIDE:
        _follow(gradient, state)
        gradient = gradient @ state["axes"]
    mean = state["mean"].lerp_(gradient, 1 - MOMENTUM) / (1 - MOMENTUM**count)
    square = state["square"].lerp_(gradient**2, 1 - MEMORY) / (1 - MEMORY**count)
    found: Tensor = mean / (square.sqrt() + EPSILON)
    return found @ state["axes"].T if is_rotated else found


def _follow(gradient: Tensor, state: dict[str, Any]) -> None:
    """One step of the power method moves the axes so little that the averages can go with them."""
    count = state["count"]
    if count <= 4 or count % LOOK_EVERY == 0:
        state["spread"] = FADE * state.get("spread", 0) + gradient.T @ gradient
    if count == 1:
        state["axes"] = torch.linalg.eigh(state["spread"].double())[1].flip(1).float()
    elif count in (4, 16) or count % TURN_EVERY == 0:
        old = state["axes"]
        pushed = state["spread"] @ old
        state["axes"] = torch.linalg.qr(pushed[:, (old * pushed).sum(0).argsort(descending=True)])[
            0
        ]
        turn = old.T @ state["axes"]
        state["mean"], state["square"] = state["mean"] @ turn, state["square"] @ turn**2
