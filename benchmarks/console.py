"""How long the console's queries take on a large store, which this fills with made-up records.

Usage: python benchmarks/console.py DATABASE_URL [RECORDS]
"""

import random
import sys
import time
from datetime import UTC, datetime, timedelta

from hallucibot_gateway.console.overview import Overview
from hallucibot_gateway.console.views import listing
from hallucibot_guard.audit.entry import Retention, timestamp, to_entry
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.audit.store import AuditStore, Filter

BATCH, DAYS = 5000, 30


def fill(store: AuditStore, count: int) -> None:
    dice, start = random.Random(0), datetime.now(UTC) - timedelta(days=DAYS)
    record = AuditRecord(raw_outputs={f"output_{n}": 1 / 3 for n in range(9)}, status=200)
    base = to_entry(record, Retention(), ())

    def entry(number: int) -> dict:
        action = dice.choices(["pass", "escalate", "block"], [90, 9, 1])[0]
        return base | {
            "id": dice.randbytes(16).hex(),
            "time": timestamp(start + timedelta(days=DAYS * number / count)),
            "team": f"team-{dice.randrange(5)}",
            "user": f"user-{dice.randrange(5000)}",
            "action": action,
            "decided": action,
            "risk": round(dice.random(), 4),
            "question": f"What is known of the item with the number {number} in our catalogue?",
        }

    for first in range(0, count, BATCH):
        store.write([entry(number) for number in range(first, min(first + BATCH, count))])


def main() -> None:
    store, now = AuditStore(sys.argv[1]), datetime.now(UTC)
    if not next(store.search(Filter()), None):
        fill(store, int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
    overview, week = Overview(store), Filter(since=now - timedelta(days=7))

    def to_the_end(where: Filter) -> None:
        place = None
        while after := listing(store, where, place)["next"]:
            place = tuple(after.split("_"))

    deep = (timestamp(now - timedelta(days=DAYS - 1)), "")
    queries = {
        "first page": lambda: listing(store, Filter(), None),
        "a page near the oldest": lambda: listing(store, Filter(), deep),
        "one user": lambda: listing(store, Filter(user="user-7"), None),
        "team, action, risk": lambda: listing(
            store, Filter("team-1", None, ["block"], None, 0.9), None
        ),
        "absent text, first answer": lambda: listing(store, Filter(text="zebra"), None),
        "absent text, to the end": lambda: to_the_end(Filter(text="zebra")),
        "overview of a week": lambda: overview.figures(week),
        "overview of all": lambda: overview.figures(Filter()),
        "the same again": lambda: overview.figures(Filter()),
    }
    for name, query in queries.items():
        began = time.perf_counter()
        query()
        print(f"{name:<28}{1000 * (time.perf_counter() - began):>8.0f} ms")


if __name__ == "__main__":
    main()
