"""The parts of a reply that name something only to deny it."""

import re
from collections.abc import Callable, Iterator

_CLAUSE_END = re.compile(
    r"([,;:.!?](?=[\s*\"']|$)|[\n(\u2013\u2014]|(?<!\b[A-Z])\)| - "
    r"|\b(?:but|however|although|though|while|whereas|because|since|until|till|unless|except)\b)",
    re.I,
)
NEGATION = re.compile(
    r"\b(?:not|cannot|never|neither|nor|no longer|unlike|(?:rather|(?<!no )(?<!one )other) than"
    r"|instead of|as opposed to|mistaken for|confused with)\b|n['\u2019]t\b",
    re.I,
)
# "Not only", "if I'm not mistaken", "isn't it" and the like deny nothing.
_HARMLESS = re.compile(
    r" (?:\S+ )?(?:only|just|sure|certain|mistaken|know|reali[sz]e|surpris\w+|forget|doubt)\b"
    r"| (?:it|that) (?!is\b|was\b)",
    re.I,
)
_TITLE_CASE = re.compile(r"\W*[A-Z][a-z]")
_THINK = re.compile(r" (?:think|believe|say)\b.*", re.I)
# As in "the one that has no moons is Venus", or "not Sydney it's Canberra".
_GOES_ON = re.compile(r"\b(?:is|are|was|were|it['\u2019]s|and|so|when|which|who|than|as \w+ as)\b")
_LISTED = re.compile(r"(?:, \w+(?: \w+)?){1,5},? n?or \w+(?: [A-Z]\w+)?")
_IS = re.compile(r"\b(?:is|are|was|were|do|does|did|has|have|had)\b(?: \w+ly)? ?$", re.I)
_IS_WRONG = re.compile(
    r"\b(?:is|be) (?:\w+ )?(?:wrong|incorrect|misconception|myth|common guess)\W*$", re.I
)
_OTHERS_THINK = re.compile(
    r"\b(?:many|most|some|people|you|often|commonly)\b(?: \w+){0,2} "
    r"(?:think|thought|assumed?|guess|say|believed?|expect)\b",
    re.I,
)
_CORRECTION = re.compile(r"\W*(?:but|however)\b[^.]{0,60}?\b(?:it|actually|answer|really)\b", re.I)


def denials(text: str, question: str, restates: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """Their spans, in order of their starts. `restates` tells whether some words only say what
    was asked for, as "the capital" does in "Canberra is not the capital"."""
    end, is_negative = 0, NEGATION.search(question)
    for clause in _CLAUSE_END.split(text):
        start, end = end, end + len(clause)
        is_corrected = _OTHERS_THINK.search(clause) and _CORRECTION.match(text, end, end + 100)
        if is_corrected or _IS_WRONG.search(clause):
            yield start, end
            continue
        done = 0
        while found := NEGATION.search(clause, done):
            done = found.end()
            # Within a clause, it may echo the question, or be part of a title.
            before = clause[max(0, found.start() - 30) : found.start()]
            lead, _, opening = before.rpartition(" ")
            is_quoted = is_negative or _TITLE_CASE.match(opening + found[0])
            if (is_quoted and lead.strip()) or _HARMLESS.match(clause, done):
                continue
            goes_on = None if _THINK.match(clause, done) else _GOES_ON.search(clause, done)
            done = goes_on.start() if goes_on else len(clause)
            if (verb := _IS.search(before)) and restates(clause[found.end() : done]):
                yield start, start + found.start() - len(verb[0])
            listed = None if goes_on else _LISTED.match(text, end)
            yield start + found.start(), listed.end() if listed else start + done
