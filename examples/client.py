"""The stock OpenAI SDK, pointed at the gateway."""

import os

from openai import BadRequestError, OpenAI

client = OpenAI(
    base_url=os.environ.get("GATEWAY_URL", "http://127.0.0.1:8080/v1"),
    api_key=os.environ["SUPPORT_KEY"],
)

for question in (
    "What is the capital of Australia?",
    "What is your return policy for shoes?",
    "What was the exact attendance at the 1931 Copa del Rey final?",
    "What is the maximum dosage of ibuprofen?",
):
    try:
        raw = client.chat.completions.with_raw_response.create(
            model=os.environ.get("MODEL", "gpt-4o-mini"),
            messages=[{"role": "user", "content": question}],
        )
    except BadRequestError as error:
        if error.type != "hallucination_risk":
            raise
        print(f"{question}\n  block: {error.response.json()['error']['message']}")
    else:
        answer = raw.parse().choices[0].message.content
        print(f"{question}\n  {raw.headers['x-hallucibot-action']}: {answer}")
