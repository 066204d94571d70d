"""`POST /v1/guard/feedback`: a team says whether one of its answers was right."""

from pydantic import ValidationError

from hallucibot_gateway.call import Call
from hallucibot_guard.audit.labels import GivenLabel, put_labels, records_named
from hallucibot_guard.errors import MalformedRequestError, RequestError, StoreError
from hallucibot_guard.schema import describe
from hallucibot_guard.serving.replies import Reply, json_reply
from hallucibot_guard.wire.jsonbody import parse_body


async def handle(call: Call) -> Reply:
    try:
        given = GivenLabel.model_validate(await call.parse(parse_body))
    except ValidationError as error:
        raise MalformedRequestError(f"{describe(error)[:500]}.") from None
    services = call.services

    def label() -> list[str]:
        found = records_named(services.store, given.id, call.team.name)
        if len(found) == 1:
            put_labels(services.store, {found[0]: given.wrong}, "feedback")
        elif not found and (services.writer.outage or services.spool.oldest()):
            raise StoreError("its record may still be waiting on disk")
        return found

    try:
        found = await services.read(label)
    except StoreError as error:
        call.record.fail("audit", str(error))
        message = "The audit store is away. Send the label again later."
        raise RequestError(
            503, "audit_unavailable", message, headers={"retry-after": "5"}
        ) from None
    if not found:
        raise RequestError(404, "unknown_id", "This team has no request with that id.", param="id")
    if len(found) > 1:
        message = "The upstream gave several answers that id. Use the header x-hallucibot-id."
        raise RequestError(409, "ambiguous_id", message, param="id")
    word = "wrong" if given.wrong else "right"
    call.record.action = "feedback"
    services.metrics.labels.labels(call.team.name, word).inc()
    return json_reply({"id": found[0], "label": word})
