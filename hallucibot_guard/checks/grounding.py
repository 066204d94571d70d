"""Whether an answer follows from its sources."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence

from cachetools import TTLCache

from hallucibot_guard.checks.reports import Report
from hallucibot_guard.checks.weighing import Scales, Weighed
from hallucibot_guard.context.answer import Answer, Doubt, Finding, Support
from hallucibot_guard.context.checker import Checker
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import UncheckableError
from hallucibot_guard.meaning.guard import load_word_tables
from hallucibot_guard.risk.bundle import sigmoid
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.sources import Sources, as_prose

DOUBTED_FROM, THRESHOLD = 0.5, 0.8
KEPT_CHARACTERS, LEAST_CHARACTERS, KEPT_SECONDS = 4_000_000, 20_000, 120

# An answer that streams is checked again at each sentence, and only that sentence is new work.
_recent: TTLCache[object, Scales] = TTLCache(
    KEPT_CHARACTERS,
    KEPT_SECONDS,
    getsizeof=lambda scales: min(LEAST_CHARACTERS + scales.characters, KEPT_CHARACTERS),
)
_lock = threading.Lock()


class Grounding(Check, name="grounding"):
    """A model holds each sentence against the sources."""

    default_threshold, complaint = THRESHOLD, "is not fully supported by its sources"
    uses_checker = True

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        load_word_tables()

    async def measure(self, answer: Answer) -> Finding:
        if faults := await false_reports(answer):
            return Finding(1, faults)
        return await self.weigh(answer, answer.completion.choices, lambda: answer.sources)

    async def weigh(
        self, answer: Answer, texts: Sequence[str], sources: Callable[[], Sources]
    ) -> Finding:
        """For some part of the answer, or against other sources than its own."""
        resources, abandoned = answer.request.resources, threading.Event()
        if (checker := resources.checker) is None:
            raise UncheckableError("no checker is loaded")

        def go_on() -> None:
            if abandoned.is_set():
                raise UncheckableError("the check was abandoned")

        def check() -> Finding:
            rules = [turn.text for turn in answer.request.prompt.turns if turn.role == "system"]
            known = Report(answer.exchange).confirms
            return check_grounding(checker, texts, sources(), answer.question, rules, go_on, known)

        try:
            return await resources.model_checks.run(check)
        finally:
            abandoned.set()


async def false_reports(answer: Answer) -> list[Doubt]:
    """The sentences whose account of what was done the tools' results deny."""

    def find() -> list[Doubt]:
        is_final = not answer.completion.calls_tool
        return Report(answer.exchange).faults(as_prose(answer.text), is_final=is_final)

    return await answer.request.resources.word_checks.run(find) if answer.text.strip() else []


def check_grounding(
    checker: Checker,
    answers: Sequence[str],
    sources: Sources,
    question: str = "",
    system: Sequence[str] = (),
    go_on: Callable[[], None] = lambda: None,
    is_confirmed: Callable[[str], bool] = lambda _: False,
) -> Finding:
    """The worst claim of all the answers decides, unless it `is_confirmed` in another way.

    `go_on` raises once nobody waits for this.
    """
    instructions = tuple(text for text in sources.told if text in system)
    key = (checker, sources.documents, sources.told, instructions, question)
    with _lock:
        scales = _recent.get(key)
    if scales is None:
        said = [text for text in sources.told if text not in instructions]
        scales = Scales(checker, sources.documents, instructions, question, said, go_on)
    with _lock:
        _recent[key] = scales
    weighed = [each for answer in answers for each in scales.weigh(answer, go_on)]
    scores = [round(sigmoid(checker.manifest.logit(each.measures)), 4) for each in weighed]
    pairs = zip(weighed, scores, strict=True)
    scores = [0 if s >= DOUBTED_FROM and is_confirmed(each.claim.own) else s for each, s in pairs]
    doubted, supported = dict[str, Doubt](), dict[str, Support]()
    for each, score in zip(weighed, scores, strict=True):
        text, names = each.claim.sentence, sources.names
        source = None if each.source is None or each.source >= len(names) else names[each.source]
        if score >= DOUBTED_FROM:
            if each.is_unreadable:
                raise UncheckableError("a source is in another language")
            if sources.pages:
                raise UncheckableError("the upstream read pages whose text we cannot see")
            doubted[text] = Doubt(text, score, tuple(_in_sentence(each)), source=source)
        elif source is not None:
            supported[text] = Support(text, source)
    kept = tuple(each for text, each in supported.items() if text not in doubted)
    return Finding(max(scores, default=0), tuple(doubted.values()), supported=kept)


def _in_sentence(weighed: Weighed) -> Iterator[tuple[int, int]]:
    """The suspect words, found again among the sentence's markup."""
    claim, end = weighed.claim, 0
    for start, stop in weighed.suspects:
        text = claim.text[max(start, len(claim.text) - len(claim.own)) : stop]
        if words := re.findall(r"\w+|[$%\u20ac\u00a3]", text):
            pattern = re.compile(rf"(?<!\w){'[^a-zA-Z0-9]{0,8}'.join(map(re.escape, words))}(?!\w)")
            places = [found.span() for found in pattern.finditer(claim.sentence, end)]
            if places:
                near = len(claim.sentence) - len(claim.text) + start
                first, end = min(places, key=lambda span: abs(span[0] - near))
                yield first, end
