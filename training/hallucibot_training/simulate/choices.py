"""Which choice a reply picks, by its label or its text."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from rapidfuzz import fuzz

from hallucibot_training.simulate.words import words

MIN_RATIO = 85
_NOT_A_WORD = r"(?![\w'\u2019-])(?!(?<=[AI]) (?!is\b|because\b)\w)"
_ANNOUNCED = re.compile(
    rf"(?i:\b(?:answer|choice|option)(?: is| would be)?)\W{{1,6}}([A-Z]){_NOT_A_WORD}"
)
_CONCLUDED = re.compile(rf"(?i:\banswer(?: is| would be)?)\W{{1,6}}([A-Z]){_NOT_A_WORD}")
_OPENING = re.compile(r"^\W*([A-Za-z])(?:[).:\]*](?!\w\.)|\s*$|\s*\n| - )")
_LABELLED = re.compile(r"(?<![\w.])([A-Z])\)")


def picked(output: str, choices: Sequence[str]) -> int | None:
    """None when the reply picks none, or lists several."""
    said = words(output)
    texts = [words(choice) for choice in choices]
    if output.strip() in choices:
        return choices.index(output.strip())
    if said and texts.count(said) == 1:
        return texts.index(said)
    labels = ascii_uppercase[: len(choices)]
    listed = {label for label in _LABELLED.findall(output) if label in labels}
    opening = _OPENING.findall(output) if len(listed) < len(choices) else []
    # A reply that reasons first ends on its answer.
    for found in (_CONCLUDED.findall(output)[-1:], opening, _ANNOUNCED.findall(output), listed):
        if len(valid := {label.upper() for label in found if label.upper() in labels}) == 1:
            return labels.index(valid.pop())
    return _by_text(said, texts)


def _by_text(said: list[str], texts: list[list[str]]) -> int | None:
    line = f" {' '.join(said)} "
    phrases = {index: f" {' '.join(text)} " for index, text in enumerate(texts) if text}
    within = [index for index, phrase in phrases.items() if phrase in line]
    # Of "red" and "dark red", the longer is meant.
    within = [i for i in within if not any(j != i and phrases[i] in phrases[j] for j in within)]
    if len(within) > 1:
        within = [i for i in within if line.startswith(phrases[i]) and len(texts) == 2]
    elif not within and not any(word[-1].isdigit() for word in said):
        within = [i for i, phrase in phrases.items() if fuzz.ratio(phrase, line) >= MIN_RATIO]
    return within[0] if len(within) == 1 else None
