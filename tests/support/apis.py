"""One question through the official SDK of each API, streamed or not."""

from dataclasses import dataclass

import anthropic
import openai
import pytest

every_api = pytest.mark.parametrize("stream", [False, True], ids=["whole", "stream"])
APIS = ["chat", "responses", "messages"]
API_ERRORS = (openai.APIError, anthropic.APIError)


@dataclass
class Asked:
    text: str
    headers: dict
    id: str


def ask(origin, key, api, stream, question, model="m", **fields):
    said = [{"role": "user", "content": question}]
    if api == "messages":
        with anthropic.Anthropic(base_url=origin, api_key=key) as client:
            body = {"model": model, "max_tokens": 50, "messages": said, **fields}
            if stream:
                with client.messages.stream(**body) as events:
                    whole, headers = events.get_final_message(), events.response.headers
            else:
                raw = client.messages.with_raw_response.create(**body)
                whole, headers = raw.parse(), raw.headers
        return Asked("".join(block.text for block in whole.content), headers, whole.id)
    with openai.OpenAI(base_url=f"{origin}/v1", api_key=key) as client:
        route = client.responses if api == "responses" else client.chat.completions
        body = {"input": question} if api == "responses" else {"messages": said}
        raw = route.with_raw_response.create(model=model, stream=stream, **body, **fields)
        got = list(raw.parse()) if stream else raw.parse()
    if api == "responses":
        whole = got[-1].response if stream else got
        if whole.error:  # The SDK leaves `response.failed` to its caller.
            raise openai.APIError(whole.error.message, raw.http_request, body=None)
        return Asked(whole.output_text, raw.headers, whole.id)
    if stream:
        text = "".join(c.delta.content or "" for chunk in got for c in chunk.choices)
        return Asked(text, raw.headers, got[0].id)
    return Asked(got.choices[0].message.content, raw.headers, got.id)
