"""Questions of every scenario and length, for comparing ways of running one model."""

import random

from hallucibot_guard.question.types import Question

_TEXT = (
    "who what when which year river king wrote first largest of the in was is 1931 42 final "
    "copa quuxbarge molecule Zürich treaty how many did team's win , . photosynthesis"
)


def varied(count, seed=0):
    chance = random.Random(seed)

    def text(most):
        return " ".join(chance.choices(_TEXT.split(), k=chance.randint(1, most)))

    kinds = (
        lambda: Question(text(12)),
        lambda: Question(text(200)),
        lambda: Question(text(20), "extractive", sources=(text(300),)),
        lambda: Question(
            text(20),
            "multiple_choice",
            choices=tuple(text(30) for _ in range(chance.randint(2, 12))),
        ),
    )
    return [kinds[number % len(kinds)]() for number in range(count)]


def gap(one, other, questions, model="gpt-4o"):
    """The most by which two scorers differ, one taking a batch and the other each alone."""
    alone = [other.predict(question, model) for question in questions]
    return max(
        max(abs(a.risk - b.risk), abs((a.factual or 0) - (b.factual or 0)))
        for a, b in zip(one.predict_many(questions, model), alone, strict=True)
    )
