"""Set up a live evaluation: the endpoints, the journal and the grader."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from hallucibot_guard.config.teams import Team
from hallucibot_guard.errors import HallucibotError, InputError
from hallucibot_guard.guard import Guard
from hallucibot_training.proof.live import Live
from hallucibot_training.proof.trial import Trial
from hallucibot_training.simulate.caller import Caller
from hallucibot_training.simulate.endpoint import Endpoint
from hallucibot_training.simulate.grading import Grader
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.journal import Journal
from hallucibot_training.simulate.settings import Settings

RETRIES = 3
MAX_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class LiveRun:
    request: Mapping[str, Any]
    out: Path
    key: str
    """For an upstream that has none of its own."""
    judge: str | None
    budget: int | None
    concurrency: int


async def run_live(
    guard: Guard, team: Team, items: Sequence[Item], run: LiveRun, on_done: Callable[[], None]
) -> tuple[list[Trial], str | None]:
    """The trials, and why some questions have none."""
    journal, model = Journal(run.out), run.request["model"]
    for name in filter(None, (model, run.judge)):
        if not team.upstream_for(name):
            raise InputError(f"no upstream of the team '{team.name}' serves '{name}'")
    for name in filter(None, (model, run.judge, *team.policy.models)):
        if (serving := team.upstream_for(name)) and serving.settings.protocol != "openai":
            raise InputError(f"'{name}' must be served by an upstream with 'protocol: openai'")
    limits = httpx.Limits(max_connections=None)
    async with aclosing(guard), httpx.AsyncClient(timeout=600, limits=limits) as http:
        callers = {}
        for upstream in (each for each in team.upstreams if each.settings.base_url):
            settings = upstream.settings
            key = settings.api_key.get_secret_value() if settings.api_key else run.key
            endpoint = Endpoint(http, settings.base_url, key, RETRIES)
            slots = run.concurrency * MAX_CANDIDATES
            callers[upstream.name] = Caller(endpoint, journal, run.budget, slots)

        def caller_for(name: str) -> Caller:
            return callers[(team.upstream_for(name) or team.upstreams[0]).name]

        grading = Settings(model, grader="judge" if run.judge else "match", judge=run.judge)
        grader = Grader(grading, caller_for(run.judge or model), None)
        live = Live(guard, team, caller_for, grader, run.request)
        trials = await live.trials(items, run.concurrency, on_done)
    causes = [str(caller.stopped) for caller in callers.values() if caller.stopped]
    causes += [cause for caller in callers.values() for cause in caller.failures]
    cause = causes[0] if causes else "the judge gave no verdict"
    if not trials:
        raise HallucibotError(f"no question could be evaluated: {cause}")
    return trials, cause if len(trials) < len(items) else None
