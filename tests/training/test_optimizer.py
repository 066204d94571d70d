"""The chat checker's optimizer."""

import copy

import pytest
import torch

from hallucibot_training.checker.optimizer import RotatedAdam


def problem(outputs):
    """A linear fit whose inputs vary along a few slanting directions far more than the others."""
    torch.manual_seed(0)
    slant = torch.linalg.qr(torch.randn(64, 64))[0]
    inputs = torch.randn(256, 64) * torch.logspace(1, -1, 64) @ slant
    return torch.nn.Linear(64, outputs), inputs, inputs @ torch.randn(64, outputs) / 4


def fitted(layer, inputs, wanted, step, steps):
    for _ in range(steps):
        layer.zero_grad()
        (loss := (layer(inputs) - wanted).square().mean()).backward()
        step()
    return loss.item()


def test_it_learns_the_weak_directions_sooner_than_adam():
    layer, *data = problem(96)
    twin = copy.deepcopy(layer)
    ours, plain = RotatedAdam(layer.parameters()), torch.optim.Adam(twin.parameters(), 0.005)
    loss = fitted(layer, *data, lambda: ours.advance(0.005), 200)
    assert loss < fitted(twin, *data, plain.step, 200) / 2


@pytest.mark.parametrize("outputs", [2, 96])
def test_it_goes_on_from_a_checkpoint_as_if_it_had_not_stopped(outputs):
    layer, *data = problem(outputs)
    first = RotatedAdam(layer.parameters())
    fitted(layer, *data, lambda: first.advance(0.005), 10)
    twin = copy.deepcopy(layer)
    second = RotatedAdam(twin.parameters())
    second.load_state_dict(copy.deepcopy(first.state_dict()))
    loss = fitted(layer, *data, lambda: first.advance(0.005), 10)
    assert loss == pytest.approx(fitted(twin, *data, lambda: second.advance(0.005), 10))
