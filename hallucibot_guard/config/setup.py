"""A config with its policies loaded and every name in them checked."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import SecretStr, ValidationError

from hallucibot_guard.config import keys
from hallucibot_guard.config.environment import expand
from hallucibot_guard.config.schema import Config, TeamSettings
from hallucibot_guard.config.teams import OPEN_TEAM as OPEN_TEAM
from hallucibot_guard.config.teams import Setup as Setup
from hallucibot_guard.config.teams import Team as Team
from hallucibot_guard.config.teams import Upstream as Upstream
from hallucibot_guard.errors import ConfigError, InputError
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.risk.fitted import parse_fits
from hallucibot_guard.schema import Location, nearest, problems
from hallucibot_guard.yamlfile import YamlFile, YamlReader

DEFAULT_RETRIEVER = "default"
_OWNERS = {"admin_key": "the admin", "litellm": "LiteLLM"}
_SECRET = re.compile("key|secret|token|credentials")


def read_config(
    path: Path, reader: YamlReader | None = None, *, need_keys: bool = True
) -> tuple[Config, YamlFile]:
    file = expand((reader or YamlReader()).read(path), need_keys=need_keys)
    return file.validate(Config), file


def load_setup(
    path: Path, reader: YamlReader | None = None, *, need_keys: bool = True, hosted: bool = False
) -> Setup:
    """`hosted` is for the LiteLLM plugin, which needs no `litellm` section to say so."""
    reader = reader or YamlReader()
    config, file = read_config(path, reader, need_keys=need_keys)
    return resolve(config, file, reader, hosted=hosted)


def setup_for_upstream(url: str) -> Setup:
    """No config file: one upstream, which gets the client's own key, and the default policy."""
    try:
        config = Config.model_validate({"upstreams": {"main": {"base_url": url, **_dialect(url)}}})
    except ValidationError as error:
        raise InputError(f"the upstream: {next(problems(error))[1]}") from None
    return resolve(config, YamlFile(Path("(defaults)"), "", {}, {(): 1}), YamlReader())


def _dialect(url: str) -> dict[str, object]:
    """The only upstream gets every route."""
    is_azure = url.partition("//")[2].partition("/")[0].endswith(".azure.com")
    return {"protocol": "azure"} if is_azure else {"speaks_messages": True}


def retriever_name(name: str, config: Config) -> str:
    """Starters cannot know a config's names, so `default` also means the only retriever."""
    is_only_one = name == DEFAULT_RETRIEVER and len(config.retrievers) == 1
    return next(iter(config.retrievers)) if is_only_one else name


def resolve(config: Config, file: YamlFile, reader: YamlReader, *, hosted: bool = False) -> Setup:
    hosted = hosted or config.litellm is not None or not config.upstreams
    _check_keys_differ(config, file)
    default = _load_policy(config.default_policy, ("default_policy",), file, reader)
    fits = parse_fits(reader.optional(config.calibration), config.calibration)
    aliases = config.litellm.aliases if config.litellm else {}

    def team_of(name: str, settings: TeamSettings) -> Team:
        policy = default
        if settings.policy:
            policy = _load_policy(settings.policy, ("teams", name, "policy"), file, reader)
        for upstream in settings.upstreams or ():
            if upstream not in config.upstreams:
                cause = f"no upstream is named '{upstream}'; {nearest(upstream, config.upstreams)}"
                raise file.error(("teams", name, "upstreams"), cause)
        team = Team(
            name,
            settings,
            policy,
            tuple(Upstream(n, config.upstreams[n]) for n in settings.upstreams or config.upstreams),
            config.audit.overridden_by(settings.audit),
            tuple(map(keys.configured_digest, settings.keys)),
            aliases,
            tuple(fit for fit in fits if fit.team == name),
        )
        check_policy(
            policy, config, team if config.upstreams and (settings.keys or not hosted) else None
        )
        return team

    for name, settings in config.teams.items():
        if not (settings.keys or hosted):
            raise file.error(("teams", name, "keys"), "is required")
    teams = {name: team_of(name, settings) for name, settings in config.teams.items()}
    guest = team_of(OPEN_TEAM, TeamSettings()) if hosted or not teams else None
    holders = [*config.upstreams.values(), *config.retrievers.values()]
    secrets = [key for _, key in _client_keys(config)]
    secrets += [key for holder in holders if (key := getattr(holder, "api_key", None))]
    secrets += [key for holder in holders for key in getattr(holder, "headers", {}).values()]
    plain = [key.get_secret_value() for key in secrets]
    for upstream in config.upstreams.values():
        plain += [str(value) for name, value in upstream.params.items() if _SECRET.search(name)]
    return Setup(
        config, teams or {OPEN_TEAM: guest} if guest else teams, file, tuple(plain), guest, fits
    )


def check_policy(policy: Policy, config: Config, team: Team | None = None) -> None:
    """Every retriever that it names must exist, and every model be within the team's reach."""
    for file, location, step in policy.actions():
        if step.retriever and retriever_name(step.retriever, config) not in config.retrievers:
            hint = nearest(step.retriever, config.retrievers)
            if step.retriever == DEFAULT_RETRIEVER:
                hint = "define exactly one, or give one this name"
            cause = f"the config has no retriever named '{step.retriever}'; {hint}"
            raise file.error((*location, "retriever"), cause)
        for key, model in (("model", step.model), ("rewriter", getattr(step, "rewriter", None))):
            if model and team and not team.upstream_for(model):
                cause = f"no upstream of the team '{team.name}' serves '{model}'"
                raise file.error((*location, key), cause)


def _load_policy(reference: str, location: Location, file: YamlFile, reader: YamlReader) -> Policy:
    try:
        return load_policy(reference, file.path.parent, reader)
    except ConfigError:
        raise
    except InputError as error:
        raise file.error(location, str(error)) from None


def _client_keys(config: Config) -> Iterator[tuple[Location, SecretStr]]:
    if config.admin_key:
        yield ("admin_key",), config.admin_key
    for key in config.litellm.keys if config.litellm else ():
        yield ("litellm",), key
    for name, team in config.teams.items():
        for kind, listed in (("keys", team.keys), ("reader_keys", team.reader_keys)):
            for index, key in enumerate(listed):
                yield ("teams", name, kind, index), key


def _check_keys_differ(config: Config, file: YamlFile) -> None:
    """One auditor may read several teams. Any other key has one owner and one use."""
    owners: dict[bytes, Location] = {}
    for location, key in _client_keys(config):
        first = owners.setdefault(keys.configured_digest(key), location)
        both_read = first[2:3] == location[2:3] == ("reader_keys",)
        if first[:3] != location[:3] and not both_read:
            owner = f"the team '{first[1]}'" if len(first) > 1 else _OWNERS[str(first[0])]
            raise file.error(location, f"the same key belongs to {owner} (line {file.line(first)})")
