"""Which headers cross the gateway, and the ones that it adds."""

import string
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.verdicts import Verdict, latest, overall

RawHeaders = list[tuple[bytes, bytes]]

OUR_PREFIX = "x-hallucibot-"
MAX_VALUE = 1000
CREDENTIALS = frozenset(
    {"authorization", "x-api-key", "api-key", "openai-organization", "openai-project"}
)
_OF_ONE_CONNECTION = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer"}
    | {"transfer-encoding", "upgrade", "content-length", "content-encoding"}
)
_NOT_SENT_UP = _OF_ONE_CONNECTION | {"host", "cookie", "expect", "accept-encoding", "content-type"}
_NOT_SENT_DOWN = _OF_ONE_CONNECTION | {"set-cookie", "date", "alt-svc"}
_PLAIN = " " + string.punctuation.replace("%", "")


def for_upstream(headers: RawHeaders) -> list[tuple[str, str]]:
    return [
        (n.decode("latin-1"), v.decode(errors="replace"))
        for n, v in _without(headers, _NOT_SENT_UP)
    ]


def for_client(headers: Iterable[tuple[bytes, bytes]]) -> RawHeaders:
    return _without(list(headers), _NOT_SENT_DOWN)


def decision_headers(entry: Entry, doubted: Sequence[str] = ()) -> RawHeaders:
    """Values are percent-encoded, since rules and passages can have any name."""
    verdicts = entry["verdicts"]
    values = {
        "id": entry["id"],
        "action": entry["action"],
        "would": entry["decided"] if entry["mode"] == "shadow" else None,
        "risk": None if entry["risk"] is None else f"{entry['risk']:.4f}",
        "scenario": entry["scenario"],
        "skipped": entry["skipped"],
        "policy": entry["policy"],
        "rule": entry["rule"] or "none",
        "threshold": entry["threshold"],
        "passages": ",".join(entry["passage_ids"]),
        "check": overall(verdicts),
        "check-detail": ", ".join(map(_detail, latest(verdicts))),
        "doubted": None if entry["action"] == "block" else " | ".join(doubted),
    }
    return [
        (f"{OUR_PREFIX}{name}".encode(), quote(value, safe=_PLAIN)[:MAX_VALUE].strip().encode())
        for name, value in values.items()
        if value
    ]


def _detail(verdict: Verdict) -> str:
    found = f"{verdict['by']}={overall([verdict])}"
    return found + "".join(f"; {k}={verdict[k]}" for k in ("score", "reason") if k in verdict)


def _without(headers: RawHeaders, names: frozenset[str]) -> RawHeaders:
    lowered = [(name.decode("latin-1").lower(), value) for name, value in headers]
    listed = ",".join(value.decode("latin-1") for name, value in lowered if name == "connection")
    dropped = names | {name.strip() for name in listed.lower().split(",")}
    return [
        (name.encode("latin-1"), value)
        for name, value in lowered
        if name not in dropped and not name.startswith(OUR_PREFIX)
    ]
