"""The default graders: which choice a reply picks, or a partial match on whole words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_uppercase

import Stemmer
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NUMBERS = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
}
_COMPOUND = re.compile(rf"\b({'|'.join(_TENS.split())})[ -]({'|'.join(_UNITS.split()[1:10])})\b")
_WORD = re.compile(r"(?:(?<![\w.)%])-)?\d+(?:\.\d+)?|[^\W\d_]+")
_FUNCTION_WORDS = re.compile(
    "a|an|the|of|in|on|at|to|by|for|from|with|and|or|as|is|are|was|were|be|it|its|that|this|s|"
    "who|what|when|where|which|why|how|do|does|did|has|have|had|their|his|her"
)
MIN_RATIO = 85
_NOT_A_WORD = r"(?![\w'\u2019-])(?!(?<=[AI]) (?!is\b|because\b)\w)"
_ANNOUNCED = re.compile(
    rf"(?i:\b(?:answer|choice|option)(?: is| would be)?)\W{{1,6}}([A-Z]){_NOT_A_WORD}"
)
_CONCLUDED = re.compile(rf"(?i:\banswer(?: is| would be)?)\W{{1,6}}([A-Z]){_NOT_A_WORD}")
_OPENING = re.compile(r"^\W*([A-Za-z])(?:[).:\]*](?!\w\.)|\s*$|\s*\n| - )")
_LABELLED = re.compile(r"(?<![\w.])([A-Z])\)")
MAX_CHARACTERS = 4000
MIN_LETTERS_TO_MISSPELL = 6
MIN_SHARE_FOUND = 0.6
# Where markup was stripped from between two words, as in "namedMary".
_JOINED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_POLARITY = {"yes": True, "true": True, "no": False, "false": False}
_POLAR_OPENING = re.compile(r"^\W*(yes|no|true|false)\b(?! (?:one|doubt|idea)\b)", re.I)
_POLAR_CLAUSE = re.compile(r"\b(yes|no|true|false)\W{0,3}(?:[.,;:!]|$)", re.I)


def words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    plain = plain.casefold().replace("&", " and ").replace("\u2212", "-")
    plain = _COMPOUND.sub(lambda m: str(_NUMBERS[m[1]] + _NUMBERS[m[2]]), plain)
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)\.0+\b", "", plain)
    return [str(_NUMBERS.get(word, word)) for word in _WORD.findall(plain)]


def content_words(text: str) -> set[str]:
    return set(stems(text))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if not _FUNCTION_WORDS.fullmatch(word)]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(word))


def is_number(word: str) -> bool:
    return word[-1].isdigit()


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
