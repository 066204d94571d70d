"""Word-level tests that a rewrite still asks the same thing. They catch the gross changes."""

import re

from hallucibot_guard.question.prose import asks

_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_QUOTED = re.compile(r'["“`]([^"“”`]+)["”`]')
_NEGATION = re.compile(r"\b(?:not|no|never|none|neither|without|except|cannot)\b|n['\u2019]t\b")
_NAME_INSIDE_A_SENTENCE = re.compile(r"(?<=[^.!?:\s] )[\"'(]?([^\W\d_]{2,})")


def changed_meaning(original: str, candidate: str) -> str | None:
    """The reason to refuse the candidate, if there is one. It never quotes either text."""
    old, new = original.casefold(), candidate.casefold()
    if old.split() == new.split():
        return "it is unchanged"
    if len(candidate) > 3 * len(original) + 100:
        return "it is far longer than the question"
    if asks(original) and not asks(candidate):
        return "it answers instead of asking"
    if set(_NUMBER.findall(old)) != set(_NUMBER.findall(new)):
        return "it changes a number"
    if any(quoted not in new for quoted in _QUOTED.findall(old)):
        return "it changes quoted text"
    if bool(_NEGATION.search(old)) != bool(_NEGATION.search(new)):
        return "it changes a negation"
    if not _names(original, acronyms=True) <= set(_WORD.findall(new)):
        return "it drops a name"
    if not _names(candidate, acronyms=False) <= set(_WORD.findall(old)):
        return "it adds a name"
    return None


def _names(text: str, *, acronyms: bool) -> set[str]:
    words = _NAME_INSIDE_A_SENTENCE.findall(text)
    return {w.casefold() for w in words if w[0].isupper() and (acronyms or not w.isupper())}
