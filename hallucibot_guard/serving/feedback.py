"""A label that a team sends for one of its answers, whichever host takes it."""

from hallucibot_guard.audit.labels import GivenLabel, put_labels, records_named
from hallucibot_guard.errors import Failure, RequestError, StoreError
from hallucibot_guard.serving.flow import Flow
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.wire.reply import Reply, json_reply


async def take_feedback(given: GivenLabel, team: str, flow: Flow, runtime: Runtime) -> Reply:
    """Raises RequestError."""

    def label() -> tuple[list[str], bool]:
        found, is_overruled = records_named(runtime.store, given.id, team), False
        if len(found) == 1:
            is_overruled = bool(put_labels(runtime.store, {found[0]: given.wrong}, "feedback"))
        elif not found and (runtime.writer.outage or runtime.spool.oldest()):
            raise StoreError("its record may still be waiting on disk")
        return found, is_overruled

    try:
        found, is_overruled = await runtime.read(label)
    except StoreError as error:
        flow.remark(Failure("audit", str(error)))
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
    flow.note(handled="feedback")
    runtime.metrics.count_label(team, word)
    overruled = {"stands": False} if is_overruled else {}
    return await flow.commit(json_reply({"id": found[0], "label": word, **overruled}))
