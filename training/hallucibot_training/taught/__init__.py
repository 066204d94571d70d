"""Prompts of the kinds that public datasets lack. A language model wrote and labelled them.

They are used in training only, and count in no reported figure. In a template, `{name}` stands
for a random entry of that list in words.yaml, and an entry may name other lists.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from typing import Any

from ruamel.yaml import YAML

TAUGHT = "taught"
EVERYDAY = f"{TAUGHT}.everyday"
FILES = ("everyday", "obscure", "company", "tasks")
FILLS, REPEATS = 10, 4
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


def _read(name: str) -> Any:
    return YAML(typ="safe").load(resources.files(__name__).joinpath(f"{name}.yaml").read_bytes())


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"\n| \| ", text) if entry.strip()]


def _filled(template: str, words: Mapping[str, Sequence[str]], rng: random.Random) -> str:
    return _SLOT.sub(lambda slot: _filled(rng.choice(words[slot[1]]), words, rng), template)
