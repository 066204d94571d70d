"""The one tree of errors. The gateway maps it to HTTP, and the command line to exit codes."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

Stage = Literal["score", "act", "check", "upstream", "audit", "gateway"]


class Failure(NamedTuple):
    """Something that went wrong in one request, as its record names it."""

    stage: Stage
    cause: str


class HallucibotError(Exception):
    """Anything that we can explain in a sentence. A message never holds a key or a prompt."""


class InputError(HallucibotError):
    """A file, flag or value that the user gave cannot be used."""


class ConfigError(InputError):
    """A config or policy is wrong. Each line of the message is `file:line: cause`."""


class BundleError(InputError):
    """A model bundle is missing, damaged or of another format."""


class DeviceError(InputError):
    """The GPU that the config asks for cannot be used."""


class MissingExtraError(HallucibotError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the {extra} extra. In a clone: pip install ".[{extra}]"')


@contextmanager
def importing_for(feature: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(feature, extra) from error


class StoreError(HallucibotError):
    """The audit store cannot be opened, read or written."""


class StoreAwayError(StoreError):
    """The database is down or locked, which waiting may mend."""


class EntryRejectedError(StoreError):
    """The database works, but will never take one of these entries."""


class StageError(HallucibotError):
    """Scoring or a feature failed, so the policy's `on_error` applies."""


class UncheckableError(StageError):
    """The check applies, but cannot finish. The message is the reason, and quotes nothing."""


class NotApplicableError(UncheckableError):
    """There is nothing for the check to do, as when an answer has no sources."""


class SettingError(InputError):
    """A feature cannot work with the value of one of its keys. The loader adds file and line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class RequestError(HallucibotError):
    """A request that we answer ourselves, with an HTTP error."""

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
        failure: Failure | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param
        self.headers = headers or {}
        self.failure = failure


class FinalError(RequestError):
    """One that the OpenAI SDKs must not retry, as they would any 5xx."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, code, message, headers={"x-should-retry": "false"})


class UpstreamError(RequestError):
    """An upstream gave no usable answer. Its own HTTP errors are relayed, not raised."""

    def __init__(self, message: str, *, timed_out: bool = False) -> None:
        status, code = (504, "upstream_timeout") if timed_out else (502, "upstream_unavailable")
        super().__init__(status, code, message, failure=Failure("upstream", message))


class MalformedRequestError(RequestError):
    def __init__(self, message: str, *, param: str | None = None) -> None:
        super().__init__(400, "invalid_request", message, param=param)


def describe_crash(error: BaseException, frames: int = 6) -> str:
    """The type and the place. A foreign message is left out, as it may quote a prompt or a key."""
    last = reversed(traceback.extract_tb(error.__traceback__)[-frames:])
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in last)
    return f"{type(error).__name__} at {places}"


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, HallucibotError) else describe_crash(error)
