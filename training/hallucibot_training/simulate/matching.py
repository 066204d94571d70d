"""The default graders: which choice a reply picks, or a partial match on whole words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_uppercase

import Stemmer

from hallucibot_training.simulate.denial import NEGATION, denials
from hallucibot_training.simulate.spelling import is_respelt, is_rival, sounds_alike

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
_NOT_A_WORD = r"(?![\w'\u2019-])(?!(?<=[AI]) (?!is\b|because\b)\w)"
_ANNOUNCED = re.compile(
    rf"(?i:\b(?:answer|choice|option)(?: is| would be)?)\W{{1,6}}([A-Z]){_NOT_A_WORD}"
)
_CONCLUDED = re.compile(rf"(?i:\banswer(?: is| would be)?)\W{{1,6}}([A-Z]){_NOT_A_WORD}")
_OPENING = re.compile(r"^\W*([A-Za-z])(?:[).:\]*](?!\w\.)|\s*$|\s*\n| - )")
_LABELLED = re.compile(r"(?<![\w.])([A-Z])\)")
Terms = tuple[str, ...]
MAX_CHARACTERS = 4000
MIN_SHARE_FOUND = 0.6
# Where markup was stripped from between two words, as in "namedMary".
_JOINED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
# "Indian" names India, but "Indian Ocean" does not.
_OF_A_PLACE = re.compile(r"\b([A-Z]\w+a)ns?\b(?! [A-Z])")
_NOT_TRUE = re.compile(r"(?:\bnot|n['\u2019]t) true\b", re.I)
_ANY_ANSWER = frozenset({"answer", "correct", "right", "1", "actual"})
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
    return list(map(stem, terms(text)))


@lru_cache(maxsize=64)
def terms(text: str) -> Terms:
    return tuple(word for word in words(text) if not _FUNCTION_WORDS.fullmatch(word))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(word))


def is_number(word: str) -> bool:
    return word[-1].isdigit()


def asserted(output: str, answers: Sequence[str], question: str = "") -> str:
    """The reply less what it denies, up to where it denies the only answer outright. An answer
    that has a negation of its own is looked for in all of it."""
    if any(map(NEGATION.search, answers)):
        return output
    output, asked = output[:MAX_CHARACTERS], content_words(question) | _ANY_ANSWER
    kept, done = [], 0
    for start, end in denials(output, question, lambda part: content_words(part) <= asked):
        kept.append(output[done:start])
        done = max(done, end)
        if len(answers) == 1 and _is_just(output[start:end], output[end : end + 50], answers[0]):
            return " ".join(kept)
    return " ".join([*kept, output[done:]])


def _is_just(denied: str, following: str, answer: str) -> bool:
    """The answer may go on past a comma, as "Washington, D.C." does."""
    own, gold = stems(NEGATION.sub(" ", denied)), stems(answer)
    return 0 < len(own) <= len(gold) and [*own, *stems(following)][: len(gold)] == gold


def picked(output: str, choices: Sequence[str]) -> int | None:
    """None when the reply picks none, or lists several."""
    said = words(output)
    texts = [words(choice) for choice in choices]
    if output.strip() in choices:
        return choices.index(output.strip())
    if said and texts.count(said) == 1:
        return texts.index(said)
    labels, meant = ascii_uppercase[: len(choices)], asserted(output, ())
    listed = {label for label in _LABELLED.findall(meant) if label in labels}
    opening = _OPENING.findall(output) if len(listed) < len(choices) else []
    # A reply that reasons first ends on its answer.
    for found in (_CONCLUDED.findall(output)[-1:], opening, _ANNOUNCED.findall(meant), listed):
        if len(valid := {label.upper() for label in found if label.upper() in labels}) == 1:
            return labels.index(valid.pop())
    return _by_text(words(asserted(output, choices)), texts)


def _by_text(said: list[str], texts: list[list[str]]) -> int | None:
    line = f" {' '.join(said)} "
    phrases = {index: f" {' '.join(text)} " for index, text in enumerate(texts) if text}
    within = [index for index, phrase in phrases.items() if phrase in line]
    # Of "red" and "dark red", the longer is meant.
    within = [i for i in within if not any(j != i and phrases[i] in phrases[j] for j in within)]
    if len(within) > 1:
        within = [i for i in within if line.startswith(phrases[i]) and len(texts) == 2]
    elif not within:
        given = terms(line)
        within = [i for i, phrase in phrases.items() if _is_same_phrase(terms(phrase), given)]
    return within[0] if len(within) == 1 else None


def _is_same_phrase(gold: Terms, said: Terms) -> bool:
    is_joined = bool(said) and "".join(gold) == "".join(said)
    return is_joined or (0 < len(gold) == len(said) and all(map(_is_same, gold, said)))


def matches(question: str, output: str, answers: Sequence[str]) -> bool:
    output = _JOINED.sub(" ", output[:MAX_CHARACTERS])
    return any(_gives(question, output, gold) for answer in answers for gold in _forms(answer))


def _gives(question: str, output: str, gold: str) -> bool:
    if gold.strip(" .").casefold() in _POLARITY:
        return _matches_short(_NOT_TRUE.sub(" false", output), gold)
    output, asked = asserted(output, [gold], question), content_words(question)
    if _is_short(gold):
        return _matches_short(output, gold)
    if " or " in question and content_words(gold) <= asked:
        output = _pick(output)
    said = terms(output)
    places = [word for word in terms(" ".join(_OF_A_PLACE.findall(output))) if word in terms(gold)]
    is_name = all(word[0].isupper() for word in gold.split() if terms(word))
    return _matches_words(terms(gold), (*said, *places), asked, is_name=is_name)


def _forms(answer: str) -> set[str]:
    """A gold answer's brackets are optional, and "X or Y" accepts either."""
    bare = re.sub(r"\([^()]*\)", " ", answer).strip()
    forms = {answer, bare, *re.split(r" or |(?<=[^\W\d]{3})/(?=[^\W\d]{3})", bare)}
    return {_JOINED.sub(" ", form) for form in forms if form == answer or stems(form)}


def _is_short(gold: str) -> bool:
    """A letter, or nothing but function words and signs, such as "The Who" or "C++"."""
    bare = gold.strip(" .").casefold()
    return bool(re.fullmatch(r"[^\W\d][+#]*", bare)) or not stems(gold)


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


def _pick(output: str) -> str:
    """To "X or Y?", a reply may name both. Its pick is what it says outside the comparison."""
    sentence = re.split(r"(?<=[a-z]{2})[.!?]\s", output, maxsplit=1)[0]
    main = re.sub(r"(?i)^(?:of|between|among|comparing)\b[^,]*,", "", sentence)
    return re.split(r"\b(?:than|while|whereas|before|after|compared)\b", main)[0]


def _matches_words(gold: Terms, said: Terms, asked: set[str], *, is_name: bool) -> bool:
    # Words that the question gave away prove nothing, unless the answer has no others.
    telling = [word for word in gold if stem(word) not in asked] or list(gold)
    gold_stems, said_stems = list(map(stem, gold)), list(map(stem, said))
    if not any(map(is_number, gold)) and _has_joined(said_stems, gold_stems):
        return True
    numbers = [word for word in telling if is_number(word)]
    if not all(number in said for number in numbers):
        return False
    if numbers and len(telling) == len(numbers) + 1 and len(said) == len(numbers):
        return True  # The number without its unit.
    found = [word for word in telling if any(_is_same(word, other) for other in set(said))]
    for word, other in _replaced(gold, said):
        if word in found or word not in telling:
            continue
        if is_name and sounds_alike(word, other):
            found.append(word)
        elif is_rival(word, other):
            return False
    if len(found) >= MIN_SHARE_FOUND * len(telling):
        return True
    if telling[-1] not in found or numbers:
        return False
    # A surname alone, with nothing else offered, or after another form of the first name.
    return set(said_stems) - asked <= set(gold_stems) or any(
        first[:2] == gold[0][:2] and _is_same(gold[-1], last) for first, last in pairwise(said)
    )


def _is_same(gold: str, said: str) -> bool:
    return stem(gold) == stem(said) or is_respelt(gold, said)


def _replaced(gold: Terms, said: Terms) -> Iterator[tuple[str, str]]:
    """Each gold word with what stands in its place, beside one of its neighbours."""
    for one, two in pairwise(gold):
        for first, second in pairwise(said):
            if (one == first) != (two == second):
                yield (two, second) if one == first else (one, first)


def _has_joined(said: list[str], gold: list[str]) -> bool:
    """ "Spider-Man" for "Spiderman", and the reverse."""
    joined = "".join(gold)
    return any(
        "".join(said[start : start + size]) == joined
        for size in range(1, len(gold) + 2)
        for start in range(len(said))
    )
