from hallucibot_guard.context.features import Condition
from hallucibot_guard.tools.patterns import RegexField


class QuestionMatches(Condition, name="question_matches"):
    """An RE2 expression, searched for in the question."""

    bare, reads = "pattern", "question"

    pattern: RegexField

    def holds(self, value: str) -> bool:
        return bool(self.pattern.compiled.search(value))

    def expectation(self) -> str:
        return f"/{self.pattern.source}/"
