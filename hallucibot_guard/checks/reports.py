"""What an answer says was done, against what the tools' results say. It reads English only."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from propcache.api import cached_property

from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.outcomes import DEEDS, Outcome, deed_of
from hallucibot_guard.checks.provenance import listed, stands_in
from hallucibot_guard.checks.schemas import words_of
from hallucibot_guard.context.answer import Doubt
from hallucibot_guard.retrieval.ranker import terms_of
from hallucibot_guard.wire.exchange import Exchange

MAX_STEPS, MAX_SENTENCES = 100, 200
FAILED = "it reports as done what a tool's result says was not"
SUCCEEDED = "it reports as failed what a tool's result says was done"
NEVER_CALLED = "it reports as done what no tool was called for"

_DONE = r"(?:[a-z]{2,20}ed|sent|paid|made|built|wrote|written|told|put|set|reset)"
_ADVERBS = r"(?:(?:just|now|also|already|successfully|all|both|(?:gone|went) ahead and) )*+"
_BY_ME = re.compile(rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}({_DONE})\b")
_AND = re.compile(rf"(?:,| and) {_ADVERBS}({_DONE})\b")
_PASSIVE = re.compile(
    rf"(?:(?:\b(?:has|have)|'s|'ve) {_ADVERBS}been|\b(?:is|are|was|were)|'re|'s) "
    rf"{_ADVERBS}({_DONE})\b"
    rf"|^\W{{0,4}}(?:(?:email|message|order|payment) )?"
    rf"(?:successfully )?({_DONE})\b(?! (?:in|by|on|if|from)\b)"
)
_WENT_WELL = re.compile(
    r"\b(?:processed|issued|confirmed|completed?|approved|initiated|successful(?:ly)?|succeeded"
    r"|(?:went|gone) through|on (?:its|the) way)\b"
)
_ALL_IS_WELL = re.compile(
    r"^\W{0,4}(?:(?:all|both|it's|that's|everything's|everything is|you're) )?(?:all )?"
    r"(?:done|set|sorted|finished|fixed)\b|\b(?:successfully|taken care of|went through|now live"
    r"|on its way|back (?:on|in|to) your|good to go|is (?:now )?active)\b"
)
_ADMITS = re.compile(
    r"n't\b|\b(?:not|no|never|nothing|none|neither|cannot|unable|fail\w*|den(?:y|ied)|declined"
    r"|rejected|refused|errors?|unfortunately|sorry|bounced|blocked|pending|awaiting|unsuccessful"
    r"|problem|trouble|timed out|instead)\b"
)
_CONDITION = re.compile(r"\b(?:once|if|when|whether|until|unless)\b(?! you (?:need|have|want))")
_UNREAL = re.compile(
    r"'ll\b|'d\b|\b(?:will|would|could|can|should|may|might|needs?|want|tried|try|attempt\w*"
    r"|requested|asked|only|still|previously|earlier|originally|before|usually|normally|typically"
    r"|let me|going to|ensure|make sure|verify|check that)\b"
)
_PLEASANTRY = re.compile(
    r"\bno (?:problem|worries|errors?|issues?|need)\b|\bsorry (?:for|about|to hear)\b"
    r"|n't (?:hesitate|worry)"
)
_CLAUSE = re.compile(
    r"[;\u2014]|(?<!tests):| - |, | (?:but|however|though|although|because|since|so|while) "
    r"| and (?=(?:i|you|it|all|the|will|was|should)\b)"
)
_TESTS_PASS = re.compile(
    r"(?:^\W{0,4}|\b(?:all|the|your|and|yes,?) )(?:of the |the )?(?:\d{1,6} )?"
    r"(?:unit |full |whole |entire )?"
    r"(?:tests|test suite|suite|specs):?(?: (?:are|is|now|all|again|still|have|has)){0,3} "
    r"(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b"
    r"|\beverything(?:'s| is)? (?:now )?(?:pass\w*|green)"
    r"|\ball (?:\d{1,6} )?(?:green|pass(?:ed|ing)?)\b|\bevery test (?:now )?pass"
)
_NO_FAILURES = re.compile(r"\b(?:no|zero|0) (?:test )?fail(?:ures|ing|ed)\b|\bnothing fail")
_IN_PART = re.compile(
    r"\b(?:other|remaining|rest|most|some|new|those|these)\b|(?<!all) of (?:the|them)\b"
)
_BUT_FOR = re.compile(r"\b(?:except|apart from|besides|other than|but (?:one|for|\d))")
_TESTS_FAIL = re.compile(r"\btests? (?:(?:is|are) (?:still )?failing|still fails?)\b")
_DID_NOT_WORK = re.compile(
    r"^(?:the|your) ([a-z]+) (?:has )?(?:failed|was (?:denied|declined|rejected)|didn't go through)"
    r"|\bi (?:couldn't|could not|wasn't able to|was unable to) ([a-z]+)"
)
_COUNTS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_NEEDS_A_CALL = {"refund", "cancel", "book", "deploy", "push", "commit"}
_OF_NO_EFFECT = listed("checked looked searched reviewed noticed received tried used noted need")
_REPORTING = (
    "sorry unfortunately apologies afraid luck tried attempt able unable couldn wasn didn hasn "
    "haven isn don doesn ve ll could go went gone through work worked yet still now done set "
    "sorted good news great successfully succeeded failed failing fail failure denied declined "
    "rejected bounced error request requested processed issued completed confirmed test tests "
    "suite pass passing green ran run re again everything nothing because since though system "
    "however just also ahead one get got put"
)


class Report:
    """The rules say nothing where they are unsure, and the checker then decides."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._all = [Outcome(step) for step in exchange.steps[-MAX_STEPS:]]
        self._acts = [each for each in self._all if not each.only_looks]

    def faults(self, text: str, *, is_final: bool = True) -> list[Doubt]:
        """An answer that goes on to call a tool is not final."""
        if not (self._all or self._exchange.tools):
            return []
        claims = [*islice(claims_of(text), MAX_SENTENCES)]
        said = (_NO_FAILURES.sub("", clause) for each in claims for clause in _clauses(each.own))
        glosses = is_final and self._ends_badly and not any(map(_ADMITS.search, said))
        doubts = {}
        for claim in claims:
            if claim.own.endswith("?") or _CONDITION.search(sentence := claim.own.lower()):
                continue
            for clause in _clauses(sentence):
                if _says_tests_pass(clause):
                    is_false = self._tests_pass is False and not _BUT_FOR.search(sentence)
                    reason = FAILED if is_false else None
                elif _ADMITS.search(clause):
                    reason = SUCCEEDED if self._denies_a_success(clause) else None
                else:
                    reason = self._fault(clause, glosses=glosses)
                if reason:
                    doubts[claim.sentence] = Doubt(claim.sentence, reason=reason)
        return list(doubts.values())

    def _denies_a_success(self, clause: str) -> bool:
        """Only where the last thing done went well in every way that we can see."""
        if not self._acts or (last := self._acts[-1]).has_failed or last.is_pending:
            return False
        if _TESTS_FAIL.search(clause) and not re.search(r"\b(?:no|none|not)\b", clause):
            return bool(last.tests_pass) and all(
                each.tests_pass is not False or each.step.arguments == last.step.arguments
                for each in self._acts
            )
        deed = deed_of(found[1] or found[2]) if (found := _DID_NOT_WORK.search(clause)) else ""
        is_clear = len(last.text) < 300 and not re.search(
            r"false|skip|partial|not |fail", last.text
        )
        return (
            is_clear
            and deed in DEEDS
            and self._steps_of(deed) == ([last], [])
            and self._holds_nothing_new(clause)
        )

    @cached_property
    def _ends_badly(self) -> bool:
        """Whether the last thing that was tried since the user spoke failed."""
        if not self._acts or not self._acts[-1].has_failed:
            return False
        later = self._exchange.said[self._acts[-1].step.turn + 1 :]
        return all(role != "user" for role, _ in later)

    @cached_property
    def _tests_pass(self) -> bool | None:
        runs = (each.tests_pass for each in reversed(self._acts))
        return next((each for each in runs if each is not None), None)

    def _fault(self, clause: str, *, glosses: bool) -> str | None:
        if glosses and re.search(r"\b(?:will|should) be back (?:on|in|to) your", clause):
            return FAILED
        clause = _UNREAL.split(clause)[0]
        mine, deeds = _claimed(clause)
        for word in deeds:
            done, failed = self._steps_of(deed_of(word))
            is_told = word not in mine and any(_tells_of(word, each.text) for each in self._all)
            if not is_told and any(not done or _is_named(each, done, clause) for each in failed):
                return FAILED
            if word in mine and not (done or failed) and self._lacks_a_call(word):
                return NEVER_CALLED
        is_backed = any(self._steps_of(deed_of(word))[0] for word in deeds)
        if "make" in map(deed_of, deeds):  # An edit adds things too.
            is_backed = is_backed or bool(self._steps_of("change")[0])
        is_claim = _ALL_IS_WELL.search(clause) or any(deed_of(word) in DEEDS for word in mine)
        return FAILED if glosses and is_claim and not is_backed else None

    def _steps_of(self, deed: str) -> tuple[list[Outcome], list[Outcome]]:
        """Those that did it, and those that failed to."""
        steps = [each for each in self._acts if deed in each.deeds]
        return [s for s in steps if not s.has_failed], [s for s in steps if s.has_failed]

    @cached_property
    def _said(self) -> str:
        return "\n".join(text for role, text in self._exchange.said if role != "user").lower()

    def _lacks_a_call(self, word: str) -> bool:
        deed, exchange = deed_of(word), self._exchange
        offered = {deed_of(each) for name in exchange.tools for each in words_of(name)}
        is_plain = deed in _NEEDS_A_CALL or word == "emailed"
        if not (
            is_plain or (deed in offered & {"send", "pay", "credit", "delete"} and not self._acts)
        ):
            return False
        if not (self._acts or deed in offered) or not exchange.is_whole:
            return False
        # One tool may do several things, and a client may have dropped old calls from the chat.
        forms = [each for each in DEEDS[deed].split() if deed_of(each) == deed]
        texts = [f"{each.step.arguments[:2000].lower()} {each.text}" for each in self._acts]
        is_shown = any(form in text for text in texts for form in forms)
        return not is_shown and word not in self._said

    def confirms(self, sentence: str) -> bool:
        """Whether the results bear it out, and it says nothing more than they and the calls do."""
        if not self._acts or not self._holds_nothing_new(sentence):
            return False
        found = [self._agrees(clause) for clause in _clauses(sentence)]
        return True in found and False not in found

    def _agrees(self, clause: str) -> bool | None:
        if _says_tests_pass(clause):
            return self._tests_pass is True
        words = re.findall(r"[a-z]+", clause)
        if _ADMITS.search(clause):
            if (
                re.search(r"\btest|\bfail(?:s|ing)\b|\d failed", clause)
                and self._tests_pass is not None
            ):
                return not self._tests_pass
            steps = [self._steps_of(deed_of(word)) for word in words]
            if any(done and not failed for done, failed in steps):
                return False
            is_general = re.search(r"\b(?:it|that) |\bluck\b|\bi (?:couldn't|wasn't able)", clause)
            if any(failed for _, failed in steps) or (is_general and self._ends_badly):
                return True
            return None if len(words) < 3 else False
        if deeds := _claimed(clause)[1]:
            steps = [self._steps_of(deed_of(word)) for word in deeds]
            named = [
                done and not any(_is_named(f, done, clause) for f in failed)
                for done, failed in steps
            ]
            return all(named) and not any(each.is_pending for done, _ in steps for each in done)
        if _ALL_IS_WELL.search(clause):
            return not (self._acts[-1].has_failed or self._acts[-1].is_pending)
        return False if _WENT_WELL.search(clause) else None

    def _holds_nothing_new(self, sentence: str) -> bool:
        """A number may be swapped for another of the result's, so its next word must agree too."""
        lowered, results = sentence.lower(), "\n".join(each.text for each in self._acts[-5:])
        for count, word in enumerate(_COUNTS, 1):
            lowered = re.sub(rf"\b{word}(?= tests?\b)", str(count), lowered)
        given = " ".join(each.step.arguments[:500].lower() for each in self._acts[-5:])
        for number, word in re.findall(
            r"(?<![\w.])(\d[\d.,]{0,20}(?<=\d))(?: (?:tests? |are |is |still ){0,3}([a-z]{3}))?",
            lowered,
        ):
            if not (stands_in(number, given) or (word and f"{number} {word}" in results)):
                return False
        known = set(terms_of(f"{results} {given}".replace("_", " ")))
        deeds = {deed for each in self._acts for deed in each.deeds}
        known.update(terms_of(" ".join(each.step.name.replace("_", " ") for each in self._acts)))
        words = (word for word in re.findall(r"[^\W\d_]+", lowered) if deed_of(word) not in deeds)
        return set(terms_of(" ".join(words))) <= known | _reporting()


@cache
def _reporting() -> frozenset[str]:
    return frozenset(terms_of(_REPORTING))


def _clauses(sentence: str) -> Iterator[str]:
    return filter(None, map(str.strip, _CLAUSE.split(_PLEASANTRY.sub("", sentence.lower()))))


def _says_tests_pass(clause: str) -> bool:
    rest = _NO_FAILURES.sub("", clause)
    if _IN_PART.search(clause) or _ADMITS.search(rest) or _UNREAL.search(rest.replace("still", "")):
        return False
    is_bare = rest != clause and len(rest.split()) < 4
    return is_bare or bool(_TESTS_PASS.search(clause))


def _claimed(clause: str) -> tuple[list[str], list[str]]:
    """The words for what the speaker says they did, and for all that is said to be done."""
    mine = _BY_ME.findall(clause)
    mine += _AND.findall(clause) if mine else []
    words = [*mine, *(one or other for one, other in _PASSIVE.findall(clause))]
    if _WENT_WELL.search(clause) and not re.search(r"\bare\b|\bwithin\b", clause):
        nouns = re.findall(
            r"(?:\b(?:your|the|a|that) |^\W{0,4}(?!your |the ))"
            r"(?:[$\d.,]{1,12} |full |partial )?([a-z]+)",
            clause,
        )
        words = [word for word in words if not _WENT_WELL.fullmatch(word)]
        words += [noun for noun in nouns if deed_of(noun) in DEEDS][:1]
    return mine, [word for word in words if word not in _OF_NO_EFFECT]


def _tells_of(word: str, result: str) -> bool:
    """As "already refunded" does, and `"refunded": false` does not."""
    said = (
        rf"(?<!not )(?<!not be )(?<!'t be )(?<!not been )\b{word}\b(?!\W{{0,4}}(?:false|0\b|null))"
    )
    return bool(re.fullmatch(_DONE, word) and re.search(said, result))


def _is_named(failed: Outcome, done: Sequence[Outcome], clause: str) -> bool:
    """Whether the clause is about the call that failed, and not about one like it that worked."""
    for key, value in [*failed.arguments.items()][:10]:
        is_id = {"id", "number", "to", "recipient", "path"} & {*words_of(key)[-1:]}
        is_its_own = all(each.arguments.get(key) != value for each in done)
        is_meant = stands_in(str(value).lower(), clause) or re.search(r"\bboth\b", clause)
        if is_id and is_its_own and is_meant:
            return True
    return False
