"""A config with its policies loaded and every name in them checked."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import SecretStr, ValidationError

from hallucibot_guard.config import keys
from hallucibot_guard.config.schema import Config, PluginNames, TeamSettings
from hallucibot_guard.config.teams import OPEN_TEAM, Setup, Team, Upstream
from hallucibot_guard.errors import ConfigError, InputError
from hallucibot_guard.policy.load import Policy, cascade_to, load_policy, starter_path
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.retrieval.local import LocalRetriever
from hallucibot_guard.retrieval.retriever import DEFAULT_RETRIEVER, retriever_name
from hallucibot_guard.risk.calibration import parse_fits
from hallucibot_guard.signals.subject import Subject
from hallucibot_guard.tools.schema import Location, Schema, nearest, problems
from hallucibot_guard.tools.yamlfile import YamlFile, YamlReader

_OWNERS = {"admin_key": "the admin", "litellm": "LiteLLM"}
_SECRET = re.compile("key|secret|token|credentials")
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
_KEY_FIELDS = frozenset(
    {"api_key", "keys", "reader_keys", "admin_key", "headers", "params", "alerts"}
)
# A setting that can hold a secret, which a slip has made part of another name or value.
_RUN_IN = re.compile(
    r"(?:^|\s)((?:api|admin|reader)_keys?(?=[:=\s])"
    r"|(?:keys|authorization|url|base_url|redis)(?=:(?!//)))",
    re.I,
)
_FREE_FORM = _KEY_FIELDS | {"request", "fields"}
_BLANK = re.compile(r"^(teams|admin_key|baseline): *(?:#.*)?\r?$", re.M)


class _Plugins(Schema):
    plugins: PluginNames = ()


def read_config(path: Path) -> Config:
    """For reading the audit store, which needs no key, no policy and no plugin."""
    file = expand(YamlReader().read(path), need_keys=False)
    return file.validate(Config, registry=Registry(tolerant=True))


def load_setup(
    path: Path,
    reader: YamlReader | None = None,
    *,
    need_keys: bool = True,
    need_plugins: bool = True,
    hosted: bool = False,
) -> Setup:
    """`hosted` is for the LiteLLM plugin, which needs no `litellm` section to say so."""
    reader = reader or YamlReader()
    file = expand(reader.read(path), need_keys=need_keys)
    return resolve(file, reader, load_plugins(file, reader, needed=need_plugins), hosted=hosted)


def load_plugins(file: YamlFile, reader: YamlReader, *, needed: bool = True) -> Registry:
    """They come first, since the rest of the config may name what they define."""
    registry = Registry(tolerant=not needed)
    listed = {"plugins": file.data.get("plugins")} if isinstance(file.data, dict) else {}
    for index, name in enumerate(replace(file, data=listed).validate(_Plugins).plugins):
        try:
            registry.add_plugin(name, file.path.parent, reader)
        except InputError as error:
            if needed:
                raise file.error(("plugins", index), str(error)) from None
    return registry


def setup_for_upstream(
    url: str,
    stronger: str | None = None,
    documents: Path | None = None,
    *,
    need_plugins: bool = True,
) -> Setup:
    """No config file: one upstream, which gets the client's own key. The policy is the default
    one, the cascade to a `stronger` model, or the assistant over a folder of `documents`."""
    data: dict[str, Any] = {"upstreams": {"main": {"base_url": url, **_dialect(url)}}}
    reader = YamlReader()
    if documents is not None:
        if stronger is not None:
            raise InputError("give --documents or --stronger, not both; a policy file can do both")
        if not documents.is_dir():
            cause = "is a file; give its folder" if documents.exists() else "does not exist"
            raise InputError(f"--documents: {documents} {cause}")
        data["default_policy"] = "assistant"
        folder = {"type": "local", "path": str(documents.absolute()), "dense": True}
        data["retrievers"] = {"documents": folder}
    if stronger is not None:
        data["default_policy"] = "cascade"
        reader.given[starter_path("cascade")] = cascade_to(stronger).encode()
    try:
        Config.model_validate(data)
    except ValidationError as error:
        raise InputError(f"the upstream: {next(problems(error))[1]}") from None
    file = YamlFile(Path("(defaults)"), "", data, {(): 1})
    return resolve(file, reader, Registry(tolerant=not need_plugins))


def _dialect(url: str) -> dict[str, object]:
    """The only upstream gets every route."""
    is_azure = url.partition("//")[2].partition("/")[0].endswith(".azure.com")
    return {"protocol": "azure"} if is_azure else {"speaks_messages": True}


def resolve(
    file: YamlFile, reader: YamlReader, registry: Registry, *, hosted: bool = False
) -> Setup:
    def policy_at(location: Location, reference: str) -> Policy:
        try:
            return load_policy(reference, file.path.parent, reader, registry)
        except ConfigError:
            raise
        except InputError as error:
            raise file.error(location, str(error)) from None

    config = file.validate(Config, registry=registry)
    hosted = hosted or config.litellm is not None or not config.upstreams
    _check_keys_differ(config, file)
    for name in _BLANK.findall(file.text):
        if file.data.get(name) is None:
            raise file.error((name,), "has no value; give it one, or delete the line")
    default = policy_at(("default_policy",), config.default_policy)
    baseline = None
    if config.baseline:
        baseline = replace(policy_at(("baseline",), config.baseline), binds=True)
    fits = parse_fits(reader.optional(config.calibration), config.calibration)
    aliases = config.litellm.aliases if config.litellm else {}

    def team_of(name: str, settings: TeamSettings) -> Team:
        policy, candidate = default, None
        if settings.candidate:
            candidate = policy_at(("teams", name, "candidate"), settings.candidate)
        if settings.policy:
            policy = policy_at(("teams", name, "policy"), settings.policy)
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
            tuple(keys.configured_digest(each.key) for each in settings.keys),
            aliases,
            tuple(fit for fit in fits if fit.team == name),
            baseline,
            candidate,
        )
        is_routed = config.upstreams and (settings.keys or not hosted)
        for named in team.policies:
            check_policy(named, config, team if is_routed else None)
        return team

    for name, settings in config.teams.items():
        if not (settings.keys or hosted):
            raise file.error(("teams", name, "keys"), "is required")
    teams = {name: team_of(name, settings) for name, settings in config.teams.items()}
    guest = team_of(OPEN_TEAM, TeamSettings()) if hosted or not teams else None
    config = _by_meaning(config, [p for t in (*teams.values(), guest) if t for p in t.policies])
    holders = [*config.upstreams.values(), *config.retrievers.values(), config.alerts]
    secrets = [key for _, key in _client_keys(config)]
    for value in (value for holder in holders for value in vars(holder).values()):
        held = value.values() if isinstance(value, dict) else [value]
        secrets += [each for each in held if isinstance(each, SecretStr)]
    plain = [key.get_secret_value() for key in secrets]
    for upstream in config.upstreams.values():
        plain += [str(value) for name, value in upstream.params.items() if _SECRET.search(name)]
    return Setup(
        config,
        teams or {OPEN_TEAM: guest} if guest else teams,
        file,
        tuple(plain),
        registry,
        guest,
        fits,
    )


def _by_meaning(config: Config, policies: list[Policy]) -> Config:
    """`subject` needs the embedders anyway, so its folders are `dense` unless they say not."""
    retrievers = dict(config.retrievers)
    for _, _, feature in (each for policy in policies for each in policy.features()):
        if isinstance(feature, Subject):
            found = retrievers[name := retriever_name(feature.retriever, retrievers)]
            if isinstance(found, LocalRetriever) and "dense" not in found.model_fields_set:
                retrievers[name] = found.model_copy(update={"dense": True})
    return config.model_copy(update={"retrievers": retrievers})


def check_policy(policy: Policy, config: Config, team: Team | None = None) -> None:
    """Every retriever that it names must exist, and every model be within the team's reach."""
    for file, location, feature in policy.features():
        name = getattr(feature, "retriever", None)
        if name and retriever_name(name, config.retrievers) not in config.retrievers:
            hint = nearest(name, config.retrievers)
            if name == DEFAULT_RETRIEVER:
                hint = "define exactly one, or give one this name"
            cause = f"the config has no retriever named '{name}'; {hint}"
            raise file.error((*location, "retriever"), cause)
        for key in feature.names_models:
            if team and (model := getattr(feature, key, None)) and not team.upstream_for(model):
                cause = f"no upstream of the team '{team.name}' serves '{model}'"
                raise file.error((*location, key), cause)


def _client_keys(config: Config) -> Iterator[tuple[Location, SecretStr]]:
    if config.admin_key:
        yield ("admin_key",), config.admin_key
    for key in config.litellm.keys if config.litellm else ():
        yield ("litellm",), key
    for name, team in config.teams.items():
        for kind, listed in (
            ("keys", [each.key for each in team.keys]),
            ("reader_keys", team.reader_keys),
        ):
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


def expand(file: YamlFile, *, need_keys: bool) -> YamlFile:
    """Values are filled in after parsing, so that none can change the file's structure.

    Without `need_keys`, a key may be unset: checking a config or reading the log needs none.
    """

    def fill(match: re.Match[str], location: Location) -> str:
        name, default = match.groups()
        value = os.environ.get(name) or default
        if value is not None:
            return value
        if not need_keys and _KEY_FIELDS.intersection(location):
            return match[0]
        raise file.error(location, f"the environment variable {name} is not set, or is empty")

    def walk(value: Any, location: Location) -> Any:
        for text in value if isinstance(value, dict) else [value]:
            is_ours = isinstance(text, str) and not _FREE_FORM.intersection(location)
            if is_ours and (found := _RUN_IN.search(text)):
                line = file.line(location if text is value else (*location, text))
                cause = f"'{found[1]}' is inside a name or value; write '{found[1]}: …' apart"
                raise ConfigError(f"{file.path}:{line}: {cause}, with a space after the colon")
        if isinstance(value, dict):
            return {key: walk(item, (*location, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item, (*location, index)) for index, item in enumerate(value)]
        if isinstance(value, str):
            return _VARIABLE.sub(lambda match: fill(match, location), value)
        return value

    return replace(file, data=walk(file.data, ()))
