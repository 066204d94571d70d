from hallucibot_guard.context.features import Bounds
from hallucibot_guard.errors import SettingError
from hallucibot_guard.question.types import Question
from hallucibot_guard.risk.scorer import Scorer
from hallucibot_guard.risk.scoring import ScoredAs


class Disagreement(Bounds, name="disagreement"):
    """The chance that six sampled answers do not all say the same."""

    span, needs_score = (0, 1), True

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        if scorer.predict(Question("?"), None).disagreement is None:
            raise SettingError(self.name, "the model bundle does not predict it")
