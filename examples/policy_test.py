"""Testing a policy with pytest: pytest policy_test.py"""

from hallucibot_guard import Guard
from hallucibot_guard.testing import FixedScorer, assert_decides, assert_policy_passes


def test_the_tests_in_the_file():
    assert_policy_passes("support.yaml")


def test_dosage_is_blocked():
    assert_decides("support.yaml", "What is the maximum dosage of ibuprofen?", "block")


def test_a_rule_whatever_the_model_says():
    assert_decides("strict", "Any question", "block", guard=Guard(scorer=FixedScorer(0.99)))
