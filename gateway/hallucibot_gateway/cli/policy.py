"""`hallucibot policy`."""

import asyncio
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from hallucibot_gateway.cli.common import ConfigOption, find_config, note
from hallucibot_gateway.cli.records import note_missing, one_record, opened, setup_of
from hallucibot_gateway.cli.replay import guard_for
from hallucibot_gateway.cli.verify import must_be_fetched
from hallucibot_gateway.reload import require_workable
from hallucibot_guard.audit.reasons import answer_reasons
from hallucibot_guard.config.schema import OPENAI_URL
from hallucibot_guard.config.setup import (
    check_policy,
    load_plugins,
    load_setup,
    read_config,
    setup_for_upstream,
)
from hallucibot_guard.config.teams import Setup, Team, Upstream
from hallucibot_guard.context.checker import CheckerModel, OnnxChecker
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import ConfigError, InputError, RequestError
from hallucibot_guard.guard import Guard, needs_checker
from hallucibot_guard.offline.explain import (
    describe_decision,
    describe_lookups,
    describe_policy,
    question_reasons,
    retrievers_of,
    rule_findings,
)
from hallucibot_guard.offline.json_schema import json_schema
from hallucibot_guard.offline.policy_tests import Result, run_tests
from hallucibot_guard.offline.trying import judged
from hallucibot_guard.pipeline.binding import Side, stricter
from hallucibot_guard.pipeline.request import Ruling
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.policy.reach import unreachable
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.policy.schema import NO_RULE
from hallucibot_guard.question.types import Question
from hallucibot_guard.serving.history import History
from hallucibot_guard.serving.record import record_of
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.text import decode_file, printable, read_file, shorten
from hallucibot_guard.tools.yamlfile import YamlReader
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.formats import format_of
from hallucibot_guard.wire.jsonbody import parse_body
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import text_reply

app = typer.Typer(help="Check, test, explain, replay and tune policies.", no_args_is_help=True)

MAX_REQUEST_BYTES = 32 << 20
Policies = Annotated[
    list[str] | None,
    typer.Argument(help="Files or starters' names. Default: all that the config uses."),
]


@app.command()
def check(policies: Policies = None, config: ConfigOption = None) -> None:
    """Validate policies, or the config with all its policies. The keys need not be set."""
    setup, loaded = _load(policies, config)
    if dead := dict.fromkeys(str(error) for policy in loaded for error in unreachable(policy)):
        raise ConfigError("\n".join(dead))
    if must_be_fetched(loaded, setup.config.checker if setup else CheckerModel()):
        note("The checker is not on this machine yet. Before serving: hallucibot models fetch")
    if setup:
        require_workable(setup)
        scorer = Guard(setup, serves=False).scorer
        for policy in loaded:
            user = _user(setup, policy)
            policy.load_features(scorer, user.scored_as if user else None)
        typer.echo(f"ok  {setup.file.path}")
        if not setup.config.upstreams:
            note("It has no upstreams, so it can serve only LiteLLM.")
    for policy in loaded:
        counts = f"rules: {len(policy.rules)}, mode: {policy.settings.mode}"
        typer.echo(f"ok  {printable(policy.name)} ({counts}, hash: {policy.hash})")


@app.command()
def test(policies: Policies = None, config: ConfigOption = None) -> None:
    """Run the tests in policy files. No LLM is called. Exits 1 if any fails."""
    setup, loaded = _load(policies, config)
    guard = _scoring_guard(setup)
    if setup and not policies:
        # Each team's policy runs the tests of a baseline in force, which need not run alone too.
        own = {team.policy.hash for team in setup.every_team}
        bound = {each.hash for team in setup.every_team for each in team.deciding[1:]} - own
        loaded = [policy for policy in loaded if policy.hash not in bound]
    results = [
        result for policy in loaded for result in run_tests(policy, guard, _user(setup, policy))
    ]
    for result in results:
        typer.echo(_describe_result(result))
    for policy in loaded:
        if not policy.layers[0].content.tests:
            note(f"{policy.layers[0].file.path} has no tests.")
    failed = sum(not result.passed for result in results)
    typer.echo(f"{len(results) - failed} passed, {failed} failed")
    raise typer.Exit(1 if failed else 0)


@app.command()
def explain(
    policy: Annotated[
        str | None, typer.Argument(help="A file or starter. Omit with --team.")
    ] = None,
    question: Annotated[str | None, typer.Argument(help="A question to judge.")] = None,
    config: ConfigOption = None,
    team: Annotated[str | None, typer.Option(help="Use this team's policy.")] = None,
    model: Annotated[str, typer.Option(help="The model that the client asks for.")] = "",
    user: Annotated[str | None, typer.Option(help="The end user, for a rollout.")] = None,
    key: Annotated[str | None, typer.Option(help="The name of the caller's key.")] = None,
    request: Annotated[
        Path | None, typer.Option(help="A whole request body of any API, as JSON.")
    ] = None,
    answer: Annotated[str | None, typer.Option(help="Check this answer too.")] = None,
    reply: Annotated[
        Path | None, typer.Option(help="Check this JSON reply, with its log-probabilities.")
    ] = None,
    record: Annotated[
        str | None, typer.Option(metavar="ID", help="Explain this audit record instead.")
    ] = None,
    documents: Annotated[
        Path | None, typer.Option(help="With no config: the folder to look questions up in.")
    ] = None,
) -> None:
    """Print the effective policy, or how it judges a question and its answer, and why."""
    if documents and (config or team or record):
        raise InputError("--documents takes the place of a config, and needs a policy's name")
    if record is not None:
        if policy or team or request or answer or reply:
            raise InputError("--record takes only --config: a record names its own policy")
        typer.echo("\n".join(map(printable, _describe_record(setup_of(config), record))))
        return
    has_answer = answer is not None or reply is not None
    if answer is not None and reply:
        raise InputError("give --answer or --reply, not both")
    setup: Setup | None
    member = None
    if team:
        if question:
            raise InputError("give a policy or --team, not both")
        setup, question = _load_setup(config, need_plugins=False), policy
        if team not in setup.teams:
            raise InputError(f"no team is named '{team}'; {nearest(team, setup.teams)}")
        member = setup.teams[team]
        chosen = member.policy
        note_missing(setup.registry)
    elif policy:
        setup, (chosen,) = _load([policy], config, need_plugins=False)
        if documents:
            setup = setup_for_upstream(OPENAI_URL, documents=documents, need_plugins=False)
        elif not setup and (question or request) and retrievers_of(chosen):
            setup = _setup_with_retrievers()
        member = _user(setup, chosen)
    else:
        raise InputError("name a policy, or a team with --team")

    if question is None and request is None:
        if has_answer:
            raise InputError("an answer needs its question, or --request")
        typer.echo(describe_policy(chosen), nl=False)
        if member and member.baseline and member.baseline.hash != chosen.hash:
            note(f"The baseline '{printable(member.baseline.name)}' binds beside it.")
        return
    try:
        prompt = _read_request(request) if request else Prompt.asking(question or "", model)
    except RequestError as error:
        raise InputError(f"{request or 'the question'}: {error}") from None
    every = [chosen, *(member.deciding[1:] if member else ())]
    guard = guard_for(setup, chosen, looks_up=any(map(retrievers_of, every))) if setup else Guard()
    if (
        has_answer
        and needs_checker(every)
        and not must_be_fetched(every, guard.setup.config.checker)
    ):
        guard.resources = replace(guard.resources, checker=OnnxChecker(guard.setup.config.checker))
    member = replace(member or guard.setup.team_named(""), policy=chosen)
    tags = tuple(
        tag for each in member.settings.keys if key and each.name == key for tag in each.tags
    )
    sides = guard.ruled(guard.sides_of(prompt, member), {"user": user, "key": key, "tags": tags})
    found, ruling = sides[0].request, sides[0].ruling
    for failure in (each for side in sides for each in side.ruling.remarks):
        note(printable(f"warning: {failure.cause}"))
    lines = [
        *describe_decision(ruling.signals, chosen, found.question, found.score),
        *(line for side in sides[1:] for line in _describe_baseline(sides[0], side)),
        *_headed("why", question_reasons(found)),
    ]
    if guard.resources.retrievers:
        lines += _headed("found", asyncio.run(_describe_found(guard, found, chosen, ruling)))
    if has_answer:
        body = (
            _read_json(reply)
            if reply
            else text_reply(answer or "", _unstreamed(prompt), "", {}).body
        )
        lines += _headed("answer", _describe_answer(sides, body))
    typer.echo("\n".join(map(printable, lines)))


async def _describe_found(
    guard: Guard, request: Request, policy: Policy, ruling: Ruling
) -> list[str]:
    try:
        return await describe_lookups(request, policy, ruling.decision.rule)
    finally:
        await guard.close_retrievers()


def _setup_with_retrievers() -> Setup | None:
    path = find_config(None)
    return setup_of(path) if path and read_config(path).retrievers else None


def _describe_baseline(own: Side, bound: Side) -> list[str]:
    ours, theirs = own.ruling.decision, bound.ruling.decision
    held = stricter(ours, theirs) if own.is_enforced else theirs
    whose = " of the baseline" * (held is theirs and theirs.rule is not None)
    return [
        f"baseline  {bound.policy.name}",
        *(
            f"  {rule.name}: {found}"
            for rule, found in rule_findings(bound.ruling.signals, bound.policy)
        ),
        f"together  {held.action} (rule {held.rule_name}{whose})",
    ]


def _describe_answer(sides: Sequence[Side], reply: bytes) -> list[str]:
    checking = [(s, rule) for s in sides if (rule := s.ruling.decision.rule) and rule.check]
    if not checking:
        return ["No check runs on the answer to this request."]
    completion = Reader(sides[0].request.prompt.format).read(reply)
    attempt, due = asyncio.run(judged(checking, completion))
    history = History("", datetime.now(UTC), "", sides=tuple(sides), attempts=(attempt,))
    outcome = f"What follows: {due.action}." if due else "It is delivered as it is."
    return [*answer_reasons(record_of(history, {})._asdict()), outcome]


def _describe_record(setup: Setup, reference: str) -> list[str]:
    with opened(setup.config) as store:
        entry = one_record(store, reference)
    team, risk, reasons = setup.team_named(entry["team"] or ""), entry["risk"], []
    if risk is not None:
        question = Question(entry["question"] or "", entry["scenario"])
        prompt = Prompt.asking(question.text or "?", entry["model"] or "")
        again = guard_for(setup, None).read(prompt, team, question)
        reasons = list(question_reasons(again))
        if not question.text or abs((again.score.risk or -1) - risk) > 0.01:
            reasons = ["The record lacks the text or the model that gave this risk."]
    whose = " of the baseline" * (entry["rule_from"] == "baseline")
    return [
        f"policy    {entry['policy']} ({entry['mode']})",
        f"question  {shorten(entry['question'] or 'not kept', 200)}",
        f"risk      not scored: {entry['skipped']}" if risk is None else f"risk      {risk}",
        f"decision  {entry['decided']} (rule {entry['rule'] or NO_RULE}{whose})",
        *_headed("why", reasons),
        *_headed("found", entry["passage_ids"] or ()),
        *_headed("answer", answer_reasons(entry)),
        f"action    {entry['action']}",
    ]


def _unstreamed(prompt: Prompt) -> Prompt:
    return Prompt.of(prompt.format, {**prompt.body, "stream": False})


def _headed(title: str, lines: Iterable[str]) -> list[str]:
    return [f"{'' if place else title:<10}{line}" for place, line in enumerate(lines)]


@app.command()
def schema(config: ConfigOption = None) -> None:
    """Print the JSON Schema of a policy file, with the config's plugins, for editors."""
    (registry := _plugins(config)).add_installed()
    typer.echo(json.dumps(json_schema(registry), indent=2))


def _load(
    references: list[str] | None, config: Path | None, *, need_plugins: bool = True
) -> tuple[Setup | None, list[Policy]]:
    """Named policies take only the plugins of ./hallucibot.yaml, unless --config asks to check
    them against one."""
    setup = _load_setup(config, need_plugins=need_plugins) if config or not references else None
    if setup and not references:
        return setup, list({p.hash: p for team in setup.every_team for p in team.policies}.values())
    registry = setup.registry if setup else _plugins(None, needed=need_plugins)
    policies = [load_policy(reference, registry=registry) for reference in references or ()]
    if setup:
        for policy in policies:
            check_policy(policy, setup.config)
    note_missing(registry)
    return setup, policies


def _plugins(config: Path | None, *, needed: bool = True) -> Registry:
    if not (path := find_config(config)):
        return Registry(tolerant=not needed)
    return load_plugins(YamlReader().read(path), YamlReader(), needed=needed)


def _user(setup: Setup | None, policy: Policy) -> Team | None:
    """Whose aliases apply: a team that has this policy, or else one with every upstream."""
    if setup is None:
        return None
    teams = list(setup.teams.values())
    upstreams = tuple(Upstream(*entry) for entry in setup.config.upstreams.items())
    anyone = replace(teams[0], upstreams=upstreams)
    return next((team for team in teams if team.policy.hash == policy.hash), anyone)


def _load_setup(config: Path | None, *, need_plugins: bool) -> Setup:
    if path := find_config(config):
        return load_setup(path, need_keys=False, need_plugins=need_plugins)
    raise InputError("there is no hallucibot.yaml here; name a policy, or give --config")


def _scoring_guard(setup: Setup | None) -> Guard:
    """The config's model, without the time that its retrievers take to build."""
    return guard_for(setup, None) if setup else Guard()


def _read_json(path: Path) -> bytes:
    content = decode_file(read_file(path, MAX_REQUEST_BYTES), path).encode()
    try:
        parse_body(content)
    except RequestError as error:
        raise InputError(f"{path}: {error}") from None
    return content


def _read_request(path: Path) -> Prompt:
    body = parse_body(_read_json(path))
    return Prompt.of(format_of(body), body)


def _describe_result(result: Result) -> str:
    test, signals = result.test, result.signals
    subject = shorten(test.name or signals.question or "given signals", 60)
    unscored = f"not scored: {signals.skipped}" if signals.skipped else "no risk given"
    score = unscored if signals.risk is None else f"risk {signals.risk:g}"
    got = printable(f"{result.action}, rule {result.rule} ({', '.join((score, *result.remarks))})")
    if result.passed:
        return f"ok    {subject}: {got}"
    expected = f"{test.expect}, rule {test.rule}" if test.rule else test.expect
    return f"FAIL  {result.place}: {subject}: expected {printable(expected)}; got {got}"
