"""What a rewording must repeat: numbers, dates, quotations, negations and the answer's format."""

import re
from collections.abc import Sequence

from hallucibot_guard.meaning.vocabulary import MONTHS, NEGATIONS
from hallucibot_guard.meaning.words import Word, folded

_SPELLED = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty",
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    "- - ii iii iv - vi vii viii ix - xi xii xiii xiv xv xvi xvii xviii xix xx",
)
NUMBER_WORDS = {w: str(n) for row in _SPELLED for n, w in enumerate(row.split()) if w != "-"}
NUMBER_WORDS |= {"thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70"}
NUMBER_WORDS |= {"eighty": "80", "ninety": "90", "twice": "2", "hundred": "100"}
# Each is more often a pronoun or an adverb, so it counts as a number only to match a 1.
_MAY_BE_ONE = frozenset({"one", "first", "once", "i"})

_QUOTED = re.compile(
    r'```(.+?)```|`([^`]+)`|["“„«]([^"“”«»]+)["”“»]|(?<!\w)[\'\u2018](\w[^\'\n]*)\'(?!\w)', re.S
)
_ADDRESS = re.compile(r"\bhttps?://\S*[\w/]|\b[\w.+-]{1,64}@[\w.-]+\w|\b[^\W_]+(?:_[^\W_]+)+\b")
_SIGNS = re.compile(
    r"(?<![\d.])[\d.]*\d(?:(?: ?[+*/^<>=\u00d7\u00f7] ?| - )[\d.]*\d)+"
    r"|(?<![\w)-])-\d|(?<=[a-z])(?:\+\+|#)"
)
_UNITS = {"%": "percent", "$": "dollar", "€": "euro", "£": "pound"}
_FORMAT = re.compile(
    r"\b(?:json|yaml|xml|csv|html|markdown|latex|bullet|numbered|brief|concise|succinct|"
    r"upper ?case|lower ?case|capital letters|all caps|step.by.step|yes or no|true or false|"
    r"comma|alphabetical|chronological|cit(?=e|ation|ing)|in detail|"
    r"(?:(?<=\bin a )|(?<=\bas a ))(?:table|list|paragraph|sentence|word)|"
    r"(?:(?<=\bone.)|(?<=\bsingle.)|(?<=\d.))(?:word|sentence|line|paragraph))"
)
_INSTRUCTION = re.compile(
    r"(?:^|[.?!,;(\n] ?)(?:please )?(?:answer|reply|respond|output|format|return|keep|use|"
    r"be|only|just|do not|don't|show|round|include|omit|avoid|limit)\b([^.?!\n]*)"
)


def changed_literal(original: str, candidate: str, old: list[Word], new: list[Word]) -> str | None:
    before, after = _plain(original), _plain(candidate)
    if not (_holds_numbers(old, new) and _holds_numbers(new, old)):
        return "it changes a number"
    if not (_holds_signs(before, after) and _holds_signs(after, before)):
        return "it changes a number"
    if _months(old) != _months(new):
        return "it changes a date"
    if any(_plain(quoted).strip(" .,?!") not in after for quoted in _quotations(original)):
        return "it changes quoted text"
    if _negations(old) != _negations(new):
        return "it changes a negation"
    if set(_FORMAT.findall(before)) != set(_FORMAT.findall(after)):
        return "it changes a format instruction"
    return None


def instruction_words(text: str) -> set[str]:
    """The words of each clause that tells the model how to reply."""
    clauses = _INSTRUCTION.findall(_plain(text))
    return {word for clause in clauses for word in re.findall(r"\w+", clause)}


def value_of(word: Word) -> str | None:
    if word.is_number:
        return re.sub(r",(?=\d{3}\b)|[a-z]+$", "", word.text)
    return None if word.text in _MAY_BE_ONE else NUMBER_WORDS.get(word.text)


def _holds_numbers(words: Sequence[Word], others: Sequence[Word]) -> bool:
    held = {"1" if word.text in _MAY_BE_ONE else value_of(word) for word in others}
    return all(value in held for word in words if (value := value_of(word)))


def _holds_signs(text: str, other: str) -> bool:
    signs, others = ({sign.replace(" ", "") for sign in _SIGNS.findall(t)} for t in (text, other))
    units = all(sign in other or name in other for sign, name in _UNITS.items() if sign in text)
    return units and signs <= others


def _months(words: Sequence[Word]) -> set[str]:
    """ "May" and "march" are verbs too, so they count only beside a number or after "in"."""
    found = set()
    for place, word in enumerate(words):
        beside = words[max(place - 1, 0) : place + 2]
        is_dated = any(w.is_number for w in beside) or beside[0].text == "in"
        for month in MONTHS:
            is_sure = word.text == month and month not in ("may", "march")
            if is_sure or (is_dated and len(word.text) > 2 and month.startswith(word.text)):
                found.add(month)
    return found


def _negations(words: Sequence[Word]) -> int:
    return sum(word.text in NEGATIONS and word.text != "nor" for word in words)


def _quotations(text: str) -> list[str]:
    quoted = ["".join(groups) for groups in _QUOTED.findall(text.replace("\u2019", "'"))]
    return quoted + _ADDRESS.findall(text)


def _plain(text: str) -> str:
    return " ".join(folded(text).casefold().split())
