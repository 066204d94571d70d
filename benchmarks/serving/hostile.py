"""One team sends the costliest inputs that the limits allow, while another's requests are timed."""

import asyncio
import json
import os
from collections.abc import Iterator

import servers
from load import KEY, Connection, request
from trial import Trial

LIMIT_MS = 250
OTHER_KEY = "sk-hostile-key-0123456789"
CHAT, SIDECAR = "/v1/chat/completions", "/beta/litellm_basic_guardrail_api"
ASKED = "<context>The annex opened in 1931. [1]</context> When did the annex open?"
FULL = 31 << 20


def asking(*texts: str, **fields: object) -> dict:
    roles = ["assistant", "user"] * len(texts)
    messages = [{"role": r, "content": t} for r, t in zip(roles[-len(texts) :], texts, strict=True)]
    return {"model": "m", "messages": messages, **fields}


def answer(text: str, **fields: object) -> bytes:
    choice = {"message": {"role": "assistant", "content": text}, **fields}
    return json.dumps({"choices": [choice]}, separators=(",", ":")).encode()


def requests() -> Iterator[tuple[str, str, dict]]:
    yield "combining marks out of order", CHAT, asking("Who is a" + "\u0301\u0316" * 30_000 + "?")
    yield "a full body of them", CHAT, asking("Who is a" + "\u0301\u0316" * (FULL // 4) + "?")
    yield "a full body of words", CHAT, asking("Who was he? " * (FULL // 12))
    yield "a full body of Chinese", CHAT, asking("他是谁" * (FULL // 9))
    yield "2 million line breaks", CHAT, asking("Who?" + "\n" * 1_999_000 + "Why?")
    yield "a full body of open tags", CHAT, asking("<context <a " * (FULL // 12) + "</context>")
    yield "a full body of commas", CHAT, asking(('"' + "," * 15) * (FULL // 17))
    yield "300,000 messages", CHAT, asking(*["Who was he?"] * 300_000)
    yield "900,000 numbers", CHAT, asking("Who was he?", bias=[0.123456789] * 900_000)
    yield "450,000 lists", CHAT, asking("Who was he?", bias=[[1]] * 450_000)
    yield "ranges in a source", CHAT, asking(f"<context>{'[1-999]' * 280_000}</context> Why?")
    shown = {"input_type": "request", "model": "m"}
    messages = asking(*["Who was he?"] * 300_000)["messages"]
    yield "300,000 messages to the sidecar", SIDECAR, {**shown, "structured_messages": messages}


def replies() -> Iterator[tuple[str, bytes]]:
    yield "a code fence and line breaks", answer("```" + "\n" * 190_000 + "x")
    yield "ranges in an answer", answer("[1-999]" * 28_000)
    yield "open quotation marks", answer("„a " * 60_000)
    yield "combining marks in an answer", answer("It is a" + "\u0301\u0316" * 90_000)
    yield "addresses", answer(" ".join(f"www.a{n}.example" for n in range(999)))
    yield "a long key over a long list", answer(json.dumps({"k" * 90_000: [1] * 30_000}))
    yield "an answer of 31 MiB", answer("It opened. " * (FULL // 11))
    yield "an answer of 250 MiB", answer("It opened. " * ((250 << 20) // 11))
    yield "a reply of 10 million values", answer("In 1931.", more=[[]] * 10_000_000)
    yield "a reply of 900,000 values", answer("In 1931.", more=[[]] * 450_000)
    yield "an event of 2 million lines", b"data:\n" * 2_000_000 + b"\n"
    yield "an event of 15 MiB", b'data: {"image": "%s"}\n\ndata: [DONE]\n\n' % (b"a" * (15 << 20))
    yield "500,000 events", b'data: {"choices":[{"delta":{"content":"a"}}]}\n\n' * 500_000


def cases() -> Iterator[tuple[str, str, dict, bytes]]:
    for name, path, body in requests():
        yield name, path, body, answer("It opened in 1931 [1].")
    for name, reply in replies():
        yield name, CHAT, asking(ASKED, stream=reply.startswith(b"data")), reply


def posted(path: str, body: dict) -> bytes:
    raw = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
    head = f"POST {path} HTTP/1.1\r\nhost: a\r\nx-api-key: {OTHER_KEY}\r\ncontent-length: "
    return b"%s%d\r\n\r\n%s" % (head.encode(), len(raw), raw)


def canned(reply: bytes) -> bytes:
    kind = b"text/event-stream" if reply.startswith(b"data") else b"application/json"
    head = b"HTTP/1.1 200 OK\r\ncontent-type: %s\r\ncontent-length: %d\r\n\r\n"
    return head % (kind, len(reply)) + reply


async def hostile(trial: Trial) -> None:
    """Both teams' questions are scored and their answers checked."""
    block = {"name": "no", "when": {"question_matches": "\\bsalar"}, "action": "block"}
    checks = [{"by": by, "on_fail": {"action": "warn"}} for by in ("citations", "grounding")]
    policy = {"score": "all", "rules": [block, {"name": "r", "action": "pass", "check": checks[0]}]}
    acting = {"name": "r", "action": "escalate", "retriever": "search", "check": checks}
    (trial.folder / "acting.yaml").write_text(json.dumps({**policy, "rules": [block, acting]}))
    with servers.upstream(trial.folder) as theirs:
        upstreams = {
            "main": {"base_url": trial.url("/v1")},
            "theirs": {"base_url": f"http://127.0.0.1:{theirs.port}/canned"},
        }
        teams = {
            "a": {"keys": [KEY], "upstreams": "main", "policy": "policy.yaml"},
            "b": {"keys": [OTHER_KEY], "upstreams": "theirs", "policy": "acting.yaml"},
        }
        teams["b"] |= {"models": "m", "audit": {"text": "all"}}
        retrievers = {"search": {"type": "http", "url": trial.url("/search")}}
        with trial.gateway(policy, upstreams=upstreams, teams=teams, retrievers=retrievers) as ours:
            for name, path, body, reply in cases():
                (trial.folder / "canned").write_bytes(canned(reply))
                os.sync()  # Or the audit store's next commit would wait for that file.
                status, slowest = await _beside(ours.port, posted(path, body))
                finding = f"{name} (HTTP {status}): the slowest beside it took {slowest:.0f} ms"
                trial.found(slowest <= LIMIT_MS and status in (200, 502), finding)


async def _beside(port: int, sent: bytes) -> tuple[int, float]:
    theirs, ours = await Connection.to(port), await Connection.to(port)
    done, slowest, more = theirs.send(sent), 0.0, 20
    while more := more - done.done():  # Its record and its memory are dealt with after its reply.
        reply = await ours.send(request(text=ASKED))
        slowest = max(slowest, 1000 * reply.seconds if reply.status == 200 else float("inf"))
        await asyncio.sleep(0.01)
    return done.result().status, slowest


SCENARIOS = (hostile,)
