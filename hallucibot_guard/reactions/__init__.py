"""What can follow a verdict. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.reactions.block import Block
from hallucibot_guard.reactions.escalate import Escalate
from hallucibot_guard.reactions.let_pass import Pass
from hallucibot_guard.reactions.repair import Repair
from hallucibot_guard.reactions.warn import Warn

REACTIONS = (
    Pass,
    Warn,
    Block,
    Escalate,
    Repair,
)
