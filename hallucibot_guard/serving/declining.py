"""Whether an answer says that it has none."""

import re

from hallucibot_guard.wire.completion import Completion

OPENING_CHARACTERS = 600
_SENTENCE_END = re.compile(r"(?<=[.?])\s")
_DOCUMENTS = (
    r"(?:handbook|manual|guide|documentation|docs|documents?|passages?|excerpts?|materials?"
    r"|sources?|information|context|knowledge base)\b"
)
_TELL = (
    r"(?:say|mention|specif|address|answer|state|explain|describe|cover|contain|discuss|include"
    r"|indicate|list|provide)"
)
_SILENT_DOCUMENTS = re.compile(
    rf"\b{_DOCUMENTS} (?:\w+ ){{0,3}}?(?:do(?:es)?(?: not|n't) (?:\w+ly )?{_TELL}|says? nothing)"
    rf"|(?:\bnot|n't) (?:\w+ly )?{_TELL}\w* (?:anywhere )?(?:in|by) (?:\S+ ){{0,3}}?{_DOCUMENTS}"
    rf"|\b(?:none of|nothing in) (?:\S+ ){{0,3}}?{_DOCUMENTS} (?:\w+ ){{0,3}}?{_TELL}"
    r"|\bi (?:do not|don't) see any"
)
# These tell something of the organisation, although they read like admissions.
_STATEMENTS = re.compile(
    r"\bwe (?:do|will|wo) ?(?:not|n't) (?=provide|help|assist|access)"
    r"|\bdo(?:es)?(?: not|n't) (?=need|expire|require|count|have to)",
    re.I,
)
_DENIALS = ("not", "n't", "none of")
"""Neither of those two patterns matches without one, and these are far quicker to find."""


def is_declined(completion: Completion) -> bool:
    """An answer that opens by saying that it does not know has not answered, whatever follows."""
    from hallucibot_guard.checks.sureness.words import declines  # Slow to import.

    start = completion.choices[0].lstrip()[:OPENING_CHARACTERS].replace("\u2019", "'")
    denies = any(map(start.lower().__contains__, _DENIALS))
    start = _STATEMENTS.sub("never ", start) if denies else start
    first = _SENTENCE_END.split(start, 1)[0]
    is_silent = denies and bool(_SILENT_DOCUMENTS.search(first.lower()))
    is_silent = is_silent and ", but " not in first[20:]
    return completion.refuses or is_silent or declines(first) or declines(start)
