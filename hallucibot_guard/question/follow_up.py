"""Questions whose subject stands in an earlier turn."""

import re
from collections.abc import Sequence

from hallucibot_guard.question.types import Turn, last_user_turn
from hallucibot_guard.tools.text import well_formed

MAX_TURNS, TURN_CHARACTERS = 6, 1500

_GOES_ON = re.compile(r"(?:and|but|so|also|what about|how about|what if)\b", re.I)
_POINTS_BACK = re.compile(
    r"\b(?:he|she|it|they|him|her|them|his|its|their|that|those|there)\b", re.I
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w")


def earlier_turns(turns: Sequence[Turn]) -> list[Turn]:
    """The last few things said before the question. Of a long one, its two ends."""
    before = turns[: last_user_turn(turns) or 0]
    said = [turn for turn in before if turn.role in ("user", "assistant") and any(turn.parts)]
    return [Turn(turn.role, (_ends(turn.text),)) for turn in said[-MAX_TURNS:]]


def points_back(text: str) -> bool:
    return bool(_GOES_ON.match(text) or (_POINTS_BACK.search(text) and not _NAME.search(text)))


def may_lack_subject(text: str) -> bool:
    return bool(_GOES_ON.match(text) or _POINTS_BACK.search(text) or not _NAME.search(text))


def _ends(text: str) -> str:
    half = TURN_CHARACTERS // 2
    return well_formed(text if len(text) <= TURN_CHARACTERS else f"{text[:half]} … {text[-half:]}")
