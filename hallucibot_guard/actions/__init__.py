"""What a rule does with a question. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.actions.block import Block
from hallucibot_guard.actions.escalate import Escalate
from hallucibot_guard.actions.instruct import Instruct
from hallucibot_guard.actions.let_pass import Pass
from hallucibot_guard.actions.rewrite import Rewrite

ACTIONS = (
    Pass,
    Block,
    Rewrite,
    Escalate,
    Instruct,
)
