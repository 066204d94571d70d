"""The library's replies, under the gateway's name, and as Starlette's responses."""

from starlette.responses import Response

from hallucibot_guard.serving.replies import BLOCKED as BLOCKED
from hallucibot_guard.serving.replies import Reply as Reply
from hallucibot_guard.serving.replies import error_object as error_object
from hallucibot_guard.serving.replies import error_reply as error_reply
from hallucibot_guard.serving.replies import json_reply as json_reply


def response_of(reply: Reply) -> Response:
    return Response(reply.body, reply.status, {n.decode(): v.decode() for n, v in reply.headers})
