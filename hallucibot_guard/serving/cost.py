"""What the guard added to a request's bill."""

from typing import Any

from hallucibot_guard.serving.history import History


def of_the_cost(history: History) -> dict[str, Any]:
    side_calls = history.request.llm.tokens if history.request else 0
    others = [each for each in history.attempts if each is not history.delivered]
    return {"extra_tokens": side_calls + sum(each.completion.tokens for each in others)}
