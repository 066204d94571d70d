"""What a rule does with a question. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.actions.block import Block
from hallucibot_guard.actions.escalate import Escalate
from hallucibot_guard.actions.let_pass import Pass
from hallucibot_guard.actions.rewrite import Rewrite
from hallucibot_guard.actions.tell_model import TellModel
from hallucibot_guard.actions.warn import Warn

ACTIONS = (
    Pass,
    Block,
    Rewrite,
    Escalate,
    TellModel,
    Warn,
)
