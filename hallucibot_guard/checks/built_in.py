"""Our own checks. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.checks.agreement import Agreement
from hallucibot_guard.checks.auto import Auto
from hallucibot_guard.checks.citations import Citations
from hallucibot_guard.checks.confidence import Confidence
from hallucibot_guard.checks.fields import Fields
from hallucibot_guard.checks.grounding import Grounding
from hallucibot_guard.checks.judge import Judge
from hallucibot_guard.checks.tools import Tools

CHECKS = (
    Auto,
    Confidence,
    Judge,
    Grounding,
    Agreement,
    Citations,
    Tools,
    Fields,
)
