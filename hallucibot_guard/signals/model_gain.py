from hallucibot_guard.context.features import Signal
from hallucibot_guard.context.request import Request
from hallucibot_guard.errors import SettingError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.tools.schema import Name


class ModelGain(Signal, name="model_gain"):
    """How much lower the risk is if the rule's own `model` answers. It is negative if the risk is
    higher."""

    span, needs_score, bare, deadline = (-1, 1), True, None, None

    model: Name

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        grounded, alias = scored_as(self.model) if scored_as else (True, "")
        if not (grounded or scorer.predict(Question("?"), alias).profile):
            cause = (
                f"the model bundle does not know '{alias}'. Give its upstream an alias "
                "to a known model, or run: hallucibot calibrate --model"
            )
            raise SettingError(self.name, cause)

    async def measure(self, request: Request) -> float:
        scoring, risk = request.scoring, request.score.risk or 0
        return await scoring.pool.queue.run(
            lambda: scoring.gain(request.question, risk, self.model)
        )
