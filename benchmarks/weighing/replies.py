"""The live benchmark's questions, and llama.cpp's replies to them, each asked for only once.

Usage, to fill the cache ahead of live.py: python replies.py DATA OUT SPLIT COUNT MODEL
"""

import asyncio
import hashlib
import json
import os
import sys
from pathlib import Path

import httpx

from hallucibot_guard.tools.rows import numbered_rows

SMALL, LARGE = "SmolLM2-360M-Instruct", "SmolLM2-1.7B-Instruct"
URLS = {
    SMALL: os.environ.get("SMALL_URL", "http://127.0.0.1:18431/v1"),
    LARGE: os.environ.get("LARGE_URL", "http://127.0.0.1:18432/v1"),
}
AT_ONCE, MAX_TOKENS = 8, 60
MOST_WRONG = 0.1
"""Small models know little, so they get questions that large ones seldom miss."""


def questions(data: Path, split: str, count: int) -> list[dict]:
    def is_common(row: dict) -> bool:
        wrong, n = (sum(each[key] for each in row["outcomes"]) for key in ("wrong", "n"))
        return wrong <= MOST_WRONG * n

    rows = [row for _, row in numbered_rows(data / "outcomes/triviaqa.abstractive.jsonl.gz")]
    rows = [row for row in rows if row["split"] == split and row["answers"] and is_common(row)]
    return sorted(rows, key=lambda row: hashlib.sha256(row["question"].encode()).digest())[:count]


def request(model: str, question: str) -> dict:
    messages = [{"role": "user", "content": question}]
    return {"model": model, "messages": messages, "temperature": 0, "max_tokens": MAX_TOKENS}


class Replies:
    """Replies are kept with their log-probabilities, whether or not those were asked for."""

    def __init__(self, out: Path) -> None:
        self._folder = out / "replies"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def to(self, body: dict) -> dict:
        body = body | {"logprobs": True, "top_logprobs": 5}
        name = hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:24]
        if not (path := self._folder / f"{name}.json").exists():
            async with self._slots, httpx.AsyncClient(timeout=3600) as http:
                got = await http.post(f"{URLS[body['model']]}/chat/completions", json=body)
            path.write_bytes(got.raise_for_status().content)
        return json.loads(path.read_bytes())


async def main(data: Path, out: Path, split: str, count: int, model: str) -> None:
    replies, rows = Replies(out), questions(data, split, count)
    await asyncio.gather(*(replies.to(request(model, row["question"])) for row in rows))


if __name__ == "__main__":
    data, out, split, count, model = sys.argv[1:]
    asyncio.run(main(Path(data), Path(out), split, int(count), model))
