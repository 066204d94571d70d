"""What kind of thing a question asks for."""

from collections.abc import Sequence

from hallucibot_guard.meaning.vocabulary import ARTICLES, ASKING, AUXILIARIES, PREPOSITIONS
from hallucibot_guard.meaning.words import Word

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
