"""The names that a plugin imports. docs/extending.md shows how to use them."""

from hallucibot_guard.context.answer import (
    Answer,
    Append,
    Attempt,
    Doubt,
    Finding,
    Keep,
    Replace,
    Retry,
)
from hallucibot_guard.context.features import Action, Check, Reaction, Signal
from hallucibot_guard.context.request import Decline, Forward, Refuse, Request
from hallucibot_guard.errors import NotApplicableError, StageError, UncheckableError
from hallucibot_guard.llm import derive
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.wire.prompt import Prompt

__all__ = [
    "Action",
    "Answer",
    "Append",
    "Attempt",
    "Check",
    "Decline",
    "Doubt",
    "Finding",
    "Forward",
    "Keep",
    "NotApplicableError",
    "Passage",
    "Prompt",
    "Reaction",
    "Refuse",
    "Replace",
    "Request",
    "Retriever",
    "Retry",
    "Signal",
    "StageError",
    "UncheckableError",
    "derive",
]
