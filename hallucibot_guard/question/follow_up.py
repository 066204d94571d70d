"""Questions whose subject stands in an earlier turn, and a wording that can be scored alone."""

import re
from collections.abc import Sequence
from itertools import islice

from hallucibot_guard.question.types import Turn, last_user_turn
from hallucibot_guard.tools.text import normalised

MAX_TURNS, TURN_CHARACTERS = 6, 1500

_GOES_ON = re.compile(r"(?:and|but|so|also|what about|how about|what if)\b", re.I)
_POINTS_BACK = re.compile(
    r"\b(?:he|she|it|they|him|her|them|his|its|their|that|those|there)\b", re.I
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w")
MAX_WORDS, MAX_LENGTH = 20, 600

_OPENING = re.compile(r"(?:(?:and|but|so|also|ok|okay|thanks|then|great)\b[\s,.!]*){1,3}", re.I)
_ELLIPSIS = re.compile(r"(?:(?:what|how) about|in|for|at|on|with|the|before|after)\b", re.I)
_ASKS = re.compile(
    r"(?:\w+ )?(?:who\w*|what|when|where|which|why|how)\b|(?:is|are|was|were|did|does|do|has|"
    r"have|had|can|could|will|tell me)\b",
    re.I,
)
_PERSON = re.compile(r"\b(?:he|she|him|her|his)\b", re.I)
_THING = re.compile(r"\b(?:it|its|they|them|their)\b|\b(?:there|that)(?=\W*$)", re.I)
# "Is it safe to...", "what time is it", or a remark to the assistant.
_NO_REFERENCE = re.compile(
    r"\byour?\b|\bit\b.{0,40}\b(?:to|that)\s\w|\b(?:time|day|date) is it|\bit going\b", re.I
)
_FULL_NAME = re.compile(
    r"(?:\d{4} )?[A-ZÀ-Þ][\w'-]*(?:\.(?<=\b\w\.))?"
    r"(?: (?:(?:of|the|de|del|da|van|von|la) ){0,2}[A-ZÀ-Þ][\w'-]*(?:\.(?<=\b\w\.))?){0,6}"
)
_SENTENCE_OPENERS = re.compile(
    r"(?:Who|What|When|Where|Which|Why|How|Is|Are|Was|Were|Did|Does|Do|Can|Could|Tell|Write|Give|"
    r"Name|List|Explain|Describe|Please|The|An?|It|That|This|He|She|They|In|On|I|Yes|No|Sure|And|"
    r"Hi|Hello|Thanks|According)(?:'\w+)?(?: |$)"
)
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|did|does|do|has|have|had|can|could|will)\b", re.I)


def earlier_turns(turns: Sequence[Turn]) -> list[Turn]:
    """The last few things said before the question. Of a long one, its two ends."""
    before = reversed(turns[: last_user_turn(turns) or 0])
    said = (turn for turn in before if turn.role in ("user", "assistant") and any(turn.parts))
    return [Turn(turn.role, (ends(turn.as_sent),)) for turn in islice(said, MAX_TURNS)][::-1]


def points_back(text: str) -> bool:
    return bool(_GOES_ON.match(text) or (_POINTS_BACK.search(text) and not _NAME.search(text)))


def may_lack_subject(text: str) -> bool:
    return bool(_GOES_ON.match(text) or _POINTS_BACK.search(text) or not _NAME.search(text))


def ends(text: str, characters: int = TURN_CHARACTERS) -> str:
    half = characters // 2
    return normalised(text if len(text) <= characters else f"{text[:half]} … {text[-half:]}")


def standalone(text: str, exchanges: Sequence[tuple[str, str]]) -> str | None:
    """None unless it leans on `exchanges`: the earlier questions, each with its answer."""
    asked = answer = ""
    for earlier, reply in exchanges:
        asked, answer = _joined(earlier, asked, answer) or earlier, reply
    return _joined(text, asked, answer)


def _joined(text: str, asked: str, answer: str) -> str | None:
    if not asked or len(text) > MAX_LENGTH or len(text.split()) > MAX_WORDS:
        return None
    opening = _OPENING.match(text)
    bare, asked = text[opening.end() if opening else 0 :], asked[-MAX_LENGTH:]
    if _NO_REFERENCE.search(bare):
        return None
    pronoun = _PERSON.search(bare) or _THING.search(bare)
    if pronoun and (_ASKS.match(bare) or "?" in bare) and not _has_own_subject(bare, pronoun):
        if not (name := _subject(asked, answer, is_person=pronoun.re is _PERSON)):
            return f"{asked} {bare}"
        word = pronoun[0].lower()
        owns = word in ("his", "its", "their") or (word == "her" and bare[pronoun.end() :][2:])
        name = f"{name}'s" if owns else f"in {name}" if word == "there" else name
        return bare[:1].upper() + bare[1 : pronoun.start()] + name + bare[pronoun.end() :]
    goes_on = (opening and "?" in bare) or "about" in bare[:10].lower()
    return f"{asked} {bare}" if goes_on and _ELLIPSIS.match(bare) else None


def _has_own_subject(text: str, pronoun: re.Match[str]) -> bool:
    """As "cats" in "why do cats lick their paws"."""
    before = text[: pronoun.start()]
    verb = _AUXILIARY.search(before)
    between = before[verb.end() :] if verb else before.partition(" ")[2]
    return not before or bool(_names(before)) or len(between.split()) >= (2 if verb else 4)


def _subject(asked: str, answer: str, *, is_person: bool) -> str | None:
    named = sorted(_names(asked), key=lambda name: -len(name.split()))
    answered = [name for name in _names(answer[:MAX_LENGTH]) if name not in asked]
    is_about_them = re.match(r"who (?:is|was) (?!the\b)", asked, re.I)
    asks_for_one = re.match(r"who\b", asked, re.I) and not is_about_them
    if is_person and (asks_for_one or not named):
        return answered[0] if answered else None
    return named[0] if named else None


def _names(text: str) -> list[str]:
    found = (match[0] for match in _FULL_NAME.finditer(text))
    trimmed = (n[opener.end() :] if (opener := _SENTENCE_OPENERS.match(n)) else n for n in found)
    return [name.removesuffix("'s") for name in trimmed if name[:1].isupper() or name[:1].isdigit()]
