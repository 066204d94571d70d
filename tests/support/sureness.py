"""Answers with log-probabilities, and an upstream that gives them and also plays the judge."""

import json
import re

from support.upstream import completion, message, replying


def tokens(text, unsure=(), *, fact=-2.5, rest=None):
    """Words in `unsure` get `fact`. Each other token gets `rest`, or else is nearly certain."""
    pieces = re.findall(r" ?(?:[A-Za-zÀ-ÿЀ-џ]+|\d+|\S)|\s+", text)
    return [
        (piece, fact if piece.strip() in unsure else rest or -1e-5 * (1 + number % 7))
        for number, piece in enumerate(pieces)
    ]


def entries(pairs):
    return [{"token": token, "logprob": logprob} for token, logprob in pairs]


def weighed(pairs, top=()):
    """A chat completion. `top` holds the alternatives to its first token."""
    reply, content = completion("".join(token for token, _ in pairs)), entries(pairs)
    content[0]["top_logprobs"] = entries(top)
    reply["choices"][0]["logprobs"] = {"content": content}
    return reply


def is_for_the_judge(body):
    return "<answer>" in json.dumps(body["messages"])


def judged_calls(upstream):
    return [seen.json for seen in upstream.requests if is_for_the_judge(seen.json)]


def answering(answer, verdict="Yes"):
    """Each is a text, a list of tokens, a whole reply, or a handler."""

    async def handle(request):
        body = json.loads(await request.read())
        said = verdict if is_for_the_judge(body) else answer
        if callable(said):
            return await said(request)
        if isinstance(said, str):
            said = message(said) if request.path.endswith("/messages") else completion(said)
        return await replying(weighed(said) if isinstance(said, list) else said)(request)

    return handle
