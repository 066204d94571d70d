"""Fuzz one of our parsers, for crashes and for time that is not linear in the input.

Usage: pip install atheris; python scripts/fuzz.py TARGET [-max_total_time=600] [FILE]

The fuzzer chooses a start, a middle and an end. Each input is read as it is, and some also
with their middle repeated. A find is saved in the current folder; give that file to run it again.
"""

import asyncio
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hallucibot_guard"]):
    from hallucibot_guard import HallucibotError, load_policy
    from hallucibot_guard.checks.citations import check_citations
    from hallucibot_guard.checks.claims import claims_of, settled
    from hallucibot_guard.question.finder import find_question
    from hallucibot_guard.question.types import Turn
    from hallucibot_guard.wire.completion import Reader, completion_of
    from hallucibot_guard.wire.formats import FORMATS
    from hallucibot_guard.wire.prompt import Prompt
    from hallucibot_guard.wire.references import references
    from hallucibot_guard.wire.reply import Events
    from hallucibot_guard.wire.sources import as_prose, sources_of

REPEATED_ONE_IN, REPEATED_TO, SECONDS = 16, 40_000, 2.0
"""Instrumented code is many times slower than the product's."""
FOLDER = Path(tempfile.mkdtemp())
WORDS = [
    *("<context>", "</context>", "<source id=1>", "<user_query>", "</think>", "<think>", "```"),
    *("Question:", "Answer:", "Context:", "------", "A) ", "\n\n", "\r\n", "? ", ". ", "| a |"),
    *("[1-999]", "https://", "10.1000/", "> ", '"', "„", "\u0301\u0316", "他", "- ", "1. ", "**"),
    *("data: ", "[DONE]", '{"choices":[{"delta":{"content":', '{"type":', '"logprobs":', "}]}"),
    *('"response.completed","response":', '"output":[{', '"content_block_start"', '"usage":'),
    *('{"messages":[{"role":"user","content":', '{"input":[', '"file_id":', "null", "{}", "[]"),
    *("rules:\n- ", "name: ", "action: block", "when: ", "check: ", "extends: ", "&a ", "*a"),
]


def streams(text: str) -> None:
    async def chunks() -> Events:
        yield raw[: len(raw) // 2]
        yield raw[len(raw) // 2 :]

    async def relay(reader: Reader) -> None:
        async for _ in reader.relay(chunks(), "It", keep_ending=True):
            pass

    raw = text.encode()
    for wire in FORMATS.values():
        asyncio.run(relay(reader := Reader(wire, hides_logprobs=True)))
        reader.with_verdict(wire.ending_with_warning(reader.ending, "!"), b"")
        for completion in (reader.completion, Reader(wire).read(raw)):
            assert len(completion.logprobs) == len(completion.choices)


def bodies(text: str) -> None:
    for wire in FORMATS.values():
        with suppress(HallucibotError):
            references(Prompt.parse(wire, text.encode()).body)


def prose(text: str) -> None:
    answer = as_prose(completion_of(text).text)
    list(claims_of(answer))
    assert 0 <= settled(answer) <= len(answer)


def citations(text: str) -> None:
    check_citations(text, sources_of([Turn("tool", ("A source.",)), Turn("user", (text,))], ()))


def questions(text: str) -> None:
    said = [Turn(role, (text,)) for role in ("system", "user", "assistant", "user")]
    find_question(said)


def policies(text: str) -> None:
    (path := FOLDER / "policy.yaml").write_text(text)
    load_policy(str(path))


TARGETS = {each.__name__: each for each in (streams, bodies, prose, citations, questions, policies)}


def fuzz(target: Callable[[str], None], data: bytes) -> None:
    """A byte past ASCII stands for one of WORDS, and a zero divides the three parts."""
    parts = (data.split(b"\0", 2) + [b""] * 2)[:3]
    start, middle, end = (
        "".join(chr(b) if b < 128 else WORDS[b % len(WORDS)] for b in part) for part in parts
    )
    is_repeated = middle and zlib.crc32(data) % REPEATED_ONE_IN == 0
    for times in (1, REPEATED_TO // len(middle)) if is_repeated else (1,):
        began = time.process_time()
        with suppress(HallucibotError):
            target(start + middle * times + end)
        if time.process_time() - began > SECONDS:
            raise TimeoutError(f"{start!r} + {middle!r} * {times} + {end!r}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        raise SystemExit(f"The targets are {', '.join(TARGETS)}.")
    chosen = TARGETS[sys.argv.pop(1)]
    limits = ["-max_len=60", "-len_control=0", "-timeout=60", "-rss_limit_mb=2048"]
    atheris.Setup([sys.argv[0], *limits, *sys.argv[1:]], lambda data: fuzz(chosen, data))
    atheris.Fuzz()
