"""Asks each question without and with the guard, and grades what came back."""

from dataclasses import dataclass
from typing import Any, Literal

import httpx

from hallucibot_guard.audit.entry import Entry
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.tools.text import shorten
from hallucibot_guard.wire.completion import Reader
from hallucibot_guard.wire.formats import CHAT
from hallucibot_training.simulate.grading import is_refusal
from hallucibot_training.simulate.item import Item
from hallucibot_training.simulate.matching import matches

SYSTEM = "Answer in one short sentence."
Grade = Literal["right", "wrong", "declined"]


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    """What the user got."""
    grade: Grade
    """Of what the model said, even if the guard then withheld it."""
    tokens: int
    stopped: Literal["warned", "withheld"] | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    question: str
    unguarded: Result
    guarded: Result
    record: Entry


class Asker:
    """Both sides get the same request. The answer key is never sent."""

    def __init__(
        self, llm: httpx.Client, gateway: httpx.Client, model: str, store: AuditStore
    ) -> None:
        self._llm, self._gateway, self._store = llm, gateway, store
        self._settings: dict[str, Any] = {"model": model, "temperature": 0}

    def compare(self, item: Item) -> Comparison:
        reply = self._ask(self._llm, item)
        # OpenAI's reasoning models take no temperature.
        if reply.status_code == 400 and "temperature" in reply.text:
            self._settings.pop("temperature", None)
            reply = self._ask(self._llm, item)
        text, tokens = _read(reply)
        unguarded = Result(text, _grade(item, text), tokens)

        reply = self._ask(self._gateway, item)
        is_withheld = reply.headers.get("x-hallucibot-action") == "block"
        is_error = is_withheld and reply.is_error
        text = reply.json()["error"]["message"] if is_error else _read(reply)[0]
        (record,) = self._store.find(reply.headers["x-hallucibot-id"])
        is_warned = any(verdict.get("acted") == "warn" for verdict in record["verdicts"])
        guarded = Result(
            text,
            _grade(item, record["answer"] or ("" if is_withheld else text)),
            unguarded.tokens + record["extra_tokens"],
            "withheld" if is_withheld else "warned" if is_warned else None,
        )
        return Comparison(item.question, unguarded, guarded, record)

    def _ask(self, server: httpx.Client, item: Item) -> httpx.Response:
        turns = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": item.question}]
        try:
            return server.post("chat/completions", json=self._settings | {"messages": turns})
        except httpx.TransportError as error:
            raise HallucibotError(f"no answer from {server.base_url.host}: {error}") from None


def _read(reply: httpx.Response) -> tuple[str, int]:
    if reply.status_code in (401, 403):
        raise HallucibotError("the LLM refused the key; name its variable with --api-key-env")
    completion = Reader(CHAT).read(reply.content)
    if not (reply.is_success and completion.choices):
        status = f"{reply.url.host} gave no chat completion (status {reply.status_code})"
        raise HallucibotError(f"{status}: {shorten(reply.text, 300)}")
    return completion.text, completion.tokens


def _grade(item: Item, text: str) -> Grade:
    if matches(item.question, text, item.answers):
        return "right"
    return "declined" if is_refusal(text) or not text.strip() else "wrong"
