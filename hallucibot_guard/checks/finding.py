"""What a check of one answer comes to."""

from dataclasses import dataclass

from hallucibot_guard.errors import HallucibotError


class UncheckableError(HallucibotError):
    """The answer gets no verdict. The message is the reason, and quotes nothing."""


@dataclass(frozen=True, slots=True)
class Doubt:
    text: str
    """A sentence or a citation of the answer."""
    score: float = 1.0


@dataclass(frozen=True, slots=True)
class Finding:
    score: float
    """From 0 to 1. Higher is worse."""
    doubted: tuple[Doubt, ...] = ()
