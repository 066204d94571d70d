"""A config with its policies loaded and every name in them checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import SecretStr, ValidationError

from hallucibot_guard.config import keys
from hallucibot_guard.config.environment import expand
from hallucibot_guard.config.schema import Config, Retention, TeamSettings, UpstreamSettings
from hallucibot_guard.errors import ConfigError, InputError
from hallucibot_guard.patterns import matches_any
from hallucibot_guard.policy.load import Policy, load_policy
from hallucibot_guard.schema import Location, nearest, problems
from hallucibot_guard.yamlfile import YamlFile, YamlReader

OPEN_TEAM = "default"
DEFAULT_RETRIEVER = "default"


@dataclass(frozen=True, slots=True)
class Upstream:
    name: str
    settings: UpstreamSettings


@dataclass(frozen=True, slots=True)
class Team:
    name: str
    settings: TeamSettings
    policy: Policy
    upstreams: tuple[Upstream, ...]
    retention: Retention
    digests: tuple[bytes, ...] = field(repr=False)

    def upstream_for(self, model: str) -> Upstream | None:
        return next((u for u in self.upstreams if matches_any(model, u.settings.models)), None)

    def scored_as(self, model: str) -> tuple[bool, str]:
        """Whether its upstream brings its own documents, and the name to score the model under."""
        if upstream := self.upstream_for(model):
            return upstream.settings.grounded, upstream.settings.aliases.get(model, model)
        return False, model


@dataclass(frozen=True, slots=True)
class Setup:
    config: Config
    teams: Mapping[str, Team]
    """With no teams in the config, there is one, `default`, which needs no key."""
    file: YamlFile
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def is_open(self) -> bool:
        return not self.config.teams

    def team_for(self, key: str) -> Team | None:
        if self.is_open:
            return self.teams[OPEN_TEAM]
        presented = keys.digest(key)
        found = [team for team in self.teams.values() if keys.is_among(presented, team.digests)]
        return found[0] if found else None

    def is_shared(self, upstream: Upstream) -> bool:
        """Whether several teams reach one account, even under different upstream names."""
        account = (upstream.settings.base_url, upstream.settings.api_key)
        users = [
            team
            for team in self.teams.values()
            if any((u.settings.base_url, u.settings.api_key) == account for u in team.upstreams)
        ]
        return len(users) > 1


def read_config(
    path: Path, reader: YamlReader | None = None, *, need_keys: bool = True
) -> tuple[Config, YamlFile]:
    file = expand((reader or YamlReader()).read(path), need_keys=need_keys)
    return file.validate(Config), file


def load_setup(path: Path, reader: YamlReader | None = None, *, need_keys: bool = True) -> Setup:
    reader = reader or YamlReader()
    return _resolve(*read_config(path, reader, need_keys=need_keys), reader)


def setup_for_upstream(url: str) -> Setup:
    """No config file: one upstream, which gets the client's own key, and the default policy."""
    try:
        config = Config.model_validate({"upstreams": {"main": {"base_url": url}}})
    except ValidationError as error:
        raise InputError(f"the upstream: {next(problems(error))[1]}") from None
    return _resolve(config, YamlFile(Path("(defaults)"), "", {}, {(): 1}), YamlReader())


def retriever_name(name: str, config: Config) -> str:
    """Starters cannot know a config's names, so `default` also means the only retriever."""
    is_only_one = name == DEFAULT_RETRIEVER and len(config.retrievers) == 1
    return next(iter(config.retrievers)) if is_only_one else name


def _resolve(config: Config, file: YamlFile, reader: YamlReader) -> Setup:
    _check_keys_differ(config, file)
    default = _load_policy(config.default_policy, ("default_policy",), file, reader)
    teams = {}
    listed = config.teams or {OPEN_TEAM: TeamSettings.model_construct(keys=())}
    for name, settings in listed.items():
        policy = default
        if settings.policy:
            policy = _load_policy(settings.policy, ("teams", name, "policy"), file, reader)
        for upstream in settings.upstreams or ():
            if upstream not in config.upstreams:
                cause = f"no upstream is named '{upstream}'; {nearest(upstream, config.upstreams)}"
                raise file.error(("teams", name, "upstreams"), cause)
        teams[name] = Team(
            name,
            settings,
            policy,
            tuple(Upstream(n, config.upstreams[n]) for n in settings.upstreams or config.upstreams),
            config.audit.overridden_by(settings.audit),
            tuple(map(keys.configured_digest, settings.keys)),
        )
        check_policy(policy, config, teams[name])
    holders = [*config.upstreams.values(), *config.retrievers.values()]
    secrets = [key for _, key in _client_keys(config)]
    secrets += [key for holder in holders if (key := getattr(holder, "api_key", None))]
    secrets += [key for holder in holders for key in getattr(holder, "headers", {}).values()]
    return Setup(config, teams, file, tuple(key.get_secret_value() for key in secrets))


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
            owner = f"the team '{first[1]}'" if len(first) > 1 else "the admin"
            raise file.error(location, f"the same key belongs to {owner} (line {file.line(first)})")
