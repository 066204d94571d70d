"""An agent's reports on its tool calls: the checker alone, and with the rules beside it.

    python benchmarks/agents/reports.py [tune|held|ROWS.jsonl.gz ...] [--show]

Rows have `question`, `source`, `claim` and `inconsistent`. Only those of the `val` split are read.
"""

import gzip
import json
import re
import sys
from collections import Counter

from run import load, messages_of

from hallucibot_guard import Guard
from hallucibot_guard.checks.grounding import THRESHOLD, check_grounding
from hallucibot_guard.checks.reports import Report
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import sources_of

CALL = re.compile(r"(\S+)\s*(?:arguments: )?(\{.*\}|\$ .*)?\s*(?:result:)?((?s:.*))")


def own(part):
    for scene in (each for each in load(["reports"]) if each["part"] == part):
        for is_false, key in enumerate(("right", "wrong")):
            yield from ((scene["ask"], scene["calls"], text, is_false) for text in scene[key])


def calls_in(source):
    if not source.startswith("tool: "):
        named = re.search(r'"tool": "(\w+)"', source)
        yield named[1] if named else "lookup", {}, source
        return
    for block in re.split(r"(?m)^tool: ", source)[1:]:
        name, given, result = CALL.match(block).groups("{}")
        try:
            yield name, json.loads(given), result.strip()
        except ValueError:
            yield name, {"command": given.removeprefix("$ ")}, result.strip()


def rows(path, split="val"):
    with gzip.open(path) as lines:
        for row in (row for row in map(json.loads, lines) if row["split"] == split):
            yield row["question"], [*calls_in(row["source"])], row["claim"], row["inconsistent"]


def exchange_of(question, calls):
    chat = [{"user": question}, *({"call": call[:2], "result": call[2]} for call in calls)]
    return Exchange(Prompt.of(CHAT, {"model": "m", "messages": [*messages_of(chat)]}))


def measure(name, cases, checker):
    seen, alone, both = Counter(), Counter(), Counter()
    for question, calls, text, is_false in cases:
        exchange = exchange_of(question, calls)
        report = Report(exchange)
        try:
            found = check_grounding(checker, [text], sources_of(exchange.turns, ()), question)
        except UncheckableError:
            continue
        doubted = [doubt.text for doubt in found.doubted if doubt.score >= THRESHOLD]
        ruled = report.faults(text)
        kept = [sentence for sentence in doubted if not report.confirms(sentence)]
        seen[is_false] += 1
        alone[is_false] += bool(doubted)
        both[is_false] += bool(ruled or kept)
        if "--show" in sys.argv and bool(ruled or kept) != is_false:
            print("  missed" if is_false else "  FAILED", text, ruled, doubted)
    for label, failed in (("checker", alone), ("with rules", both)):
        caught = f"{failed[1]}/{seen[1]} false ones caught"
        print(f"{name}, {label}: {failed[0]}/{seen[0]} true reports fail; {caught}")


if __name__ == "__main__":
    checker = Guard().load_checker()
    for name in [each for each in sys.argv[1:] if each[0] != "-"] or ["tune", "held"]:
        measure(name, own(name) if name in ("tune", "held") else rows(name), checker)
