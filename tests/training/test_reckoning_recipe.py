import numpy as np
import pytest
import torch

from hallucibot_guard.checks.reckoning.ways import Network, ways_to
from hallucibot_training.checker import reckoning
from hallucibot_training.checker.written import rows_in


def exchange(price, count):
    source = f"A ticket costs ${price}. Parking is $9. The hall has 310 seats."
    answer = f"That comes to ${{{price * count}|{price * count + 9}}}."
    return f"===\n{source}\n---\n? How much for {count} tickets?\n{answer}\n"


def cases(prices):
    text = "".join(exchange(price, count) for price in prices for count in (6, 8, 11))
    return list(reckoning.cases_in(list(rows_in(text))))


def chance(case, network):
    ways = ways_to(case.slot, network)
    return ways.chances[~ways.is_rounded].sum()


def test_it_learns_arithmetic_from_results_alone(monkeypatch, tmp_path):
    monkeypatch.setattr(reckoning, "BATCH", 8)
    reckoning.fit(cases(range(13, 29))).write(tmp_path / "network.npz")
    network = Network.read(tmp_path / "network.npz")
    unseen = cases([37, 43])
    assert [chance(case, network) < 0.5 for case in unseen] == [case.is_wrong for case in unseen]


def test_training_and_serving_give_the_same_chances():
    torch.manual_seed(0)
    learner = reckoning.Learner(some := cases([17])).eval()
    network = learner.network()
    for case in some:
        case.search(network, 3)
    trained = learner(reckoning.batch_of(network, some)).sum(1).detach().numpy()
    served = np.array([ways_to(case.slot, network, 3).chances.sum() for case in some])
    assert served.min() > 0 and trained == pytest.approx(served, rel=1e-3)
