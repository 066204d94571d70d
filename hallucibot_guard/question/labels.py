"""Prompts that label their question, as LangChain's and LlamaIndex's do."""

import re

from hallucibot_guard.question import marks
from hallucibot_guard.question.region import Region

MIN_UNLABELLED_CONTEXT = 200

_LABEL = re.compile(
    r"^[ \t]{0,4}(?:(?P<asked>(?:User )?(?:Question|Query)|QUESTION|User question"
    r"|The original (?:query|question) is as follows):"
    r"|(?P<condensed>Follow Up Input:|<Follow Up Message>)"
    r"|(?P<answered>(?:Answer|FINAL ANSWER):[ \t]*\S))",
    re.M,
)
_CUE = re.compile(
    r"\n[ \t]{0,4}(?:(?:\w{1,10} )?Answer:|Standalone question:|<Standalone question>)\Z", re.I
)
_EARLIER_ANSWER = re.compile(r"^(?:Original Answer|We have provided an existing answer):", re.M)


def by_labels(region: Region) -> Region:
    text = region.text
    cue = _CUE.search(text, max(0, len(text) - 40))
    last = cue.start() if cue else len(text)
    if not (label := _question_label(text, last)):
        return region
    start = label.end()
    if label["condensed"]:
        return region.narrow(start, last)
    stops = (marks.CONTEXT_LABEL, marks.FENCE, _EARLIER_ANSWER)
    end = min([last, *(stop.start() for each in stops if (stop := each.search(text, start, last)))])
    after, before = text[end:last], text[: label.start()]
    if sources := marks.marked_sources(f"Documents\n{after}"):
        return region.narrow(start, end, sources)
    sources = marks.marked_sources(before)
    if not (sources or region.sources or marks.only_instructs(before)):
        rest = marks.without_lead_in(before)
        is_template = rest != before.strip() or (cue and "Helpful" in cue[0])
        sources = [rest] if is_template or len(rest) >= MIN_UNLABELLED_CONTEXT else []
    return region.narrow(start, end if _EARLIER_ANSWER.match(after) else last, sources)


def _question_label(text: str, last: int) -> re.Match[str] | None:
    """The last one that is not answered: the others are examples, or part of a document."""
    open_labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(text, 0, last):
        if not label["answered"]:
            open_labels.append(label)
        elif open_labels and not _has_documents(text, open_labels[-1], label):
            open_labels.pop()
    if open_labels and "original" in open_labels[0][0]:
        return open_labels[0]
    return open_labels[-1] if open_labels else None


def _has_documents(text: str, label: re.Match[str], answer: re.Match[str]) -> bool:
    """Then the answer stands in them, unless it closes an example."""
    end = min(answer.start(), label.end() + 2000)
    return "FINAL" not in answer[0] and bool(marks.CONTEXT_LABEL.search(text, label.end(), end))
