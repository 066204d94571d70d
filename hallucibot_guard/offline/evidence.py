"""What a record shows of the conditions on a request's words.

Its text may be missing, redacted or cut, and never has what was typed around the question. But its
decision shows how the patterns of the policy in force fared on the real words.
"""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hallucibot_guard.audit.entry import MAX_LABEL, Entry
from hallucibot_guard.audit.redaction import KINDS
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.context.features import Condition
from hallucibot_guard.errors import InputError
from hallucibot_guard.policy.decide import obstacles
from hallucibot_guard.policy.load import Policy, merged_settings
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.policy.schema import PolicyFile, Rule
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.tools.text import normalised
from hallucibot_guard.tools.yamlfile import parse_yaml

_GAP = re.compile(rf"\[(?:{'|'.join(KINDS)})\]|\ufffd|…\Z(?<=.{{{MAX_LABEL}}})", re.S)
# A match counts only if it stands with each of these in the gaps.
_FILLINGS = ("", "?", "a1" * 40)


def is_altered(text: str) -> bool:
    """Whether the store redacted or cut it."""
    return bool(_GAP.search(text))


def keeps_earlier_model(entry: Entry) -> bool:
    """Of a tool turn that the policy passed. Its record has the rule that took its question."""
    return "the model that was chosen for the question" in (entry["note"] or "")


class Assumed(Condition, name="question_matches"):
    """Stands in for a condition on words, and holds when the signals list its key."""

    reads = "question"

    key: str

    def holds(self, value: str) -> bool:
        return self.key in value

    def expectation(self) -> str:
        return self.key


def assuming(signals: Signals, keys: Collection[str]) -> Signals:
    return signals.model_copy(update=dict.fromkeys(("question", "typed"), " ".join(keys)))


@dataclass(frozen=True)
class Words:
    """A rule's condition on words."""

    rule: Rule
    condition: Condition

    @cached_property
    def key(self) -> str:
        """The same in every policy that tests the same words for the same pattern."""
        return self._key(reads_typed=self.rule.may_block)

    def _key(self, *, reads_typed: bool) -> str:
        test = [self.condition.name, self.condition.expectation(), reads_typed]
        return hashlib.sha256(ascii(test).encode()).hexdigest()[:16]

    def held(self, entry: Entry, shown: Mapping[str, bool]) -> bool | None:
        """By what the record's decision has `shown`, or else by its text. None if neither tells."""
        if self.key in shown:
            return shown[self.key]
        # The question of a background request quotes earlier turns, which no block reads.
        if entry["skipped"] == "background":
            return None if self.rule.may_block else self._in_text(entry)
        # What is in the question is among the typed words, and what they lack is not in it.
        if shown.get(self._key(reads_typed=not self.rule.may_block)) == self.rule.may_block:
            return self.rule.may_block
        return self._in_text(entry)

    def _in_text(self, entry: Entry) -> bool | None:
        text = entry["question"] or ""
        if not text and entry["skipped"] != "no_question":
            return None
        if all(map(self.condition.holds, {normalised(_GAP.sub(each, text)) for each in _FILLINGS})):
            return True
        return None if self.rule.may_block or is_altered(text) else False


class Outline:
    """A policy whose conditions on words are `Assumed`, so that it can decide without the text."""

    def __init__(self, policy: Policy) -> None:
        self.words: list[Words] = []
        self.policy = replace(policy, rules=tuple(map(self._outlined, policy.rules)))

    def _outlined(self, rule: Rule) -> Rule:
        when = list(rule.when)
        for index, condition in enumerate(when):
            if condition.reads == "question":
                self.words.append(words := Words(rule, condition))
                when[index] = Assumed(key=words.key)
        return rule.model_copy(update={"when": tuple(when)})

    def shown_by(self, entry: Entry, recorded: Signals) -> dict[str, bool]:
        """For a record of this policy: the words of the rule that decided held, and those of an
        earlier rule did not, if nothing else stood in its way."""
        shown, all_hold = dict[str, bool](), assuming(recorded, [w.key for w in self.words])
        is_carried = keeps_earlier_model(entry)
        is_own = entry["mode"] != "off" and entry["rule_from"] != "baseline"
        for rule in self.policy.rules if self.words and is_own else ():
            keys = [each.key for each in rule.when if isinstance(each, Assumed)]
            if rule.name == entry["rule"] and not is_carried:
                return shown | dict.fromkeys(keys, True)
            if rule.mode != "enforce" or rule.rollout < 1:
                continue
            if not obstacles(rule, all_hold, self.policy):
                if is_carried and not rule.feature.refuses:
                    break
                shown |= dict.fromkeys(keys, False)
        return shown


def stored_outline(store: AuditStore, policy_hash: str, registry: Registry) -> Outline | None:
    """None if the store lacks that policy, or it names what no longer exists."""
    try:
        layers = [
            parse_yaml(file["text"], Path(file["name"])).validate(PolicyFile, registry=registry)
            for file in store.policy_files(policy_hash) or ()
        ]
    except InputError:
        return None
    rules = tuple(rule for layer in layers for rule in layer.rules)
    return Outline(Policy("", policy_hash, merged_settings(layers), rules, ())) if layers else None
