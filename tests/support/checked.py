"""A source, a true and a false answer, and policies that check them."""

import json

from support.upstream import DONE, completion, delta, replying, streaming

SOURCE = "Refunds are paid within nine days of the return. Hotels may cost up to 140 a night."
ASKED = f"<context>{SOURCE}</context>\nWhen is my refund paid?"
TRUE = "Refunds are paid within nine days of the return."
FALSE = "Refunds are paid within forty days of the return."


def checking(by="grounding", **settings):
    return {"rules": [{"name": "all", "action": "pass", "check": {"by": by, **settings}}]}


def events_of(text):
    """Its last word shares a chunk with the finish reason, as some servers send it."""
    return [
        delta(content=text[:10]),
        delta(content=text[10:-7]),
        delta("stop", content=text[-7:]),
        DONE,
    ]


def answering(by_model):
    async def handle(request):
        body = json.loads(await request.read())
        if not (text := by_model.get(body["model"])):
            return await replying({}, 500)(request)
        reply = streaming(*events_of(text)) if body.get("stream") else replying(completion(text))
        return await reply(request)

    return handle
