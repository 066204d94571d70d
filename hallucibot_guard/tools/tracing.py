"""A request's stages: always timed, and given spans when OpenTelemetry is set up."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from hallucibot_guard.errors import MissingExtraError

HEADERS = ("traceparent", "tracestate")
_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_PRINTABLE = re.compile(r"[ -~]{1,512}")
_SHOWN = ("id", "team", "policy", "rule", "decided", "action", "risk", "skipped", "failed_stage")
_carried = ContextVar[Mapping[str, str]]("trace_headers")
_UNWATCHED = nullcontext()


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
        except ImportError:
            if endpoint:
                raise MissingExtraError("Tracing", "otel") from None
            return  # A cluster may set those variables for every process.
        name = os.environ.get("OTEL_SERVICE_NAME", "hallucibot-guard")
        url = endpoint and f"{endpoint.rstrip('/').removesuffix('/v1/traces')}/v1/traces"
        self._provider = TracerProvider(resource=Resource.create({"service.name": name}))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url, timeout=3)))
        self.tracer = self._provider.get_tracer("hallucibot")

    def close(self) -> None:
        if self.tracer:
            self._provider.shutdown()


class Trace:
    """One request's. It holds its own span, since a host may call from several tasks."""

    def __init__(self, tracer: Any = None, headers: Mapping[str, str] | None = None) -> None:
        self.timings_ms: dict[str, float] = {}
        self._given: dict[str, str] = {}
        for name in HEADERS:
            if headers and (value := headers.get(name)) and _PRINTABLE.fullmatch(value):
                self._given[name] = value
        self._tracer = tracer
        if tracer:
            from opentelemetry.trace import SpanKind, set_span_in_context
            from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

            self._propagator = TraceContextTextMapPropagator()
            parent = self._propagator.extract(self._given)
            self._root = tracer.start_span("hallucibot.request", parent, SpanKind.SERVER)
            self._context = set_span_in_context(self._root)

    def stage(self, name: str, *, timed: bool = True) -> AbstractContextManager[None]:
        headers, span = self._given, None
        if not (timed or self._tracer):
            return _UNWATCHED
        if self._tracer:
            from opentelemetry.trace import set_span_in_context

            headers, span = {}, self._tracer.start_span(f"hallucibot.{name}", self._context)
            self._propagator.inject(headers, set_span_in_context(span))
        return _Stage(name, self.timings_ms if timed else None, headers, span)

    def end(self, entry: Mapping[str, Any]) -> None:
        """The request's span holds no text and no user."""
        if self._tracer:
            from opentelemetry.trace import StatusCode

            values = {f"hallucibot.{name}": entry[name] for name in _SHOWN}
            values["http.response.status_code"] = entry["status"]
            self._root.set_attributes({n: v for n, v in values.items() if v is not None})
            if entry["outcome"] == "failed":
                self._root.set_status(StatusCode.ERROR)
            self._root.end()


@dataclass(slots=True)
class _Stage:
    name: str
    timings_ms: dict[str, float] | None
    headers: Mapping[str, str]
    span: Any
    _entered: Any = None

    def __enter__(self) -> None:
        self._entered = time.perf_counter(), _carried.set(self.headers)

    def __exit__(self, *_: object) -> None:
        start, token = self._entered
        _carried.reset(token)
        if self.timings_ms is not None:
            spent = self.timings_ms.get(self.name, 0) + 1000 * (time.perf_counter() - start)
            self.timings_ms[self.name] = round(100 * spent) / 100
        if self.span:
            self.span.end()


def carried() -> Mapping[str, str]:
    """The headers for a call that we make within a stage."""
    return _carried.get({})
