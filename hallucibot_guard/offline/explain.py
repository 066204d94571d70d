"""What a policy does with given signals, explained rule by rule."""

import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import islice

from ruamel.yaml import YAML

from hallucibot_guard.context.request import Forward, Request
from hallucibot_guard.errors import InputError, StageError
from hallucibot_guard.pipeline.request import rehearse
from hallucibot_guard.policy.decide import Obstacle, decide, obstacles
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.schema import Rule
from hallucibot_guard.policy.values import Signals
from hallucibot_guard.question.types import Passage, Question
from hallucibot_guard.retrieval.gate import gate
from hallucibot_guard.retrieval.query import Nearest, Query
from hallucibot_guard.retrieval.ranker import passage_terms, terms_of
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import Score
from hallucibot_guard.signals.subject import Subject
from hallucibot_guard.tools.text import shorten
from hallucibot_guard.tools.tracing import Trace

MAX_SOURCES, MAX_WORDS, MAX_UNSENT = 50, 60, 3
HIGH, NOTABLE, RARE_ZIPF, COMMON_ZIPF = 0.3, 0.03, 3.0, 5.5
_WORD = re.compile(r"[^\W_]+(?:['\u2019]s)?")
_BREAK = re.compile(r"(?<=[.!?])\s|\n")


def describe_policy(policy: Policy) -> str:
    """Valid YAML, with `extends` resolved and the settings spelled out."""
    written = (rule for layer in policy.layers for rule in layer.file.data.get("rules") or ())
    rules = [{"name": rule["name"], "when": {}} | rule for rule in written]
    text = io.StringIO()
    chain = " extends ".join(layer.name for layer in policy.layers)
    text.write(f"# {chain} (hash {policy.hash})\n")
    settings = policy.settings.model_dump(mode="json")
    if not policy.on_error_of(None):
        del settings["on_error"]  # Written out, `pass` would deliver what a check failed to check.
    YAML().dump({"version": 1, **settings, "rules": rules}, text)
    return text.getvalue()


def describe_decision(
    signals: Signals, policy: Policy, question: Question | None = None, score: Score | None = None
) -> Iterator[str]:
    decision, mode = decide(signals, policy), policy.settings.mode
    yield f"policy    {policy.name} ({mode})"
    yield f"question  {shorten(signals.question, 200) or '-'}"
    if signals.typed and signals.typed != signals.question:
        yield f"typed     {shorten(signals.typed, 200)}"
    yield from _surroundings(question) if question else ()
    yield f"scenario  {signals.scenario}"
    yield f"risk      {f'not scored: {signals.skipped}' if signals.risk is None else signals.risk}"
    others = score.as_dict() if score else {}
    names = ("any_wrong", "disagreement", "factual", "profile")
    if known := [f"{name} {others[name]}" for name in names if others.get(name) is not None]:
        yield f"also      {', '.join(known)}"
    for name, value in signals.measured.items():
        if any(condition.name == name for rule in policy.rules for condition in rule.when):
            each = value.items() if isinstance(value, dict) else [("", value)]
            yield from (f"{name} {v}" + (f" ({key})" if key else "") for key, v in each)
    yield from (f"  {rule.name}: {found}" for rule, found in rule_findings(signals, policy))
    remark = "; in shadow mode the request passes unchanged" if mode == "shadow" else ""
    if decision.awaits:
        remark += f"; unless '{decision.awaits.name}' matches: give --config to measure it"
    yield f"decision  {decision.action} (rule {decision.rule_name}){remark}"


def question_reasons(request: Request) -> Iterator[str]:
    """Each reason is measured, by scoring the question again with one thing changed."""
    if (risk := request.score.risk) is None:
        return
    scorer, model, asked = request.scoring.scorer, request.scoring.alias, request.question.as_scored
    yield f"About {round(100 * risk)} in 100 answers to questions like this one are wrong."

    def without(words: Collection[str]) -> float:
        text = _WORD.sub(lambda word: "" if word[0] in words else word[0], asked.text)
        return scorer.predict(replace(asked, text=" ".join(text.split())), model).risk

    if risk >= HIGH:
        yield from _weighty_words(asked.text, risk, without)

    base = request.resources.scoring.scorer
    own, typical = base.predict(asked, model), base.predict(asked, None).risk
    if abs(own.risk - typical) >= NOTABLE:
        how = "more" if own.risk > typical else "less"
        yield f"'{own.profile}' is wrong {how} often than a typical LLM, which gets {typical:.2f}."
    if abs(risk - own.risk) >= NOTABLE:
        yield f"The team's own labels moved the risk from {own.risk:.2f}."


def _weighty_words(
    text: str, risk: float, without: Callable[[Collection[str]], float]
) -> Iterator[str]:
    words = list(dict.fromkeys(word[0] for word in islice(_WORD.finditer(text), MAX_WORDS)))
    zipfs = dict(
        zip(
            words,
            english().zipfs([re.split(r"\W", word.lower())[0] for word in words]),
            strict=True,
        )
    )
    details = [w for w in words[1:] if zipfs[w] < RARE_ZIPF or not w[0].islower()]
    others = {w: without([w]) for w in words[1:] if w not in details and zipfs[w] < COMMON_ZIPF}
    reasons = []
    if details and (rest := without(details)) <= risk - NOTABLE:
        listed = shorten(", ".join(details), 100)
        reasons.append(
            f"It turns on names, numbers or rare words ({listed}). Without them: {rest:.2f}."
        )
    for word in sorted(others, key=others.__getitem__)[:2]:
        if others[word] <= risk - NOTABLE:
            reasons.append(f'The word "{word}" raises the risk. Without it: {others[word]:.2f}.')
    yield from reasons or [
        "No name, number or word accounts for it. LLMs often miss this kind of question."
    ]


def retrievers_of(policy: Policy) -> list[str]:
    named = (getattr(feature, "retriever", None) for _, _, feature in policy.features())
    return [*dict.fromkeys(filter(None, named))]


async def describe_lookups(request: Request, policy: Policy, rule: Rule | None) -> list[str]:
    """The passages that the rule would give the LLM, and the best of the others."""
    lookups, lines, query = request.lookups, list[str](), request.lookups.query
    if not query.text:
        return ["nothing, since there is no question to look up"]
    if query.follows_up:
        lines.append(f'It is looked up as a follow-up to "{shorten(query.before, 140)}".')
    sent, asked = (await rehearse(request, rule, Trace())).result, query.wordings[query.follows_up]
    by_subject = {lookups.name_of(f.retriever) for *_, f in policy.features() if type(f) is Subject}
    for name in dict.fromkeys(map(lookups.name_of, retrievers_of(policy))):
        try:
            if name in by_subject:
                found = (nearest := await lookups.nearest(name)).passages
                lines += _subject_reasons(query, nearest)
            else:
                found = await lookups.passages(name)
        except (StageError, InputError) as error:
            lines.append(f"nothing, since {error}")
            continue
        given = sent.passages if isinstance(sent, Forward) and sent.retriever == name else ()
        lines.append(f"Passages from '{name}' that go to the LLM: {len(given)}.")
        for passage in given or found[:MAX_UNSENT]:
            lines += _passage_lines(passage, asked, is_sent=bool(given))
    return lines


def _subject_reasons(query: Query, found: Nearest) -> Iterator[str]:
    cosine, share, everyday, wording, _ = gate().features(query, found)[int(query.follows_up)]
    yield f"The subject is {gate().subject(query, found)}, by these four:"
    yield f"  {cosine:5.2f}  how near its meaning is to a passage"
    yield f"  {share:5.2f}  the share of its words that a passage holds"
    yield f"  {everyday:5.2f}  how near it is to everyday prompts, which counts against ours"
    yield f"  {wording:5.2f}  how much it is worded like a question to an organisation"


def _passage_lines(passage: Passage, question: str, *, is_sent: bool) -> Iterator[str]:
    score = "no score" if passage.score is None else f"{passage.score:.2f}"
    facts = [score, shorten(passage.id, 80), shorten(passage.title or "", 80)]
    yield "  ".join(filter(None, facts)) + ("" if is_sent else "  (not sent)")
    words = dict.fromkeys(word[0] for word in islice(_WORD.finditer(question), MAX_WORDS))
    terms, held = {word: set(terms_of(word)) for word in words}, set(passage_terms(passage))
    shared = [word for word, own in terms.items() if own & held]
    yield f"      words in common: {', '.join(shared) or 'none as typed'}"
    sought = set[str]().union(*terms.values())
    closest = max(_BREAK.split(passage.text), key=lambda part: len(sought & {*terms_of(part)}))
    yield f'      "{shorten(closest if shared else passage.text, 140)}"'


def rule_findings(signals: Signals, policy: Policy) -> Iterator[tuple[Rule, str]]:
    reached, decision = policy.settings.mode != "off", decide(signals, policy)
    is_of_its_question = signals.skipped == "tool_turn" and not decision.fails_closed
    for rule in policy.rules:
        found = obstacles(rule, signals, policy)
        reasons = [_reason(*each, rule, signals) for each in found.items()]
        if not reached:
            yield rule, "not reached"
        elif rule.mode == "off":
            yield rule, "off"
        elif (
            set(found.values()) == {"unmeasured"}
            and rule.mode == "enforce"
            and not rule.applies_to(signals.user)
        ):
            yield rule, "no match: the rollout leaves this user out"
        elif reasons and not (is_of_its_question and rule is decision.rule):
            yield rule, f"no match: {'; '.join(reasons)}"
        elif not rule.applies_to(signals.user):
            why = "in shadow mode" if rule.mode == "shadow" else "the rollout leaves this user out"
            yield rule, f"would {rule.action}, but is only recorded: {why}"
        else:
            bounds = "risk " * any(each.name == "risk" for each in rule.when) + rule.thresholds
            share = f", for {rule.rollout * 100:g}% of users" * (rule.rollout < 1)
            turn = ", as it took this tool turn's question" * bool(reasons)
            yield rule, "MATCH" + (f" ({bounds})" if bounds else "") + share + turn
            reached = False


def _surroundings(question: Question) -> Iterator[str]:
    if question.standalone:
        yield f"scored as {shorten(question.standalone, 200)}"
    if question.choices:
        yield f"choices   {shorten(' | '.join(question.choices), 200)}"
    yield f"sources   {len(question.sources) or 'none'}"
    for place, source in enumerate(question.sources[:MAX_SOURCES], 1):
        yield f"  [{place}] {shorten(source, 160)} ({len(source):,} characters)"


def _reason(name: str, obstacle: Obstacle, rule: Rule, signals: Signals) -> str:
    condition = next((each for each in rule.when if each.name == name), None)
    if condition is None:
        return f"only a rule that names '{signals.skipped}' matches it"
    return {
        "fails": f"needs {name} {condition.expectation()}",
        "unscored": f"there is no {name}",
        "broken": f"its {name} could not be measured",
        "unmeasured": f"its {name} was not measured",
    }[obstacle]
