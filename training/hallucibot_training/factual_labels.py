"""Model-made labels for ordinary prompts, by source and category, where the data gives none."""

import re
from typing import Any

from hallucibot_training.taught import EVERYDAY, TAUGHT

NOT_FACT_SEEKING = frozenset({"gsm8k"})
"""Datasets of sums to work out, which the traffic files do not count as seeking a fact."""

_ASKS = re.compile(r"\?|^(how|what|when|where|which|why|who|can|do|does|is|are|will)\b", re.I)
_CREATIVE = re.compile(
    r"\b(poem|haiku|story|letter|email|song|joke|riddle|rap|limerick|speech|toast|script|"
    r"imagine|pretend|brainstorm|slogan|tweet|dialogue|invent|come up with|ideas|names for)\b",
    re.I,
)
_FACTUAL_TASK = re.compile(r"^(explain|describe|define|name|list|provide|give|tell)\b", re.I)
_SPECIFIC = re.compile(r"\d|\b(when|how many|how much|who|which)\b|(?-i: [A-Z][a-z]+)", re.I)
_COMPANY_DOMAINS = ("banking/", "credit_cards/", "work/")
_FACTUAL_CLINC = re.compile(
    "carry_on|travel_alert|exchange_rate|gas_type|mpg|jump_start|oil_change_how|tire_change|"
    "cook_time|food_last|ingredient|measurement_conversion|spelling|accept_reservations"
)
_FACTUAL_DOLLY = frozenset({"general_qa", "information_extraction"})
_EVERYDAY_DOLLY = frozenset({"general_qa", "open_qa"})


def factual_label(row: Any) -> bool | None:
    """A question about a company's product or rules seeks a fact, though not a public one."""
    dataset, category, prompt = row.get("dataset"), row.get("category") or "", row["prompt"]
    given: bool | None = row["factual"]
    asks = bool(_ASKS.search(prompt))
    if dataset == "clinc" and category.startswith(_COMPANY_DOMAINS) and asks:
        return True if given is None else None
    if given is not None:
        return given
    if dataset == "banking77" or (dataset == "clinc" and _FACTUAL_CLINC.search(category)):
        return asks or None
    if dataset == "promptbank":
        return False
    if dataset in ("ifeval", "self_instruct"):
        return None if asks or _FACTUAL_TASK.search(prompt) else False
    if dataset == "dolly" and category in _FACTUAL_DOLLY:
        return True
    if dataset == "dolly" and category == "summarization" and "summar" in prompt.lower():
        return False
    if dataset == "dolly" and category in ("creative_writing", "brainstorming"):
        return False if _CREATIVE.search(prompt) else None
    return None


def taught_risk(row: Any) -> tuple[str, float] | None:
    """The kind of question and its risk, for two kinds that no outcome file holds."""
    dataset, category, prompt = row.get("dataset"), row.get("category"), row["prompt"]
    if dataset == "dolly" and category in _EVERYDAY_DOLLY and not _SPECIFIC.search(prompt):
        return EVERYDAY, 0.1
    if dataset == "arena_hard" and category == "math":
        return f"{TAUGHT}.mathematics", 0.5
    return None
