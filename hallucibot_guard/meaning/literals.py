"""What a rewording must repeat: numbers, dates, quotations, negations, and the kind of answer."""

import re
from collections.abc import Sequence

from hallucibot_guard.meaning.vocabulary import (
    ARTICLES,
    ASKING,
    AUXILIARIES,
    MONTHS,
    NEGATIONS,
    PREPOSITIONS,
)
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
_BY_WORD = {
    **dict.fromkeys(("who", "whom", "whose"), "person"),
    **{"when": "time", "where": "place", "why": "reason", "how": "way"},
}
_BY_NOUN = {
    noun: kind
    for kind, nouns in {
        "time": "year date day time month century decade",
        "place": "location place city town",
        "person": "person individual actor actress singer artist author",
        "reason": "reason",
        "amount": "number amount count total size",
    }.items()
    for noun in nouns.split()
}
_POLITE = frozenset({"you", "someone", "anyone", "i", "we"})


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


def asked_for(words: Sequence[Word]) -> set[str]:
    """Empty when it cannot be told, as after a bare "what"."""
    kinds = set()
    asking = [place for place, word in enumerate(words) if word.text in ASKING]
    for place in asking:
        word, following = words[place], [w.text for w in words[place + 1 : place + 2]]
        after_preposition = place > 0 and words[place - 1].text in PREPOSITIONS
        leads = word.opens_clause or after_preposition or place == len(words) - 1
        if word.text in ("what", "which"):
            kinds.add(_kind_named(words[place + 1 : place + 6]))
        elif word.text == "how" and following and following[0] not in AUXILIARIES | {"to"}:
            kinds |= {"amount", "time"} if following == ["long"] else {"amount"}
        elif leads:
            kinds.add(_BY_WORD[word.text])
        else:
            kinds.add("anything")
        if place == 0:
            break
    opens_with_verb = len(words) > 1 and words[0].text in AUXILIARIES
    offers_choice = any(word.text == "or" for word in words)
    if opens_with_verb and not (asking or offers_choice or words[1].text in _POLITE):
        return {"yes or no"}
    return kinds


def _kind_named(words: Sequence[Word]) -> str:
    """As in "which year", and "what is the date of"."""
    texts = [w.text for w in words if w.text not in AUXILIARIES | ARTICLES | {"exact"}]
    is_head = bool(words) and texts[:1] == [words[0].text]
    return _BY_NOUN.get(texts[0], "anything") if is_head or texts[1:2] == ["of"] else "anything"


def asks_otherwise(old: Sequence[Word], new: Sequence[Word]) -> bool:
    before, after = asked_for(old), asked_for(new)
    if not (before and after):
        return False
    if "yes or no" in before | after:
        return before != after
    return "anything" not in before | after and before.isdisjoint(after)
