import numpy as np
import pytest
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression

from hallucibot_training import metrics
from hallucibot_training.labels import PaperLabels, paper_labels
from hallucibot_training.outcomes import Outcome


def test_auroc_weighs_each_question_by_its_wrong_share():
    # Of the weighted pairs, 0.75 * 0.75 are in order, and 2 * 0.75 * 0.25 are ties that count half.
    assert metrics.auroc(np.array([0.9, 0.1]), np.array([0.75, 0.25])) == pytest.approx(0.75)


@pytest.mark.parametrize("seed", range(3))
def test_measures_are_those_of_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    logits = rng.normal(size=3000).round(1)
    wrong = (rng.random(3000) < metrics.sigmoid(2 * logits - 1)).astype(float)
    risks = metrics.sigmoid(logits)
    assert metrics.auroc(risks, wrong) == pytest.approx(reference.roc_auc_score(wrong, risks))
    assert metrics.brier(risks, wrong) == pytest.approx(reference.brier_score_loss(wrong, risks))
    found = metrics.classification(risks > 0.4, wrong == 1)
    for name, value in found.items():
        assert value == pytest.approx(getattr(reference, f"{name}_score")(wrong, risks > 0.4))
    platt = metrics.fit_platt(logits, wrong)
    fitted = LogisticRegression(C=1e6).fit(logits[:, None], wrong)
    assert (platt.scale, platt.bias) == pytest.approx((*fitted.coef_[0], *fitted.intercept_), 0.02)
    chances, classes = rng.random((50, 4)), np.arange(50) % 4
    assert metrics.top_k(chances, classes, 2) == reference.top_k_accuracy_score(classes, chances)


def test_a_constant_score_catches_no_more_than_chance():
    wrong = np.array([1.0, 1, 0, 0])
    assert metrics.caught(np.ones(4), wrong, [0.5]) == [0.5]
    assert metrics.caught(np.array([4.0, 3, 2, 1]), wrong, [0.25, 0.5]) == [0.5, 1]


def test_the_threshold_is_amid_those_with_the_best_f1():
    chances = np.array([0.1, 0.2, 0.3, 0.9])
    assert metrics.best_threshold(chances, np.array([False, False, True, True])) == 0.251


def test_the_papers_labels_are_chances_over_six_of_the_answers():
    assert paper_labels([Outcome(n=10, wrong=1)], 0) == PaperLabels(0.6, 0.6, 1)
    assert paper_labels([Outcome(n=1, wrong=1)] * 4, 0) == PaperLabels()
    same, other = (Outcome(wrong=1, outputs=(text,)) for text in ("B", "C"))
    assert paper_labels([same] * 6, 4) == PaperLabels(1, 0, 6)
    assert paper_labels([same] * 5 + [other], 4) == PaperLabels(1, 1, 6)
    assert paper_labels([Outcome(n=6, wrong=6)], 0) == PaperLabels(1, None, 6)
