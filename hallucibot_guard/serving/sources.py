"""The documents behind an answer, as a client is shown them."""

import json
import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from hallucibot_guard.checks.claims import sentences
from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.pipeline.answer import is_prose
from hallucibot_guard.question.types import Passage
from hallucibot_guard.retrieval.ranker import passage_terms, terms_of
from hallucibot_guard.serving.declining import is_declined
from hallucibot_guard.tools.text import shorten

MAX_TITLE, MAX_URL, MAX_HEADER = 120, 1000, 1800
MAX_READ, BEST = 20_000, 3
_MARKUP = re.compile(r"[\\`*_\[\]<>&~$]")
_WEB_OR_RELATIVE = re.compile(r"https?://|[^:/?#]*(?:[/?#]|\Z)", re.I)
_STARTS_AS_JSON = re.compile(r'\s*+(?:```json\b|\{\s*+"|\[\s*+[{"])')
Source = dict[str, str | None]


def sources_header(passages: Iterable[Passage]) -> str:
    """JSON that reads the same with or without percent-decoding. It is never cut within."""
    listed, room = [], MAX_HEADER - 1
    for source in _sources(passages):
        item = json.dumps(source, separators=(",", ":")).replace("%", "\\u0025")
        if len(item) < room:
            listed.append(item)
            room -= len(item) + 1
    return f"[{','.join(listed)}]" if listed else ""


def sources_paragraph(attempt: Attempt) -> str:
    """In Markdown, for a rule with `show_sources`."""
    sent, completion = attempt.sent, attempt.completion
    if not (sent.passages and completion.text.strip()) or completion.error:
        return ""
    if not is_prose(attempt) or _STARTS_AS_JSON.match(completion.text) or is_declined(completion):
        return ""
    return "\n".join(["Sources:", *map(_list_item, _sources(_used(attempt)))])


def _used(attempt: Attempt) -> Sequence[Passage]:
    """Those that a check found to support the answer. Else, for each sentence, the one that has
    most of its words. An answer in another language shares none, and gets the best matches."""
    passages = attempt.sent.passages
    ids = {each.source for v in attempt.verdicts if v.finding for each in v.finding.supported}
    if supporting := [each for each in passages if each.id in ids]:
        return supporting
    held, places = [set(passage_terms(each)) for each in passages], set[int]()
    for sentence in sentences(attempt.completion.text[:MAX_READ]):
        words = set(terms_of(sentence))
        shared = [len(words & terms) for terms in held]
        if max(shared) >= max(2, len(words) / 2):
            places.add(shared.index(max(shared)))
    return [passages[place] for place in sorted(places)] or passages[:BEST]


def _sources(passages: Iterable[Passage]) -> list[Source]:
    """Passages of one section count once."""
    found = ((shorten((p.title or "").strip() or p.id, MAX_TITLE), _link(p.url)) for p in passages)
    return [{"title": title, "url": url} for title, url in dict.fromkeys(found)]


def _link(url: str | None) -> str | None:
    """None for one that could run code, such as `javascript:`."""
    if not (url := (url or "").strip()) or len(url) > MAX_URL or not _WEB_OR_RELATIVE.match(url):
        return None
    return quote(url, safe="%/:?#@!$&+,;=", errors="replace")


def _list_item(source: Source) -> str:
    title = _MARKUP.sub(r"\\\g<0>", source["title"] or "")
    return f"- [{title}]({source['url']})" if source["url"] else f"- {title}"
