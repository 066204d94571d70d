"""The request's trace: passed on always, and given spans when OpenTelemetry is set up."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from hallucibot_guard.errors import MissingExtraError

HEADERS = ("traceparent", "tracestate")
_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_PRINTABLE = re.compile(r"[ -~]{1,512}")
# An exception's message may quote a prompt.
_QUIET = {"record_exception": False, "set_status_on_exception": False}
_NO_SPAN = nullcontext()
_current = ContextVar[tuple["Tracing", dict[str, str]] | None]("trace", default=None)


class Tracing:
    def __init__(self, endpoint: str | None = None) -> None:
        self.tracer: Any = None
        if not (endpoint or any(map(os.environ.get, _VARIABLES))):
            return
        try:
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor
            from opentelemetry.trace import SpanKind
            from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
        except ImportError:
            if endpoint:
                raise MissingExtraError("Tracing", "otel") from None
            return  # A cluster may set those variables for every process.
        name = os.environ.get("OTEL_SERVICE_NAME", "hallucibot-guard")
        url = endpoint and f"{endpoint.rstrip('/').removesuffix('/v1/traces')}/v1/traces"
        self._provider = TracerProvider(resource=Resource.create({"service.name": name}))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url, timeout=3)))
        self.tracer = self._provider.get_tracer("hallucibot")
        self.propagator, self._server = TraceContextTextMapPropagator(), SpanKind.SERVER

    @contextmanager
    def request(self, headers: Mapping[str, str]) -> Iterator[Any]:
        """Yields the request's span, or None."""
        given = {n: v for n in HEADERS if (v := headers.get(n)) and _PRINTABLE.fullmatch(v)}
        token = _current.set((self, given))
        try:
            if self.tracer is None:
                yield None
            else:
                parent, start = self.propagator.extract(given), self.tracer.start_as_current_span
                with start("hallucibot.request", parent, self._server, **_QUIET) as root:
                    yield root
        finally:
            _current.reset(token)

    def close(self) -> None:
        if self.tracer:
            self._provider.shutdown()


def span(stage: str) -> AbstractContextManager[Any]:
    if (current := _current.get()) and (tracer := current[0].tracer):
        opened: AbstractContextManager[Any] = tracer.start_as_current_span(
            f"hallucibot.{stage}", **_QUIET
        )
        return opened
    return _NO_SPAN


def carried() -> dict[str, str]:
    """The headers for a call that we make."""
    if not (current := _current.get()):
        return {}
    tracing, headers = current[0], dict(current[1])
    if tracing.tracer:
        tracing.propagator.inject(headers)
    return headers
