"""`POST /v1/guard/feedback`: a team says whether one of its answers was right."""

from pydantic import ValidationError

from hallucibot_gateway.routes.call import Call
from hallucibot_guard.audit.labels import GivenLabel, put_labels, records_named
from hallucibot_guard.errors import Failure, MalformedRequestError, RequestError, StoreError
from hallucibot_guard.tools.schema import describe
from hallucibot_guard.wire.jsonbody import parse_body
from hallucibot_guard.wire.reply import Reply, json_reply


async def handle(call: Call) -> Reply:
    try:
        given = GivenLabel.model_validate(await call.parse(parse_body))
    except ValidationError as error:
        raise MalformedRequestError(f"{describe(error)[:500]}.") from None
    services, team = call.backend.services, call.backend.team.name

    def label() -> list[str]:
        found = records_named(services.store, given.id, team)
        if len(found) == 1:
            put_labels(services.store, {found[0]: given.wrong}, "feedback")
        elif not found and (services.writer.outage or services.spool.oldest()):
            raise StoreError("its record may still be waiting on disk")
        return found

    try:
        found = await services.read(label)
    except StoreError as error:
        call.flow.remark(Failure("audit", str(error)))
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
    call.flow.note(handled="feedback")
    services.metrics.labels.labels(team, word).inc()
    return await call.flow.commit(json_reply({"id": found[0], "label": word}))
