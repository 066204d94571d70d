"""The settings of one training run."""

from dataclasses import dataclass

from hallucibot_guard.question.types import Scenario

TAGS: dict[Scenario, str] = {
    "abstractive": "open",
    "extractive": "passage",
    "multiple_choice": "choice",
}


@dataclass(frozen=True, slots=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 1
    batch_size: int = 32
    learning_rate: float = 8e-5
    max_tokens: int = 64
    seed: int = 0
    max_steps: int | None = None
