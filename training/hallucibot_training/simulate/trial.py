"""One question's rewordings, its n + 1 graded answers, and the label that they give."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from hallucibot_guard.meaning.guard import changed_meaning
from hallucibot_guard.question.marks import asks
from hallucibot_training.simulate.grading import Answer
from hallucibot_training.simulate.item import GraderName, Item
from hallucibot_training.simulate.matching import content_words, picked
from hallucibot_training.simulate.settings import Strategy
from hallucibot_training.splits import question_key

Quality = Literal["good", "missing", "duplicate", "ill_formed", "drifted"]
QUALITIES: tuple[Quality, ...] = ("good", "missing", "duplicate", "ill_formed", "drifted")

MIN_SHARED_WORDS = 1 / 3
_MARKER = re.compile(r"^\W{0,3}\d{1,2}[.):]\W{0,2}\s+|^[-*\u2022]\s+", re.M)
_ANSWERED = re.compile(r"\banswer\s*:", re.I)
MIN_OVERLAP = 0.6


def parse_rewordings(reply: str, count: int) -> list[str]:
    """Understands numbered and bulleted lists, bare lines and JSON. May find fewer than asked."""
    text = re.sub(r"(?m)^```\w*\s*$", "", reply).strip()
    entries = _from_json(text)
    if entries is None:
        listed = _MARKER.split(text)[1:]
        # What follows a blank line after the last entry is a closing remark.
        entries = [entry.split("\n\n")[0] for entry in listed] or text.splitlines()
    cleaned = [_unwrapped(entry) for entry in entries]
    return [entry for entry in cleaned if entry][:count]


def _from_json(text: str) -> list[str] | None:
    with suppress(ValueError, RecursionError, StopIteration):
        data = json.loads(text)
        if isinstance(data, dict):
            data = next(value for value in data.values() if isinstance(value, list))
        if isinstance(data, list):
            return [entry for entry in data if isinstance(entry, str)]
    return None


def _unwrapped(entry: str) -> str:
    text = entry.strip().removeprefix("Question:").strip(" *")
    return text[1:-1] if re.fullmatch(r'["“][^"“”]*["”]', text) else text


def qualities_of(original: str, rewordings: Sequence[str], count: int) -> list[Quality]:
    seen = {question_key(original)}
    found: list[Quality] = []
    for rewording in rewordings:
        key = question_key(rewording)
        if key in seen:
            found.append("duplicate")
        elif is_ill_formed(rewording, should_ask=asks(original)):
            found.append("ill_formed")
        else:
            found.append("drifted" if _drifted(original, rewording) else "good")
        seen.add(key)
    missing: Quality = "missing"
    return found + [missing] * (count - len(found))


def is_ill_formed(text: str, *, should_ask: bool) -> bool:
    """A fragment, a statement in place of a question, or a question with its answer attached."""
    unbalanced = text.count("(") > text.count(")")
    too_short = len(text.split()) < 3
    return (
        too_short or unbalanced or bool(_ANSWERED.search(text)) or (should_ask and not asks(text))
    )


def _drifted(original: str, rewording: str) -> bool:
    old, new = content_words(original), content_words(rewording)
    if len(old & new) < MIN_SHARED_WORDS * len(old):
        return True
    return changed_meaning(original, rewording) is not None


@dataclass(frozen=True, slots=True)
class Trial:
    item: Item
    strategy: Strategy
    grader: GraderName
    answers: tuple[Answer, ...]
    """The first is to the original wording."""
    qualities: tuple[Quality, ...] = ()

    @property
    def marks(self) -> list[bool | None]:
        """For each agent, whether it was right; None when it was neither right nor wrong."""
        return [{"right": True, "wrong": False}.get(answer.verdict) for answer in self.answers]

    @property
    def categories(self) -> list[int | None]:
        """Agents that say the same thing share a number."""
        return list(self._choices() if self.item.choices else self._open_answers())

    def _choices(self) -> Iterator[int | None]:
        choices = self.item.choices
        for answer, mark in zip(self.answers, self.marks, strict=True):
            choice = choices.index(self.item.answers[0]) if mark else picked(answer.text, choices)
            yield None if mark is None else len(choices) if choice is None else choice

    def _open_answers(self) -> Iterator[int | None]:
        """Right answers are 0. Wrong ones are grouped by their words, less the question's."""
        groups: list[set[str]] = []
        for answer, mark in zip(self.answers, self.marks, strict=True):
            if mark is not False:
                yield 0 if mark else None
                continue
            said = content_words(answer.text)
            said = said - content_words(f"{self.item.question} {answer.wording}") or said
            if not any(_alike(said, group) for group in groups):
                groups.append(said)
            yield next(number for number, group in enumerate(groups, 1) if _alike(said, group))

    def outcome(self, model: str) -> dict[str, Any] | None:
        """A refusal counts in `n`, as an answer that is not wrong. What never arrived does not."""
        given = [a for a in self.answers if a.verdict in ("right", "wrong", "refused")]
        if not given:
            return None
        wrong, risks = sum(answer.verdict == "wrong" for answer in given), [a.risk for a in given]
        return {
            "source": f"simulate-{self.strategy}",
            "model": model,
            "judge": self.grader,
            "n": len(given),
            "wrong": wrong,
            "abstained": sum(answer.verdict == "refused" for answer in given),
            "rate": round(wrong / len(given), 4),
            "any_wrong": wrong > 0,
            "disagreement": len(set(self.categories) - {None}) > 1,
            "class": len(self.answers) * wrong // len(given),
            "outputs": [answer.text for answer in given],
            "paraphrases": [answer.wording for answer in given],
            "verdicts": [answer.verdict for answer in given],
            **({"answer_risks": risks} if set(risks) != {None} else {}),
        }


def _alike(one: set[str], other: set[str]) -> bool:
    return one == other or len(one & other) > MIN_OVERLAP * min(len(one), len(other))
