"""Every field of the official SDKs' request types."""

import typing

from anthropic.types.beta import message_count_tokens_params, message_create_params
from openai.types.chat import completion_create_params
from openai.types.responses import response_create_params
from typing_extensions import get_type_hints, is_typeddict

REQUESTS = (
    completion_create_params.CompletionCreateParamsStreaming,
    response_create_params.ResponseCreateParamsStreaming,
    message_create_params.MessageCreateParamsStreaming,
    message_count_tokens_params.MessageCountTokensParams,
)


def outermost():
    return {name for request in REQUESTS for name in get_type_hints(request)}


def paths():
    """The keys that lead to each field of each type, by the shortest way."""
    waiting, seen = [(request, ()) for request in REQUESTS], set()
    for kind, path in waiting:
        if not is_typeddict(kind):
            waiting += [(each, path) for each in typing.get_args(kind)]
        elif kind not in seen:
            seen.add(kind)
            for name, inner in get_type_hints(kind).items():
                yield (*path, name)
                waiting.append((inner, (*path, name)))
