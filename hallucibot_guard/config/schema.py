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
    base_url: HttpUrl = ""
    api_key: Secret | None = None
    models: OneOrMore[Name] = ("*",)
    aliases: dict[str, str] = Field(default_factory=dict)
    grounded: bool = False
    timeout: Seconds = 600
    allow_stored_ids: bool = False
    forward: OneOrMore[Name] = ()
    speaks_messages: bool = False
    api_version: Annotated[str, Field(pattern=r"^[\w.-]{1,40}$")] | None = None
    provider: Annotated[str, Field(pattern=r"^\w+$")] | None = None
    params: dict[str, Any] = Field(default_factory=dict, repr=False)
    allow_fields: tuple[Name, ...] = ()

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
    waiting: RelativePath = Field(Path("audit.db-waiting"), validate_default=True)
    max_waiting_mb: Positive = 1024
    when_full: Literal["refuse", "serve"] = "refuse"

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
    name: Name | None = None
    tags: OneOrMore[Name] = ()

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
    policy: PolicyName | None = None
    candidate: PolicyName | None = None
    upstreams: OneOrMore[Name] | None = None
    models: OneOrMore[Name] = ("*",)
    requests_per_minute: Positive | None = None
    user_header: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")] | None = None
    audit: Retention = Retention()
    reader_keys: tuple[Key, ...] = ()
    litellm_teams: OneOrMore[Name] = ()


class LiteLLMSettings(Schema):
    keys: OneOrMore[Key] = ()
    aliases: dict[str, str] = Field(default_factory=dict)
    honour_allow_lists: bool = True


class ScorerSettings(Schema):
    bundle: RelativePath | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    backend: GpuLibrary = "auto"
    cache: Annotated[int, Field(ge=0, le=1_000_000)] = 4096
    threads: Annotated[int, Field(ge=1, le=256)] | None = None
    queue: Positive = 1024
    timeout: Seconds = 10

    @property
    def wanted_device(self) -> Device:
        return Device(self.device, self.backend)


class CheckerSettings(CheckerModel):
    threads: Annotated[int, Field(ge=1, le=256)] = 1
    queue: Positive = 32


class Limits(Schema):
    max_body_mb: Annotated[int, Field(ge=1, le=1024)] = 32
    client_seconds: Seconds = 60
    redis: Annotated[Secret, AfterValidator(_redis_url)] | None = None


class TracingSettings(Schema):
    endpoint: HttpUrl | None = None


class Config(Schema):
    version: Literal[1] = 1
    plugins: PluginNames = ()
    upstreams: Annotated[dict[Name, UpstreamSettings], Field(min_length=1, default_factory=dict)]
    retrievers: dict[Name, Annotated[Retriever, PlainValidator(_retriever)]] = Field(
        default_factory=dict
    )
    teams: dict[Name, TeamSettings] = Field(default_factory=dict)
    default_policy: PolicyName = "observe"
    baseline: PolicyName | None = None
    admin_key: Key | None = None
    audit: AuditSettings = Field(default={}, validate_default=True)
    scorer: ScorerSettings = ScorerSettings()
    checker: CheckerSettings = CheckerSettings()
    limits: Limits = Limits()
    litellm: LiteLLMSettings | None = None
    calibration: RelativePath = Field(Path("calibration.json"), validate_default=True)
    tracing: TracingSettings = TracingSettings()
    prices: dict[Name, Price] = Field(default_factory=dict)
    alerts: AlertSettings = AlertSettings()

    @property
    def keep_days(self) -> tuple[dict[str, int | None], int | None]:
        """For each team, and for any other that a record names."""
        own = {name: self.audit.overridden_by(team.audit) for name, team in self.teams.items()}
        return {name: each.keep_days for name, each in own.items()}, self.audit.keep_days
