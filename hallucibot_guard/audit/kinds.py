"""What became of a request, in the few values that the console counts and filters by.

The store keeps them beside each record and indexes them, so that counting reads no record.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import orjson

from hallucibot_guard.audit.record import NOT_SAMPLED, UNKNOWN, overall

MAX_NAME, MAX_BYTES = 200, 2000
CLIENT_LEFT = 499
FAILED, LEFT = "failed", "left"
DONE, WOULD, TRIED, UNANSWERED, FLAGGED = "+", "?", "#", "unanswered", "flagged"
"""Tags. The first three stand before the name of an action or a rule."""
_NO_ACTIONS = ("relay", "reject", "score", "feedback")
Fate = Literal["acted", "would", "passed"]
Fields = Mapping[str, Any]


class Trial(NamedTuple):
    """A rule that matched and was only recorded."""

    rule: str
    origin: str
    would: tuple[str, ...]
    is_rollout: bool


class Kind(NamedTuple):
    team: str | None
    action: str
    trouble: str | None
    """`failed` when the client got an error that is no block, and `left` when it did not wait."""
    is_shadow: bool
    rule: str | None
    rule_from: str | None
    decided: str | None
    done: tuple[str, ...]
    rule_would: tuple[str, ...]
    trials: tuple[Trial, ...]
    candidate: str | None
    """What the candidate policy decided."""
    verdict: str | None
    fate: Fate | None
    """Whether the guard acted on the first answer, or would have. None if there was no answer."""
    is_changed: bool
    """The LLM got another request than the client's."""
    is_redone: bool
    is_unsampled: bool
    is_unpriced: bool
    guard_failed: bool

    @property
    def shown(self) -> str:
        return self.trouble or self.action

    @property
    def would(self) -> tuple[str, ...]:
        """What was not done, and would have been without shadow mode or a rollout."""
        tried = (action for trial in self.trials for action in trial.would)
        return _unique(each for each in (*self.rule_would, *tried) if each not in self.done)

    @property
    def gave_way(self) -> bool:
        """An action was decided on in earnest, and found nothing to do or failed."""
        is_due = not self.is_shadow and self.decided not in (None, "pass", UNKNOWN)
        return is_due and self.decided not in self.done


def kind_of(entry: Fields) -> Kind:
    verdicts, action, decided = entry["verdicts"] or (), entry["action"], entry["decided"]
    is_shadow = entry["mode"] == "shadow" and entry["rule_from"] != "baseline"
    reactions = [each["acted"] for each in verdicts if each.get("acted")]
    done = _unique(entry["actions"] or _derived(entry, reactions))
    has_another_model = entry["model_used"] not in (None, entry["model"])
    kind = Kind(
        team=_name(entry["team"]),
        action=_name(action) or "pass",
        trouble=_trouble(entry),
        is_shadow=is_shadow,
        rule=_name(entry["rule"]),
        rule_from=entry["rule_from"],
        decided=_name(decided),
        done=done,
        rule_would=_unique([decided, entry["would_react"]]) if is_shadow else (),
        trials=tuple(map(_trial, entry["trials"] or ())),
        candidate=(entry["candidate_decision"] or {}).get("decided"),
        verdict=overall(verdicts),
        fate=None,
        is_changed=bool({*done} - {"warn", "block"} - ({*reactions} - {decided})),
        is_redone=any(each["attempt"] > 1 for each in verdicts),
        is_unsampled=any(each.get("reason") == NOT_SAMPLED for each in verdicts),
        is_unpriced=entry["extra_cost"] is None
        and bool(entry["extra_tokens"] or has_another_model),
        guard_failed=entry["failed_stage"] in ("score", "act", "check"),
    )
    if kind.trouble or decided is None or not (entry["model_used"] or entry["upstream"]):
        return kind
    would = any(each != UNKNOWN for each in kind.would)
    fate: Fate = "acted" if reactions or "warn" in done else "would" if would else "passed"
    return kind._replace(fate=fate)


def tags_of(kind: Kind, entry: Fields) -> str:
    tags = [
        *(DONE + each for each in dict.fromkeys((*kind.done, kind.shown))),
        *[DONE + kind.action] * (kind.action in ("relay", "reject") and bool(kind.trouble)),
        *(WOULD + each for each in kind.would),
        *(TRIED + trial.rule for trial in kind.trials),
        *[UNANSWERED] * (entry["answered"] is False),
        *[FLAGGED] * (kind.fate in ("acted", "would")),
    ]
    return f"|{'|'.join(tags)[: MAX_BYTES // 4]}|"


@lru_cache(maxsize=1024)
def encoded(kind: Kind) -> str:
    """PostgreSQL indexes no longer value, so some trials may be left out."""
    data = orjson.dumps([int(v) if isinstance(v, bool) else v for v in kind], default=tuple)
    if len(data) > MAX_BYTES and kind.trials:
        return encoded(kind._replace(trials=kind.trials[:-1]))
    return data.decode()


@lru_cache(maxsize=8192)
def decoded(text: str) -> Kind:
    kind = Kind(*orjson.loads(text))
    trials = (
        Trial(rule, origin, tuple(would), bool(out)) for rule, origin, would, out in kind.trials
    )
    return kind._replace(
        done=tuple(kind.done), rule_would=tuple(kind.rule_would), trials=tuple(trials)
    )


def was_helped(entry: Fields) -> bool:
    """Whether the question went to the LLM in other words, or with passages."""
    was_rewritten = entry["decided"] == "rewrite" and any(
        not candidate["refused"] for candidate in entry["candidates"]
    )
    is_enforced = entry["mode"] != "shadow" or entry["rule_from"] == "baseline"
    had_passages = entry["decided"] != "pass" and entry["passage_ids"] and is_enforced
    return bool(was_rewritten or had_passages)


def _derived(entry: Fields, reactions: list[str]) -> list[str]:
    """A record of schema 3 or before names only the last thing that was done."""
    first = entry["decided"] if entry["action"] != "pass" and reactions else None
    is_moved = first == "escalate" and entry["model_used"] != entry["model"]
    earlier = [first] if first and (is_moved or was_helped(entry)) else []
    return [each for each in (*earlier, *reactions, entry["action"]) if each not in _NO_ACTIONS]


def _trouble(entry: Fields) -> str | None:
    if (status := entry["status"] or 0) == CLIENT_LEFT:
        return LEFT
    is_error = status >= 400 and entry["action"] not in ("block", "reject")
    return FAILED if is_error or entry["outcome"] == "failed" else None


def _trial(row: Fields) -> Trial:
    would = _unique([row["action"], row.get("then")])
    return Trial(row["rule"][:MAX_NAME], row["from"], would, bool(row.get("rollout")))


def _unique(actions: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each[:MAX_NAME] for each in actions if each and each != "pass"))


def _name(name: str | None) -> str | None:
    return name[:MAX_NAME] if name else None
