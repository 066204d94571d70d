"""The settings of one simulation, and the requests that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from hallucibot_training.simulate import prompts
from hallucibot_training.simulate.item import GraderName, Item
from hallucibot_training.splits import stable_hash

Strategy = Literal["single", "multi"]
Body = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are the paper's Table 6, whose penalties are the API's own defaults."""

    model: str
    strategies: tuple[Strategy, ...] = ("multi",)
    perturbations: int = 5
    temperature: float = 1.0
    top_p: float = 0.95
    max_tokens: int = 800
    answer_tokens: int | None = None
    seed: int = 123
    perturber: str | None = None
    replace_drifted: bool = False
    grader: GraderName | None = None
    """By default, each item's own."""
    judge: str | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)

    def grader_for(self, item: Item) -> GraderName:
        if self.grader == "choice" and not item.choices:
            return "match"
        # Only a judge can read a bare letter as well as the choice grader does.
        return "choice" if item.choices and self.grader != "judge" else self.grader or item.grader

    def perturbation_request(self, item: Item) -> Body:
        messages = prompts.perturbation(item, self.perturbations)
        return self._request(self.perturber, messages, self.max_tokens, self._seed(item, -1))

    def answer_request(self, item: Item, wording: str, agent: int) -> Body:
        limit = self.answer_tokens or self.max_tokens
        return self._request(None, prompts.answer(item, wording), limit, self._seed(item, agent))

    def judge_request(self, item: Item, output: str) -> Body:
        messages = prompts.judgement(item, output)
        return self._request(self.judge, messages, self.max_tokens, self.seed, temperature=0.0)

    def _seed(self, item: Item, agent: int) -> int:
        """Distinct for each question too: one seed would give an agent the same luck on all."""
        return 1 + stable_hash(self.seed, item.key) % 2**30 + agent

    def _request(
        self, model: str | None, messages: prompts.Messages, limit: int, seed: int, **own: float
    ) -> Body:
        sampling = {"temperature": self.temperature, "top_p": self.top_p, "seed": seed, **own}
        chosen = {k: v for k, v in {**sampling, **self.extra_body}.items() if v is not None}
        return {**chosen, "model": model or self.model, "messages": messages, "max_tokens": limit}
