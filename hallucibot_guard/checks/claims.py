"""Text cut into sentences, and those of an answer that assert something."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hallucibot_guard.tools.text import well_formed

MAX_WORDS, MAX_CHARACTERS = 90, 900

_END = re.compile(r"[.!?][\"'\u201d\u2019)*]{0,3}(?: ?\[[^\[\]]{1,30}\]){0,10}\s+(?=[^\s,;])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|Inc|Ltd|Co|"
    r"Corp|vs?|Fig|Vol|approx|ca?|al|pp?|e\.g|i\.e|[ap]\.m|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
    r"|^\W{0,4}\d{1,3})\Z"
)
_JSON = re.compile(r"\s*+(?:`{3}(?:json)?\s*+)?(?:\{|\[\s*+(?:[\[{\"]|[\d.-]++\s*+,|\Z)|\Z)")
SHORT_ANSWER_WORDS = 6

_SOURCES = r"(?:passage|context|document|source|text|article|information|excerpt|search result)s?"
_GIVEN = r"(?:(?:the|these|this|your|our|both|provided|given|above|available|following|news) ){0,3}"
_NUMBERED = rf"{_GIVEN}{_SOURCES}(?: (?:provided|given|above))?(?: \d+(?:,? (?:and )?\d+){{0,5}})?"
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_MARKS = re.compile(
    r" ?(?:\[\^?[^\[\]]{0,40}\d[^\[\]]{0,12}\](?:\(\S{1,300}\))?|\u3010[^\u3011]{1,60}\u3011"
    rf"|\((?:see |from |sources?: ?)?{_SOURCES} \d[^()]{{0,40}}\)|\(sources?:[^()]{{1,200}}\))",
    re.I,
)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(\S{1,500}\)")
_MARKUP = re.compile(r"^\s*(?:[-*+\u2022>]|(?:step )?\d{1,3}[.):])\s+|\*\*|__|`", re.I)
_REFERENCE = re.compile(r"\W*(?:sources?|references?|citations?)\W*(?::|$)|\[\d+\]:? ", re.I)
_LEAD_IN = re.compile(
    r"(?:(?:sure|certainly|of course|absolutely|okay|ok|well|hello|hi|hey|sorry|unfortunately"
    r"|however|additionally|furthermore|moreover|overall|therefore|in (?:summary|conclusion|short)"
    r"|i(?:'m| am) (?:so |very )?sorry|i apologi[sz]e|(?:great|good) question|thanks?(?: you)?"
    rf"|as an ai[\w ]{{0,20}}|(?:according to|based on|as (?:\w+ )?(?:in|per)|from|in) {_NUMBERED}"
    r")[,:!] (?:but )?"
    rf"|{_NUMBERED} (?:also )?(?:states?|says?|mentions?|notes?|explains?|indicates?) that "
    r"|(?:as of|according to|based on|to the best of) my [\w -]{1,40}, "
    r"|i (?:think|believe)(?: that)? )+",
    re.I,
)
_DECLINES = re.compile(
    r"(?:(?:i|we)(?: am|'m)? ?(?:really |still )?(?:do not|don't|cannot|can't|can not|could not|"
    r"couldn't|unable to|not able to|was unable to|did not|didn't) (?:know|have (?:\w+ ){0,3}"
    r"(?:information|details|access|answer|data)|find|answer|say|tell|determine|provide|see|help|"
    r"confirm|verify)|i(?: am|'m) (?:not (?:sure|aware|certain)|unsure)|i have no (?:idea|info)"
    r"|(?:unable|impossible|it is not possible) to (?:answer|determine|provide|say)"
    r"|there(?: is|'s| are) (?:no|not enough) (?:\w+ )?(?:information|mention|details)"
    r"|i(?: am|'m)? (?:do not|don't|cannot|can't|can only|not (?:able|capable|programmed)|unable)\b"
    r"|(?:[^,;]{1,200} )?(?:(?:is|are|was) not (?:\w+ly )?(?:specified|mentioned|stated|clear)"
    r"|cannot be (?:answered|determined))|[^;]{1,200},? (?:so|and) i(?: am|'m)? (?:unable|cannot)"
    r"|(?:no|not enough) information|not sure|no idea"
    rf"|(?:none of )?{_NUMBERED} (?:do(?:es)?(?: not|n't) (?:\w+ly )?(?:say|mention|provide|"
    r"specify|contain|state|include|give|offer|address|cover|hold)|(?:has|have|contains?) no))",
    re.I,
)
_GOES_ON = re.compile(r"[,;] (?:but|however,?|although|though) ", re.I)
_NUMBER_GIVEN = re.compile(r"^[^:]*?\d(?!\d*.words?)[^:]*$")
_PLEASANTRY = re.compile(
    r"(?:i )?hope (?:this|that)|(?:please )?(?:let (?:me|us) know|feel free|don't hesitate)"
    r"|if you (?:have|need) (?:any|more|further)[\w ]{0,30}(?:questions?|help|assistance)"
    r"|(?:please|kindly|if you (?:can|could)) (?:clarify|rephrase|specify|(?:provide|give) (?:me|"
    r"more|additional|further|(?:a|the) (?:specific|name|necessary)))"
    r"|(?:you (?:can|could|may)(?: always)?|i (?:would )?(?:recommend|suggest)(?: you)?) "
    r"(?:check|search|consult|refer)"
    r"|(?:i(?:'m| am|'d be| would be) )?(?:happy|glad) to"
    r"|thank(?:s| you)\b(?! to )|you(?:'re| are) welcome"
    r"|(?:that(?:'s| is) an? |what an? )?(?:great|good|excellent|interesting) question"
    r"|(?:have a (?:good|great|nice)|good luck|best regards|enjoy\b)[\w ]{0,20}\W*$"
    r"|(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|(?:hello|hi|hey)(?: there)?|"
    r"no problem|(?:i(?:'m| am) )?sorry(?: about that)?|i apologi[sz]e)\W*$"
    r"|i(?: can|'ll| will)(?: certainly)? help|here(?:'s| is| are) (?:\S+ ){0,4}"
    r"(?:summary|answer|what i found)",
    re.I,
)


def sentences(line: str) -> Iterator[str]:
    """A citation mark after the full stop stays with its sentence. A very long one is cut."""
    start = 0
    for end in [*_ends(line), len(line)]:
        yield from _bounded(line[start:end])
        start = end


def _ends(line: str) -> Iterator[int]:
    start = 0
    for end in _END.finditer(line):
        before, follows = line[max(start, end.start() - 12) : end.start()], line[end.end()]
        is_number = before.endswith("No") and follows.isdigit()
        runs_on = follows.islower() and not line[start : end.start()][-900:].islower()
        if not (runs_on or is_number or (end[0][0] == "." and _ABBREVIATION.search(before))):
            yield (start := end.end())


def settled(text: str) -> int:
    """How much of a growing answer consists of whole claims that nothing later can change.

    JSON is read as a whole, so none of it is settled.
    """
    if _JSON.match(text) or text.strip() in ("`", "``", "```j", "```js", "```jso"):
        return 0
    start = text.rfind("\n") + 1
    line = text[start:]
    if text.count("```") % 2 or line.lstrip().startswith("|"):
        return start
    return start + max((end for end in _ends(line) if line[end] != "["), default=0)


def _bounded(sentence: str) -> Iterator[str]:
    words = sentence.split()
    size = -(-len(words) // -(-len(words) // MAX_WORDS)) if words else 1
    for start in range(0, len(words), size):
        text = " ".join(words[start : start + size])
        yield from (text[at : at + MAX_CHARACTERS] for at in range(0, len(text), MAX_CHARACTERS))


@dataclass(frozen=True, slots=True)
class Claim:
    sentence: str
    """As the answer has it."""
    text: str
    """Without markup, citation marks and lead-ins."""


def claims_of(answer: str) -> list[Claim]:
    """Code, headings, questions, pleasantries and admissions of not knowing are left out."""
    found = {}
    for line in _lines(_CODE.sub("\n", well_formed(answer))):
        for sentence in sentences(line):
            if text := _asserted(sentence):
                found[text] = Claim(sentence, text)
    return list(found.values())


def hypothesis(claim: str, question: str | None) -> str:
    """ "Nine days." asserts nothing without its question."""
    is_short = len(claim.split()) <= SHORT_ANSWER_WORDS
    return f"{' '.join(question.split()[-60:])} {claim}" if question and is_short else claim


def _lines(text: str) -> Iterator[str]:
    for line in map(str.strip, text.splitlines()):
        is_heading = line.startswith("#") or re.fullmatch(r"\*\*[^*\d.]{1,60}\*\*:?", line)
        is_source = _REFERENCE.match(line) and not line.endswith(".")
        if not (is_heading or is_source):
            yield line.strip("| ")


def _asserted(sentence: str) -> str | None:
    text = _LINK.sub(r"\1", _MARKS.sub("", sentence.replace("\u2019", "'")))
    text = _without_lead_in(_MARKUP.sub("", text).strip())
    # "Feel free to call 555 0100" gives a fact, however politely.
    while _DECLINES.match(text) or (_PLEASANTRY.match(text) and not _NUMBER_GIVEN.search(text)):
        if not (rest := _GOES_ON.search(text) or re.search(r": (?=\w)", text)):
            return None
        text = _without_lead_in(text[rest.end() :])
    introduces = text.endswith(":") and (len(text.split()) < 20 or not re.search(r"\d", text))
    if introduces or text.endswith("?") or not re.search(r"\w", text):
        return None
    return text[0].upper() + text[1:]


def _without_lead_in(text: str) -> str:
    return text[lead.end() :] if (lead := _LEAD_IN.match(text)) else text
