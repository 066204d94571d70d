import json
import re
from pathlib import Path

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from support.gateway import RETRIEVE, RISKY, chat, eventually, when_risky

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
PARENT = {"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"}


def test_a_trace_is_passed_on_even_with_no_collector(start, upstream):
    start(when_risky(RETRIEVE)).post(chat(RISKY), headers=PARENT)
    for kind in ("answer", "search"):
        assert upstream.seen[kind][0].headers["traceparent"] == PARENT["traceparent"]


def test_each_stage_has_a_span_in_the_clients_trace(start, upstream, new_upstream):
    collector = new_upstream()
    gateway = start(when_risky(RETRIEVE), tracing={"endpoint": collector.origin})
    gateway.post(chat(RISKY), headers=PARENT)
    gateway.close()
    (sent,) = collector.seen["traces"]
    spans = ExportTraceServiceRequest.FromString(sent.raw).resource_spans[0].scope_spans[0].spans
    by_name = {span.name.removeprefix("hallucibot."): span for span in spans}
    assert set(by_name) == {"request", "score", "decide", "act", "upstream", "audit"}
    assert {span.trace_id.hex() for span in spans} == {TRACE} and b"Copa" not in sent.raw
    onward = upstream.requests[0].headers["traceparent"].split("-")
    assert onward[1:3] == [TRACE, by_name["upstream"].span_id.hex()]


def test_clients_cannot_add_series(start):
    gateway = start()

    def series_after(numbers):
        for n in numbers:
            gateway.post(chat(model=f"m{n}", user=f"u{n}"))
            gateway.post({}, f"/v1/route{n}", key=f"key{n}")
        eventually(lambda: len(gateway.lines()) == 2 * numbers.stop)
        return len(gateway.metrics().splitlines())

    assert series_after(range(1)) == series_after(range(1, 10))


def test_the_dashboard_asks_only_for_metrics_that_exist(start):
    known = set(re.findall(r"# TYPE (\w+)", start().metrics()))
    dashboard = json.loads((Path(__file__).parents[2] / "deploy/grafana.json").read_text())
    asked = " ".join(target["expr"] for panel in dashboard["panels"] for target in panel["targets"])
    assert set() < set(re.findall(r"hallucibot_\w+", asked.replace("_bucket", ""))) <= known
