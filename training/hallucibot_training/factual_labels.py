"""Model-made labels for ordinary prompts, by source and category, where the data gives none."""

import re
from typing import Any

_ASKS = re.compile(r"\?|^(how|what|when|where|which|why|who|can|do|does|is|are|will)\b", re.I)
_CREATIVE = re.compile(r"\b(poem|haiku|story|letter|email|song|joke|riddle|rap|limerick)\b", re.I)
_COMPANY_DOMAINS = ("banking/", "credit_cards/", "work/")
_FACTUAL_DOLLY = frozenset({"general_qa", "information_extraction"})


def factual_label(row: Any) -> bool | None:
    """A question about a company's product or rules seeks a fact, though not a public one."""
    dataset, category, prompt = row.get("dataset"), row.get("category") or "", row["prompt"]
    given: bool | None = row["factual"]
    if dataset == "clinc" and category.startswith(_COMPANY_DOMAINS) and _ASKS.search(prompt):
        return True if given is None else None
    if given is not None:
        return given
    if dataset == "banking77":
        return True if _ASKS.search(prompt) else None
    if dataset == "dolly" and category in _FACTUAL_DOLLY:
        return True
    if dataset == "promptbank":
        return False
    if (dataset == "ifeval" or category == "creative_writing") and _CREATIVE.search(prompt):
        return False
    return None
