"""Which split a question belongs to, when its source does not say."""

import hashlib
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

Split = Literal["train", "val", "test"]
SPLITS: tuple[Split, ...] = ("train", "val", "test")


def _any_spelling(value: Any) -> Any:
    name = value.strip().lower() if isinstance(value, str) else value
    return "val" if name in ("validation", "valid", "dev") else name


GivenSplit = Annotated[Split, BeforeValidator(_any_spelling)]


def question_key(text: str) -> str:
    """Questions that differ only in case or punctuation are one question."""
    return " ".join(re.findall(r"\w+", text.lower()))


def stable_hash(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:8])


def split_of(text: str) -> Split:
    """70%, 15% and 15%. It depends on the question alone, so all its scenarios stay together."""
    bucket = stable_hash(question_key(text)) % 100
    return "train" if bucket < 70 else "val" if bucket < 85 else "test"
