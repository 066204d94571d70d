import random

import numpy as np
import pytest
from scipy.stats import entropy
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from hallucibot_training.simulate.report import Ratings, measures


def rated(*rows, allowed=3):
    """The right answer is always 0."""
    return [Ratings([None if a is None else a == 0 for a in row], row, allowed) for row in rows]


def test_a_worked_example():
    found = measures(rated([0, 0, 0, 0], [0, 1, 1, 2], [1, 0, 0, 0], [2, 2, 1, 1]))
    expected = {
        **{"questions": 4, "complete": 4},
        **{"base": 2 / 4, "mode": 2 / 4, "lower": 1 / 4, "upper": 3 / 4, "difficulty": 8 / 16},
        **{"consensus": 1 / 4, "dissent": 1 / 4, "corrective": 1 / 4, "erroneous": 1 / 4},
        # The four questions' sums of squared shares are 1, 3/8, 5/8 and 1/2.
        "gibbs_m2": 1 - 3 / 2 * (0 + 5 / 8 + 3 / 8 + 1 / 2) / 4,
        # Agreeing pairs: 6, 1, 3 and 2 of 6. The answers' shares: 8, 5 and 3 of 16.
        "fleiss_kappa": (12 / 24 - 98 / 256) / (1 - 98 / 256),
        "cronbach_alpha": None,  # Every agent has two right, so their totals do not vary.
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_agreement_is_that_of_other_libraries(seed):
    rng = random.Random(seed)
    table = [rng.choices(range(4), [rng.random() ** 3 for _ in range(4)], k=6) for _ in range(30)]
    found = measures(rated(*table, allowed=4))
    counts = aggregate_raters(np.array(table))[0]
    covariance = np.cov(np.array(table) == 0)
    assert found["fleiss_kappa"] == pytest.approx(fleiss_kappa(counts))
    assert found["certainty"] == pytest.approx(1 - entropy(counts, base=4, axis=1).mean())
    assert found["cronbach_alpha"] == pytest.approx(
        30 / 29 * (1 - covariance.trace() / covariance.sum())
    )


def test_an_answer_that_was_not_graded_counts_neither_way():
    found = measures(rated([None, 0, 0], [0, None, 1], [None, None, None]))
    assert (found["questions"], found["complete"], found["base"]) == (2, 0, 1)
    assert (found["difficulty"], found["fleiss_kappa"]) == (0.75, None)
