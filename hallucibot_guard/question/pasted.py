"""A short document that was pasted into a message with nothing to mark it, such as an invoice."""

import re

from hallucibot_guard.question.marks import asks, only_instructs
from hallucibot_guard.question.region import MIN_DOCUMENT, blank_harness
from hallucibot_guard.question.setting import is_own_story

MIN_CHARACTERS, MAX_LINE = 30, 300
_KINDS = (
    "invoice|receipt|bill|statement|order|quote|e-?mail|letter|memo|notice|notes?|message|ticket|"
    "text|document|passage|excerpt|extract|paragraph|article|clause|contract|policy|table|list|"
    "report|record|form|transcript|review|listing|itinerary|booking|payslip|data|log"
)
_POINTS = re.compile(
    rf"\b(?:(?:this|these|here(?: is|'s| are)(?: an?| the| my| our)?|following|attached|pasted)"
    rf"(?: \w{{1,20}})? (?:{_KINDS})|(?:{_KINDS}) (?:below|above))\b"
    r"|^\W{0,9}(?:please )?(?:extract|summari[sz]e|parse)\b",
    re.I,
)
_FIELD = re.compile(r"[^:]{2,40}:[ \t]+\S|.*(?:[$€£¥] ?\d|\d[.,]\d\d\b|\t| {2}| \| )")
_CODE = re.compile(r"```(?!text|txt|json|csv|xml)\w")


def pasted_in(message: str, instructions: str = "") -> str:
    """It is laid out as a record is, or is set apart from words that point to it, there or in
    the system's `instructions`. What users tell of themselves is neither. Empty if there is none.
    """
    lines = [line.strip() for line in blank_harness(message).splitlines() if line.strip()]
    if not lines or _CODE.search(message):
        return ""
    lead, colon, rest = lines[0].partition(": ")
    if colon and (asks(lead) or _POINTS.search(lead[:MAX_LINE])):
        lines[:1] = [lead, rest]
    ends = [line for line in dict.fromkeys([lines[0], lines[-1]]) if len(line) <= MAX_LINE]
    asking = [line for line in ends if asks(line) or _POINTS.search(line)]
    document = "\n".join(kept := [line for line in lines if line not in asking])
    fields = sum(bool(_FIELD.match(line[:MAX_LINE])) for line in kept[:100])
    is_pointed_to = any(map(_POINTS.search, asking or [instructions[:1000]]))
    is_long = len(document) >= MIN_DOCUMENT and not only_instructs(document)
    is_long = is_long and not is_own_story(document, " ".join(asking))
    is_document = fields >= 2 or is_pointed_to or is_long
    return document if is_document and len(document) >= MIN_CHARACTERS else ""
