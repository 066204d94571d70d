"""Four questions through the stock OpenAI SDK, and what the guard did with each."""

import textwrap
from collections.abc import Iterator

from openai import OpenAI

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.store import AuditStore

QUESTIONS = (
    "What is the boiling point of water?",
    "How many days of annual leave do I get?",
    "where did the term red tape come from",
    "On what day, month and year did the painter Ivana Kobilca open her first solo exhibition?",
)


def ask(client: OpenAI, model: str, question: str, store: AuditStore) -> list[tuple[str, str]]:
    raw = client.chat.completions.with_raw_response.create(
        model=model, messages=[{"role": "user", "content": question}], max_tokens=60
    )
    answer = raw.parse().choices[0].message.content or ""
    (record,) = store.find(raw.headers["x-hallucibot-id"])
    return [*_what_happened(record), ("answer", textwrap.shorten(answer, 300))]


def _what_happened(record: Entry) -> Iterator[tuple[str, str]]:
    risk = (
        f"not scored ({record['skipped']})" if record["risk"] is None else f"{record['risk']:.2f}"
    )
    yield "risk", risk
    yield "decided", record["decided"].upper() + (f" (rule {r})" if (r := record["rule"]) else "")
    for candidate in record["candidates"]:
        new_risk = "" if candidate["risk"] is None else f" (risk {candidate['risk']:.2f})"
        yield "proposed", textwrap.shorten(candidate["text"] or "nothing usable", 200) + new_risk
    if record["action"] != record["decided"]:
        yield "done", f"{record['action']}, because {record['note'] or record['error']}"
    elif record["action"] == "rewrite":
        yield "done", f"the model was asked: {record['rewritten_question']}"
    elif record["action"] == "escalate":
        yield "done", f"added the passages {', '.join(record['passage_ids'])}"
    elif record["action"] == "block":
        yield "done", "refused, with no call to the model"
    else:
        yield "done", "forwarded byte for byte"
