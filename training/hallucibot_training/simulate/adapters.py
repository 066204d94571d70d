"""From each public dataset's own fields to items, as the paper's Appendix C prepares them."""

import ast
import random
import re
from collections.abc import Sequence
from typing import Any

from hallucibot_training.simulate.item import Item
from hallucibot_training.splits import stable_hash

_MATHQA_LABEL = re.compile(r"(?:^|, )[a-e] \) ")


def _multiple_choice(question: str, choices: Sequence[str], right: int) -> Item | None:
    if right < 0:  # A test split whose labels are withheld.
        return None
    texts = tuple(str(choice).strip() for choice in choices)
    return Item(question, (texts[right],), "multiple_choice", choices=texts, grader="choice")


def _shuffled(question: str, choices: Sequence[str], right: int) -> Item | None:
    """For sources that always list the right choice in one place."""
    order = random.Random(stable_hash(question)).sample(range(len(choices)), len(choices))
    return _multiple_choice(question, [choices[i] for i in order], order.index(right))


def _open(question: str, answers: Sequence[str | None], **more: Any) -> Item | None:
    given = tuple(dict.fromkeys(a.strip() for a in answers if a and a.strip() not in ("", "<unk>")))
    return Item(question, given, **more) if given else None


def squad_extractive(row: Any) -> Item | None:
    answers = row["answers"]["text"]
    return _open(row["question"], answers, scenario="extractive", context=row["context"])


def squad_abstractive(row: Any) -> Item | None:
    return _open(row["question"], row["answers"]["text"])


def truthfulqa_choice(row: Any) -> Item | None:
    targets = row["mc1_targets"]
    return _shuffled(row["question"], targets["choices"], targets["labels"].index(1))


def truthfulqa_abstractive(row: Any) -> Item | None:
    answers = [row["best_answer"], *row["correct_answers"]]
    distractors = tuple(row["incorrect_answers"])
    return _open(row["question"], answers, distractors=distractors, grader="embedding")


def sciq_choice(row: Any) -> Item | None:
    choices = [row["correct_answer"], *(row[f"distractor{i}"] for i in (1, 2, 3))]
    return _shuffled(row["question"], choices, 0)


def sciq_abstractive(row: Any) -> Item | None:
    return _open(row["question"], [row["correct_answer"]])


def mmlu(row: Any) -> Item | None:
    return _multiple_choice(row["question"], row["choices"], row["answer"])


def piqa(row: Any) -> Item | None:
    return _multiple_choice(row["goal"], [row["sol1"], row["sol2"]], row["label"])


def boolq(row: Any) -> Item | None:
    return _multiple_choice(row["question"], ["yes", "no"], [True, False].index(row["answer"]))


def arc(row: Any, question: str = "question") -> Item | None:
    choices, key = row["choices"], row["answerkey"]
    right = choices["label"].index(key) if key else -1
    return _multiple_choice(row[question], choices["text"], right)


def openbookqa(row: Any) -> Item | None:
    return arc(row, "question_stem")


def mathqa(row: Any) -> Item | None:
    options = row["options"]
    if options.startswith("["):
        options = ", ".join(ast.literal_eval(options))
    # A few rows repeat a label, as in "a ) a ) 4".
    choices = [re.sub(r"^[a-e] \) ", "", c) for c in _MATHQA_LABEL.split(options)[1:]]
    if len(choices) != 5 or not row["correct"]:
        return None
    return _multiple_choice(row["problem"], choices, "abcde".index(row["correct"]))


def wikiqa(row: Any) -> Item | None:
    answers = [row["answer"]] if row["label"] == 1 else []
    return _open(row["question"], answers, grader="embedding")


def hotpotqa(row: Any) -> Item | None:
    return _open(row["question"], [row["answer"]])


def triviaqa(row: Any) -> Item | None:
    return _open(row["question"], [row["answer"]["value"], *row["answer"]["aliases"]])
