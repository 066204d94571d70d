"""Prompts of the kinds that public datasets lack. A language model wrote and labelled them.

They are used in training only, and count in no reported figure. In a template, `{name}` stands
for a random entry of that list in words.yaml, and an entry may name other lists.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import resources
from typing import Any

from ruamel.yaml import YAML

TAUGHT = "taught"
EVERYDAY = f"{TAUGHT}.everyday"
FILES = ("everyday", "obscure", "company", "tasks")
FILLS, REPEATS, REQUEST_FILLS, RECENCY_FILLS = 10, 4, 30, 2
_STORIES = ("{story} *", "{story} {story} {turn} *", "{story} {story} {story} {story} *")
_SHAPES = ("*",) * 5 + _STORIES
_COMMAND_SHAPES = ("*", "{lead} *", "{lead} *", "* {closing}", "* {closing} {closing}")
_SLOT = re.compile(r"{([a-z_]+)}")


def taught_prompts(rng: random.Random) -> Iterator[tuple[str, str, float | None, bool]]:
    """Text, source, risk, and whether it seeks a fact."""
    words = {name: _entries(text) for name, text in _read("words").items()}
    for name in FILES:
        for group in _read(name):
            for template in _entries(group["prompts"]):
                for _ in range(group.get("fills", FILLS) if _SLOT.search(template) else REPEATS):
                    text = _filled(template, words, rng)
                    yield text, f"{TAUGHT}.{name}", group.get("risk"), group["factual"]


def taught_requests(rng: random.Random) -> Iterator[tuple[str, bool]]:
    """For the fact-seeking head: text, and whether it seeks a fact. Some come inside a story."""
    words = _request_words()
    for group in _read("requests")["groups"]:
        shapes = _SHAPES + _COMMAND_SHAPES * group.get("commands", False)
        for template in _entries(group["prompts"]):
            for _ in range(REQUEST_FILLS if _SLOT.search(template) else FILLS):
                shaped = rng.choice(shapes).replace("*", template)
                yield _filled(shaped, words, rng), group["factual"]


def retold(text: str, rng: random.Random) -> str:
    """The same request after a story, or before a line on how to answer."""
    shape = rng.choice((*_STORIES, "* {closing}"))
    return _filled(shape, _request_words(), rng).replace("*", text)


def taught_recency(rng: random.Random) -> Iterator[tuple[str, bool]]:
    """For `needs_recent`: a question, and whether its answer goes stale."""
    words, groups, written = _recency_words(), _read("recent"), _read("recent_questions")
    for side in ("recent", "lasting"):
        templates = _entries(groups[side]["templates"]) * RECENCY_FILLS
        for template in templates + _entries(groups[side]["prompts"]) + _entries(written[side]):
            yield _filled(template, words, rng), side == "recent"


def chatty(text: str, rng: random.Random, story_share: float = 0) -> str:
    """The same question in a chat. The words around it do not change whether it goes stale."""
    shape = rng.choice(("", "", "", "", "{ask} ")) + "*" + rng.choice(("", "", "", "", " {bye}"))
    if rng.random() < story_share:
        shape = rng.choice(("{story} *", "{story} *", "{story} {story} *", "* {story}"))
    shape = rng.choice(("", "", "", "{hello} ")) + shape
    return _filled(shape, _recency_words(), rng).replace("*", text, 1)


@cache
def _recency_words() -> dict[str, list[str]]:
    lists = _read("recent")["words"]
    return _request_words() | {name: _entries(text) for name, text in lists.items()}


@cache
def _request_words() -> dict[str, list[str]]:
    lists = _read("words") | _read("requests")["words"]
    return {name: _entries(text) for name, text in lists.items()}


def _read(name: str) -> Any:
    return YAML(typ="safe").load(resources.files(__name__).joinpath(f"{name}.yaml").read_bytes())


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"\n| \| ", text) if entry.strip()]


def _filled(template: str, words: Mapping[str, Sequence[str]], rng: random.Random) -> str:
    return _SLOT.sub(lambda slot: _filled(rng.choice(words[slot[1]]), words, rng), template)
