"""The default grader for open questions: a partial match on whole words."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from hallucibot_training.simulate.words import content_words, is_number, stems

MAX_CHARACTERS = 4000
MIN_LETTERS_TO_MISSPELL = 6
MIN_SHARE_FOUND = 0.6
# Where markup was stripped from between two words, as in "namedMary".
_JOINED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_POLARITY = {"yes": True, "true": True, "no": False, "false": False}
_POLAR_OPENING = re.compile(r"^\W*(yes|no|true|false)\b(?! (?:one|doubt|idea)\b)", re.I)
_POLAR_CLAUSE = re.compile(r"\b(yes|no|true|false)\W{0,3}(?:[.,;:!]|$)", re.I)


def matches(question: str, output: str, answers: Sequence[str]) -> bool:
    output = _JOINED.sub(" ", output[:MAX_CHARACTERS])
    said, asked = stems(output), content_words(question)
    pick = _pick(output) if " or " in question else said
    return any(
        _matches_short(output, gold)
        if _is_short(gold)
        else _matches_words(stems(gold), pick if content_words(gold) <= asked else said, asked)
        for answer in answers
        for gold in _forms(answer)
    )


def _forms(answer: str) -> set[str]:
    """A gold answer's brackets are optional, and "X or Y" accepts either."""
    bare = re.sub(r"\([^()]*\)", " ", answer).strip()
    forms = {answer, bare, *re.split(r" or |(?<=[^\W\d]{3})/(?=[^\W\d]{3})", bare)}
    return {_JOINED.sub(" ", form) for form in forms if form == answer or stems(form)}


def _is_short(gold: str) -> bool:
    """Yes or no, a letter, or nothing but function words and signs, such as "The Who" or "C++"."""
    bare = gold.strip(" .").casefold()
    return bare in _POLARITY or bool(re.fullmatch(r"[^\W\d][+#]*", bare)) or not stems(gold)


def _matches_short(output: str, gold: str) -> bool:
    gold = gold.strip(" .")
    if gold.casefold() in _POLARITY:
        said = _POLAR_OPENING.search(output) or _POLAR_CLAUSE.search(output)
        return bool(said and _POLARITY[said[1].casefold()] == _POLARITY[gold.casefold()])
    if gold and output.strip(" .*").casefold() == gold.casefold():
        return True
    # "A" and "I" are also words, which open a sentence or lead into another word.
    as_a_word = r"(?! (?!is\b|and\b|or\b)\w)" if gold.upper() in ("A", "I") else ""
    letter = gold.upper() if len(gold) == 1 else gold
    return bool(gold and re.search(rf"(?<![\w']){re.escape(letter)}(?![\w'+#]){as_a_word}", output))


def _pick(output: str) -> list[str]:
    """To "X or Y?", a reply may name both. Its pick is what it says outside the comparison."""
    sentence = re.split(r"(?<=[a-z]{2})[.!?]\s", output, maxsplit=1)[0]
    main = re.sub(r"(?i)^(?:of|between|among|comparing)\b[^,]*,", "", sentence)
    return stems(re.split(r"\b(?:than|not|while|whereas|before|after|compared)\b", main)[0])


def _matches_words(gold: list[str], said: list[str], asked: set[str]) -> bool:
    # Words that the question gave away prove nothing, unless the answer has no others.
    telling = [word for word in gold if word not in asked] or gold
    if not any(map(is_number, gold)) and _has_joined(said, gold):
        return True
    numbers = [word for word in telling if is_number(word)]
    if not all(number in said for number in numbers):
        return False
    if numbers and len(telling) == len(numbers) + 1 and len(said) == len(numbers):
        return True  # The number without its unit.
    found = [word for word in telling if _has(said, word)]
    if len(found) >= MIN_SHARE_FOUND * len(telling):
        return True
    if telling[-1] not in found or numbers:
        return False
    # A surname alone, with nothing else offered, or after another form of the first name.
    return set(said) - asked <= set(gold) or any(
        _has([last], gold[-1]) and first[:2] == gold[0][:2] for first, last in pairwise(said)
    )


def _has(words_said: Sequence[str], word: str) -> bool:
    if word in words_said:
        return True
    if is_number(word) or len(word) < MIN_LETTERS_TO_MISSPELL:
        return False
    return any(Levenshtein.distance(word, other) <= 1 + len(word) // 10 for other in words_said)


def _has_joined(said: list[str], gold: list[str]) -> bool:
    """ "Spider-Man" for "Spiderman", and the reverse."""
    joined = "".join(gold)
    return any(
        "".join(said[start : start + size]) == joined
        for size in range(1, len(gold) + 2)
        for start in range(len(said))
    )
