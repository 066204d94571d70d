"""The library's explanations, under the command line's name."""

from hallucibot_guard.policy.explain import describe_decision as describe_decision
from hallucibot_guard.policy.explain import describe_policy as describe_policy
