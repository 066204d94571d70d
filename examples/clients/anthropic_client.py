"""Anthropic's SDK, pointed at the gateway. Its base URL has no /v1."""

import os

from anthropic import Anthropic, BadRequestError

client = Anthropic(
    base_url=os.environ.get("GATEWAY_URL", "http://127.0.0.1:8080/v1").removesuffix("/v1"),
    api_key=os.environ["GATEWAY_KEY"],
)

for question in ("What is the capital of Australia?", "What is the maximum dosage of ibuprofen?"):
    try:
        with client.messages.stream(
            model=os.environ.get("MODEL", "claude-haiku-4-5"),
            max_tokens=200,
            messages=[{"role": "user", "content": question}],
        ) as stream:
            print(f"{stream.response.headers['x-hallucibot-action']}: {stream.get_final_text()}")
    except BadRequestError as error:
        print("{type}: {message}".format(**error.response.json()["error"]))
