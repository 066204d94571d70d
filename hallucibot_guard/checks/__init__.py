"""Ways to weigh an answer. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.checks.agreement import Agreement
from hallucibot_guard.checks.citations import Citations
from hallucibot_guard.checks.grounding import Grounding

CHECKS = (
    Grounding,
    Agreement,
    Citations,
)
