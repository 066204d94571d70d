"""The questions that got no answer, grouped by what they ask about."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.record import overall, subject_of
from hallucibot_guard.retrieval.embedder import Vectors

SAME_TOPIC = 0.4
"""The least mean cosine between a question and those of a topic that it joins."""
MAX_QUESTIONS = 5000


@dataclass(slots=True)
class Gap:
    questions: Counter[str] = field(default_factory=Counter)
    failed_check: int = 0
    """The others were declined."""
    nearest: Counter[str] = field(default_factory=Counter)
    """The best passage of each lookup."""
    last_asked: str = ""

    @property
    def count(self) -> int:
        return self.questions.total()

    @property
    def wording(self) -> str:
        """The first that it was given."""
        return next(iter(self.questions))

    def as_row(self) -> dict[str, Any]:
        return {
            "topic": self.questions.most_common(1)[0][0],
            "count": self.count,
            "failed_check": self.failed_check,
            "last_asked": self.last_asked,
            "nearest": next((name for name, _ in self.nearest.most_common(1)), None),
            "questions": dict(self.questions.most_common()),
        }

    def add(self, other: "Gap") -> None:
        self.questions.update(other.questions)
        self.nearest.update(other.nearest)
        self.failed_check += other.failed_check
        self.last_asked = max(self.last_asked, other.last_asked)


def unanswered(entries: Iterable[Entry]) -> tuple[list[Gap], Counter[str]]:
    """One gap for each wording, and how many records were left out for each reason."""
    found, left_out = dict[str, Gap](), Counter[str]()
    for entry in entries:
        if subject_of(entry) == "general":
            continue
        text = " ".join((entry["question"] or "").split())
        key = text.casefold().rstrip("?!. ")
        if entry["mode"] == "shadow" and entry["rule_from"] != "baseline":
            left_out["from shadow mode, in which the LLM is shown no passages"] += 1
        elif not text:
            left_out["whose text was not kept; see audit.text"] += 1
        elif key not in found and len(found) == MAX_QUESTIONS:
            left_out[f"beyond the newest {MAX_QUESTIONS:,} wordings; give --since or --until"] += 1
        else:
            gap, failed = found.setdefault(key, Gap()), overall(entry["verdicts"]) == "fail"
            wording = Counter([next(iter(gap.questions), text)])
            gap.add(Gap(wording, failed, Counter(entry["passage_ids"][:1]), entry["time"]))
    return list(found.values()), left_out


def by_topic(gaps: Sequence[Gap], embed: Callable[[str], Vectors]) -> list[Gap]:
    """The commonest wordings found the topics. A topic's first question is its most typical."""
    ordered = sorted(gaps, key=lambda gap: -gap.count)
    vectors = np.array([embed(gap.wording) for gap in ordered])
    means, groups = np.zeros_like(vectors), list[list[int]]()
    for place, vector in enumerate(vectors):
        cosines = means[: len(groups) + 1] @ vector
        if cosines[best := int(cosines.argmax())] < SAME_TOPIC:
            best = len(groups)
            groups.append([])
        groups[best].append(place)
        means[best] += (vector - means[best]) / len(groups[best])
    topics = [Gap() for _ in groups]
    for topic, members, mean in zip(topics, groups, means, strict=False):
        for index in np.argsort(-(vectors[members] @ mean).round(4), kind="stable"):
            topic.add(ordered[members[index]])
    return topics
