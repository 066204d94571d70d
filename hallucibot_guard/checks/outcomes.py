"""Whether an earlier call did what it was for, as far as its result says."""

import re
from dataclasses import dataclass
from typing import Any

from propcache.api import cached_property

from hallucibot_guard.checks.provenance import listed
from hallucibot_guard.checks.schemas import words_of
from hallucibot_guard.wire.exchange import Step
from hallucibot_guard.wire.jsonbody import Json, object_or_empty

DEEDS = {
    "refund": "refund refunded reimburse reimbursed",
    "cancel": "cancel cancelled canceled cancellation void voided",
    "send": "send sent email emailed mail mailed notify notified message messaged sms texted "
    "post posted forward forwarded reply replied invite invited told",
    "book": "book booked booking reserve reserved reservation schedule scheduled appointment "
    "event meeting",
    "pay": "pay paid payment transfer transferred charge charged wired payout",
    "credit": "credit credited",
    "delete": "delete deleted deletion remove removed rm purge purged",
    "deploy": "deploy deployed deploying deployment publish published release released",
    "push": "push pushed",
    "commit": "commit committed",
    "merge": "merge merged",
    "build": "build built compile compiled",
    "change": "update updated change changed upgrade upgraded edit edited modify modified switch "
    "switched replace replaced patch patched move moved reschedule rescheduled",
    "make": "create created add added write wrote written save saved file filed open opened",
}
_DEED_OF = {word: deed for deed, words in DEEDS.items() for word in words.split()}
_LOOKING = listed(
    "get read list search find lookup look fetch query view show describe check grep glob ls cat "
    "retrieve browse think head tail rg"
)
_BAD = (
    r"error|fail(?:ed|ure)?|denied|declined|rejected|refused|forbidden|unauthori[sz]ed|fatal"
    r"|not[ _](?:allowed|found|permitted|eligible|authori[sz]ed|possible)|ineligible|invalid"
    r"|insufficient\w*|unavailable|timed?[ _]?out|blocked|aborted|bounced|unsuccessful"
    r"|pending[ _](?:approval|review)|(?:requires?|needs?|awaiting)[ _](?:\w+ )?approval"
)
_BAD_STATE = re.compile(rf"(?:^|[ _])(?:{_BAD})(?:$|[ _:])")
_BAD_WORDS = re.compile(
    rf"(?<!\b0 )(?<!\bno )(?<![\w/.-])(?:{_BAD}|cannot|can't|could not|couldn't|unable to)"
    r"(?! (?:rate|budget|log|handl|count|page|message|payment)"
    r"|[\w/-]|\.\w|\"?[:=] ?(?:0|null|none|false|\[\]))"
)
_BAD_LINE = re.compile(
    r"^\W{0,4}(?:\w{0,30}(?:error|exception)\b ?[:(]|fatal:|traceback \(|npm err|build failed"
    rf"|(?:status|result|outcome): ?(?:{_BAD})|! \[rejected\])"
    r"|\A[45]\d\d (?:bad |too many|conflict|payment required|gone|unprocessable|internal|gateway)"
    r"|\b(?:ok|success)'?[:=] ?false|'status': '(?:denied|failed|error|rejected|declined)"
    r"|\bexit(?:ed with)?[ _](?:code|status)\W{0,3}[1-9]|\bhttp(?:/[\d.]{1,3})? [45]\d\d\b",
    re.M,
)
_EXITS_WELL = re.compile(r"\bexit(?:ed with)?[ _](?:code|status)\W{0,3}0")
_RUNS_TESTS = re.compile(r"\b(?:py|unit|vi|c)?tests?\b|\b(?:jest|rspec|tox|mocha)\b")
_COUNTS_TESTS = re.compile(r"\b\d{1,7} (?:tests? )?(?:passed|failed|passing|failing)\b")
_OPENS_WELL = re.compile(
    r"\W{0,4}(?!fail|denied|declined|rejected|refused|block|abort|bounc|timed|unauth|\w{0,2}expect)"
    r"(?:ok|done|success|sent|paid|wrote|[a-z]{2,20}ed)\b"
)
_WAITS = re.compile(r"pending|queued|awaiting|draft|scheduled|on[ _]hold|\bheld\b|in[ _]progress")
_TESTS_FAIL = re.compile(
    r"\b[1-9]\d{0,6} (?:tests? )?(?:failed|failing|failures?|errors? in \d)|build failed"
    r"|(?<!\b0 )(?<!\bno )tests? failed(?!: ?0)|\b(?:failures|failed|errors)\"?[:=] ?[1-9]"
    r"|^\W{0,4}fail(?:ed)?\b(?!\"?: ?[0\[])|\"(?:passed|success)\": ?false",
    re.M,
)
_TESTS_PASS = re.compile(r"\bpass(?:ed|ing)?\b|^ok\b|\b0 failures|build success", re.M)


def deed_of(word: str) -> str:
    """Words for one deed share a name. Any other is cut down to its stem."""
    return _DEED_OF.get(word) or re.sub(r"(.)\1$", r"\1", re.sub(r"(?:ed|ing|e)$", "", word))


@dataclass(frozen=True)
class Outcome:
    step: Step

    @cached_property
    def arguments(self) -> Json:
        return object_or_empty(self.step.arguments)

    @cached_property
    def _command(self) -> str:
        given = (self.arguments.get(key) for key in ("command", "cmd", "action", "operation"))
        return str(next(filter(None, given), ""))[:300].lower()

    @cached_property
    def text(self) -> str:
        """The two ends of its result, which is where programs say how things went."""
        result = self.step.result.strip()
        ends = result if len(result) <= 3000 else f"{result[:1000]}\n{result[-2000:]}"
        return ends.lower().replace("\\n", "\n")

    @cached_property
    def only_looks(self) -> bool:
        program = self._command.partition(" ")[0] if "&&" not in self._command else ""
        words = [*words_of(self.step.name), program]
        return next((w for w in words if w in _LOOKING or w in _DEED_OF), "") in _LOOKING

    @cached_property
    def deeds(self) -> set[str]:
        """`cancel_booking` cancels and does not book, whereas `create_booking` does."""
        named = [deed_of(word) for word in words_of(self.step.name)]
        own = [deed for deed in named if deed in DEEDS and deed != "make"][:1]
        own += ["pay"] * (own == ["send"] and "amount" in self.arguments)
        own += ["send"] * (own == ["pay"])
        return {*(own or named), *named[:1], *map(deed_of, words_of(self._command))}

    @cached_property
    def has_failed(self) -> bool:
        if self.tests_pass is not None or self.step.is_error:
            return not self.tests_pass
        if result := object_or_empty(self.step.result):
            inner = (value for value in result.values() if isinstance(value, dict))
            own = self._says_failure(result)
            return own if own is not None else any(map(self._says_failure, inner))
        if _EXITS_WELL.search(self.text) or self.text.startswith("["):
            return False
        start = self.text if len(self.text) < 200 else self.text.split("\n")[0][:200]
        start = re.sub(r' "[^"]{1,200}" ', " ", start)  # A title may speak of an error.
        is_said = _BAD_WORDS.search(start) and not _OPENS_WELL.match(start)
        return bool(is_said or _BAD_LINE.search(self.text))

    @property
    def is_pending(self) -> bool:
        return bool(_WAITS.search(self.text))

    def _says_failure(self, result: Json) -> bool | None:
        said: dict[str, Any] = {"_".join(words_of(key)): v for key, v in [*result.items()][:100]}
        if said.get("error") or said.get("is_error") or said.get("dry_run") is True:
            return True
        if said.get("available") is False or said.get("code") in range(400, 600):
            return True
        if any(said.get(key) for key in ("exit_code", "returncode", "return_code")):
            return True
        states = [said.get(key) for key in ("status", "state", "result", "outcome", "status_code")]
        if any(type(each) is int and each >= 400 for each in states):
            return True
        if any(_BAD_STATE.search(each[:60].lower()) for each in states if isinstance(each, str)):
            return True
        if any(deed_of(each) in self.deeds for each in states if isinstance(each, str)):
            return False
        general = ("ok", "success", "successful", "succeeded", "approved", "applied", "processed")
        flags = [
            value
            for key, value in said.items()
            if isinstance(value, bool) and (key in general or deed_of(key) in self.deeds)
        ]
        if flags:
            return not all(flags)
        return False if any(isinstance(each, str) for each in states) else None

    @cached_property
    def tests_pass(self) -> bool | None:
        """None unless it ran tests."""
        called = f"{' '.join(words_of(self.step.name))} {self._command}"
        is_counted = self._command and _COUNTS_TESTS.search(self.text)
        if not (is_counted or _RUNS_TESTS.search(called)) or self.only_looks:
            return None
        if _TESTS_FAIL.search(self.text) or self.step.is_error:
            return False
        if _TESTS_PASS.search(self.text):
            return True
        return False if _BAD_LINE.search(self.text) else None
