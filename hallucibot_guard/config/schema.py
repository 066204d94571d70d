"""The config file."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from hallucibot_guard.audit.entry import Retention
from hallucibot_guard.config.alerts import AlertSettings
from hallucibot_guard.config.keys import configured_digest
from hallucibot_guard.config.prices import Price
from hallucibot_guard.context.checker import CheckerModel
from hallucibot_guard.inference.device import Device, GpuLibrary
from hallucibot_guard.policy.registry import registry_of
from hallucibot_guard.retrieval.retriever import Retriever
from hallucibot_guard.tools.schema import (
    HttpUrl,
    Name,
    OneOrMore,
    RelativePath,
    Schema,
    Seconds,
    Secret,
    as_list,
    field_error,
    problems,
)

OPENAI_URL = "https://api.openai.com/v1"
Positive = Annotated[int, Field(ge=1)]
_ONLY_FOR = {"speaks_messages": "openai", "api_version": "azure"} | dict.fromkeys(
    ("provider", "params", "allow_fields"), "litellm"
)


def _usable(key: SecretStr) -> SecretStr:
    configured_digest(key)
    return key


def _redis_url(given: SecretStr) -> SecretStr:
    url = re.sub(r"^valkey(?=s?://)", "redis", given.get_secret_value())
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValueError("expected a URL such as redis://HOST:6379/0, rediss://… or valkey://…")
    return SecretStr(url)


def _retriever(data: object, info: ValidationInfo) -> Retriever:
    if not isinstance(data, dict):
        raise ValueError("expected a mapping of keys to values")
    return registry_of(info).build(Retriever, "type", data, (), info.context)


PolicyName = Annotated[str, Field(min_length=1)]
PluginNames = Annotated[tuple[Name, ...], BeforeValidator(as_list)]
Key = Annotated[Secret, AfterValidator(_usable)]


class UpstreamSettings(Schema):
    protocol: Literal["openai", "azure", "anthropic", "litellm"] = "openai"
    """The kind of API. It decides which routes the upstream serves, and how its key is sent."""
    base_url: HttpUrl = ""
    """The API's address, which only `litellm` can do without. `/v1` is added to a bare host, unless
    you end it with `/`."""
    api_key: Secret | None = None
    """The key that the gateway sends to this upstream."""
    models: OneOrMore[Name] = ("*",)
    """The models that it serves, as names or globs."""
    aliases: dict[str, str] = Field(default_factory=dict)
    """It tells the scorer which known LLM each of your names stands for, as in `{prod-chat:
    gpt-4o}`."""
    grounded: bool = False
    """Set it for a service that retrieves documents by itself. Its requests then count as
    `extractive`."""
    timeout: Seconds = 600
    """How many seconds the upstream may be silent before the client gets a 504. Connecting may take
    10 seconds."""
    allow_stored_ids: bool = False
    """Whether teams that share this upstream may name any file or conversation that it stores."""
    forward: OneOrMore[Name] = ()
    """More headers and query parameters to pass on, as names or globs."""
    speaks_messages: bool = False
    """Set it if an `openai` upstream also serves Anthropic's Messages."""
    api_version: Annotated[str, Field(pattern=r"^[\w.-]{1,40}$")] | None = None
    """The dated API that an `azure` upstream uses in place of v1."""
    provider: Annotated[str, Field(pattern=r"^\w+$")] | None = None
    """The prefix that a `litellm` upstream adds to each model's name."""
    params: dict[str, Any] = Field(default_factory=dict, repr=False)
    """More arguments for the SDK of a `litellm` upstream."""
    allow_fields: tuple[Name, ...] = ()
    """The unusual fields that a request to a `litellm` upstream may have."""

    @field_validator("api_version", mode="before")
    @classmethod
    def _unquoted_date(cls, value: Any) -> Any:
        return value.isoformat() if isinstance(value, date) else value

    @field_validator("base_url")
    @classmethod
    def _as_prefix(cls, url: str, info: ValidationInfo) -> str:
        if "?" in url or "#" in url:
            hint = "; Azure takes 'protocol: azure' and 'api_version'" * ("api-version" in url)
            raise ValueError(f"a base URL must not have a query or fragment{hint}")
        if info.data.get("protocol") in ("azure", "litellm"):
            return url.rstrip("/")
        return url.rstrip("/") if urlsplit(url).path else f"{url}/v1"

    @model_validator(mode="after")
    def _fits_its_protocol(self) -> Self:
        for name in sorted(self.model_fields_set & _ONLY_FOR.keys()):
            if self.protocol != _ONLY_FOR[name]:
                raise field_error(name, f"applies only to 'protocol: {_ONLY_FOR[name]}'")
        if not self.base_url and self.protocol != "litellm":
            raise field_error("base_url", "is required")
        is_pinned = self.provider or all(re.match(r"\w+/", glob) for glob in self.models)
        if self.api_key and not (self.base_url or is_pinned):
            cause = "a client could have it sent to any provider; set 'provider', or 'models' to "
            raise field_error("api_key", f"{cause}such as 'anthropic/*'")
        return self

    def speaks(self, path: str) -> bool:
        """`path` is a route without its `/v1`."""
        if path.startswith("/models"):
            return True
        if self.protocol == "litellm":
            return path in ("/chat/completions", "/responses", "/messages", "/embeddings")
        if path.startswith("/messages"):
            return self.protocol == "anthropic" or self.speaks_messages
        return self.protocol != "anthropic"


class AuditSettings(Retention):
    url: str = Field("sqlite:///audit.db", validate_default=True, repr=False)
    """The database. It is SQLite, or `postgresql://…` with the `postgres` extra."""
    waiting: RelativePath = Field(Path("audit.db-waiting"), validate_default=True)
    """The folder where records wait while the store is away. By default it is beside the SQLite
    file."""
    max_waiting_mb: Positive = 1024
    """How many MiB of records may wait in that folder."""
    when_full: Literal["refuse", "serve"] = "refuse"
    """What happens if a record can be kept nowhere. `refuse` answers with a 503, and `serve` sends
    the reply without a record."""

    @property
    def waiting_folder(self) -> Path:
        """Each SQLite file has its own, so that two configs in one folder do not mix records."""
        url = make_url(self.url)
        is_default = "waiting" not in self.model_fields_set and url.get_backend_name() == "sqlite"
        return Path(f"{url.database}-waiting") if is_default else self.waiting

    @field_validator("url")
    @classmethod
    def _beside_the_file(cls, text: str, info: ValidationInfo) -> str:
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise ValueError("expected a database URL such as sqlite:///audit.db") from None
        if url.get_backend_name() != "sqlite":
            return text
        if url.database in (None, "", ":memory:"):
            raise ValueError("needs a file, as in sqlite:///audit.db")
        if not info.context:
            return text
        return url.set(database=str(info.context["folder"] / url.database)).render_as_string()


class TeamKey(Schema):
    key: Key
    """The key, or its `sha256:` hash from `hallucibot keys new`."""
    name: Name | None = None
    """A name for the key. It goes into the record, and the condition `key` matches it."""
    tags: OneOrMore[Name] = ()
    """The key's tags, which the condition `tags` matches."""

    @model_validator(mode="wrap")
    @classmethod
    def _or_the_key_alone(cls, data: Any, handler: Callable[[Any], Self]) -> Self:
        if isinstance(data, dict) and not data.keys() <= cls.model_fields.keys():
            # The unknown one could be a key, so it is not repeated.
            raise ValueError("expected a key, or a mapping with 'key', 'name' and 'tags'")
        if isinstance(data, dict):
            return handler(data)
        try:
            return handler({"key": data})
        except ValidationError as error:
            raise ValueError(next(problems(error))[1]) from None


class TeamSettings(Schema):
    keys: OneOrMore[TeamKey] = ()
    """The team's keys. Each is a key, its hash, or a mapping as in the next table. A team that
    calls only through LiteLLM needs none."""
    policy: PolicyName | None = None
    """A starter's name or a path. By default it is `default_policy`."""
    candidate: PolicyName | None = None
    """A second policy, whose decisions are only recorded."""
    upstreams: OneOrMore[Name] | None = None
    """The upstreams that the team may use, in order of preference. By default it may use all."""
    models: OneOrMore[Name] = ("*",)
    """The models that the team's clients may ask for, as names or globs. It also covers fallbacks
    and tools' models, but not the policy's actions."""
    requests_per_minute: Positive | None = None
    """The most requests that the team may make in any 60 seconds."""
    user_header: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")] | None = None
    """The header that names the end user. Otherwise the body's `safety_identifier` or `user`
    does."""
    audit: Retention = Retention()
    """The team's own `text`, `answers`, `keep_days` and `redact`. Those that it leaves out come
    from the main `audit`."""
    reader_keys: tuple[Key, ...] = ()
    """Keys that open the console on this team's records."""
    litellm_teams: OneOrMore[Name] = ()
    """The ids of LiteLLM's teams that this one stands for, or `alias:NAME`."""


class LiteLLMSettings(Schema):
    keys: OneOrMore[Key] = ()
    """The keys with which LiteLLM calls the sidecar."""
    aliases: dict[str, str] = Field(default_factory=dict)
    """It tells the scorer which known LLM each of LiteLLM's model names stands for."""
    honour_allow_lists: bool = True
    """Whether a policy may use only the models that LiteLLM allows the caller."""


class ScorerSettings(Schema):
    bundle: RelativePath | None = None
    """A folder from `hallucibot train` or `calibrate`, in place of the bundled model."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where the models run. `auto` takes a GPU if one works, and `cuda` insists on one."""
    backend: GpuLibrary = "auto"
    """The library that drives a GPU. `auto` takes the first that works."""
    cache: Annotated[int, Field(ge=0, le=1_000_000)] = 4096
    """How many recent questions' scores are kept, under a hash of their text."""
    threads: Annotated[int, Field(ge=1, le=256)] | None = None
    """How many questions are scored at once. Leave it unset for the bundled model, which is faster
    in batches. For other models, the default is the CPU quota, up to 4."""
    queue: Positive = 1024
    """How many of a team's questions may wait for a score. Beyond that, `on_error` applies."""
    timeout: Seconds = 10
    """How many seconds a score may take. After that, `on_error` applies."""

    @property
    def wanted_device(self) -> Device:
        return Device(self.device, self.backend)


class CheckerSettings(CheckerModel):
    threads: Annotated[int, Field(ge=1, le=256)] = 1
    """How many of a team's answers are checked at once."""
    queue: Positive = 32
    """How many of a team's answers may be waiting or being checked."""


class Limits(Schema):
    max_body_mb: Annotated[int, Field(ge=1, le=1024)] = 32
    """The largest request body, in MiB."""
    client_seconds: Seconds = 60
    """A request must arrive within this time, plus a second for each 16 KiB. A client that sends no
    first request, or reads nothing of a waiting reply, for this long is cut off."""
    redis: Annotated[Secret, AfterValidator(_redis_url)] | None = None
    """A Redis or Valkey URL, through which replicas share rate limits and budgets."""


class TracingSettings(Schema):
    endpoint: HttpUrl | None = None
    """A collector that takes OTLP over HTTP. It needs the `otel` extra."""


class Config(Schema):
    version: Literal[1] = 1
    """The version of this format."""
    plugins: PluginNames = ()
    """Python files or modules that add your own features."""
    upstreams: Annotated[dict[Name, UpstreamSettings], Field(min_length=1, default_factory=dict)]
    """The LLM APIs, by name. The first that speaks a request's route and serves its model gets
    it."""
    retrievers: dict[Name, Annotated[Retriever, PlainValidator(_retriever)]] = Field(
        default_factory=dict
    )
    """The sources of passages, by name."""
    teams: dict[Name, TeamSettings] = Field(default_factory=dict)
    """The callers, by name. With none, anyone who reaches the port is the team `default`."""
    default_policy: PolicyName = "observe"
    """The policy of teams that name none, and of a gateway without teams."""
    baseline: PolicyName | None = None
    """A policy that binds every team, beside its own."""
    admin_key: Key | None = None
    """The key that opens the console and `/metrics`."""
    audit: AuditSettings = Field(default={}, validate_default=True)
    """What is recorded, and where."""
    scorer: ScorerSettings = ScorerSettings()
    """The model that scores questions."""
    checker: CheckerSettings = CheckerSettings()
    """The model that checks answers against sources."""
    limits: Limits = Limits()
    """Limits on requests."""
    litellm: LiteLLMSettings | None = None
    """The settings of the LiteLLM plugin and the sidecar."""
    calibration: RelativePath = Field(Path("calibration.json"), validate_default=True)
    """The file in which `calibrate --from-audit` keeps each team's fits."""
    tracing: TracingSettings = TracingSettings()
    """Where traces are sent."""
    prices: dict[Name, Price] = Field(default_factory=dict)
    """Each model's price, in one currency, under its name or a glob. An exact name comes first, and
    then the first glob that matches."""
    alerts: AlertSettings = AlertSettings()
    """Where alerts are sent."""

    @property
    def keep_days(self) -> tuple[dict[str, int | None], int | None]:
        """For each team, and for any other that a record names."""
        own = {name: self.audit.overridden_by(team.audit) for name, team in self.teams.items()}
        return {name: each.keep_days for name, each in own.items()}, self.audit.keep_days
