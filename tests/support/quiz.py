"""An upstream that takes part in a simulation."""

from aiohttp import web

from support.upstream import completion


def asked(body):
    return body["messages"][-1]["content"]


def quiz_master(answer=lambda body: "Paris"):
    """Rewords on request, and otherwise replies with what `answer` makes of the request."""

    async def handle(request):
        body = await request.json()
        if asked(body).startswith("Reword"):
            question = asked(body).rpartition("Question: ")[2]
            openings = ("So", "Well", "Now", "Say", "Then")
            result = "\n".join(f"{i}. {o}, {question.lower()}" for i, o in enumerate(openings, 1))
        else:
            result = answer(body)
        if isinstance(result, web.Response):
            return result
        return web.json_response(completion(result) if isinstance(result, str) else result)

    return handle
