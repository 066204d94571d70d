"""A question in its conversation, and the passages that are nearest to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from hallucibot_guard.question import marks
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.follow_up import earlier_turns, ends, points_back, standalone
from hallucibot_guard.question.types import Passage, Turn, last_user_turn
from hallucibot_guard.retrieval.embedder import Vectors

QUESTION_CHARACTERS, EARLIER_CHARACTERS, FOLLOW_UP_WORDS = 1000, 300, 15


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    before: str = ""
    """The previous question. If that was a follow-up, those that it leans on come first."""
    follows_up: bool = False
    """Its subject seems to stand in `before`."""

    @classmethod
    def of(cls, question: str, turns: Sequence[Turn]) -> "Query":
        asked, earlier = list[str](), earlier_turns(turns)
        while last_user_turn(earlier) is not None and (not asked or _leans_back(asked[0])):
            asked.insert(0, ends(find_question(earlier).text, EARLIER_CHARACTERS))
            earlier = earlier[: last_user_turn(earlier)]
        text, before = ends(question, QUESTION_CHARACTERS), " ".join(asked).strip()
        return cls(text, before, bool(before) and _leans_back(text))

    @property
    def wordings(self) -> list[str]:
        """The question alone, and then after the previous one, if there is one."""
        return [self.text, f"{self.before} {self.text}"] if self.before else [self.text]


def is_short_question(text: str) -> bool:
    return len(text.split()) <= FOLLOW_UP_WORDS and marks.asks_outright(text)


def _leans_back(text: str) -> bool:
    return bool(standalone(text, [("?", "")])) or (is_short_question(text) and points_back(text))


@dataclass(frozen=True, slots=True)
class Nearest:
    passages: list[Passage]
    asked: Vectors | None = None
    """The default embedder's vector for each of the query's wordings, if the search made them."""
    cosines: Vectors | None = None
    """For each of those, the best cosine with a passage."""
