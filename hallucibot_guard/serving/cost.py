"""What the guard added to a request's bill: all that was sent, less the client's own request."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from hallucibot_guard.context.answer import Attempt
from hallucibot_guard.llm.bill import Bill, text_size
from hallucibot_guard.serving.history import History

# Dense text, such as code or tables, comes to about this.
FEWEST_BYTES_A_TOKEN = 3
_NOTHING = {"extra_tokens": 0, "extra_cost": 0.0}


def of_the_cost(history: History) -> dict[str, Any]:
    if not (history.request and (bills := [*history.request.llm.bills, *_added(history)])):
        return _NOTHING
    read, written = Counter[str](), Counter[str]()
    for bill in bills:
        read[bill.model] += bill.input
        written[bill.model] += bill.output
    rate_of, cost = history.request.llm.backend.rate, 0.0
    tokens = read.total() + written.total()
    for model in (model for model in read if read[model] or written[model]):
        if (rate := rate_of(model)) is None:
            return {"extra_tokens": tokens, "extra_cost": None}
        cost += read[model] * rate.input + written[model] * rate.output
    return {"extra_tokens": tokens, "extra_cost": round(cost, 12)}


def _added(history: History) -> Iterator[Bill]:
    """A changed first call takes the place of the client's own, whose bill is taken off. That one
    would have had the client's model and prompt, and we assume an answer of the same length."""
    for attempt in history.attempts:
        own, sent = attempt.request.prompt, attempt.sent.prompt
        if (attempt.number == 1 and sent is own) or not _is_billed(attempt, history):
            continue
        size = text_size(sent) if attempt.number == 1 else 0
        yield (bill := Bill.of(sent, attempt.completion, size))
        if attempt.number == 1:
            more = max(0, size - text_size(own))
            # Tools and images are among the tokens too, and would swell the share of our text.
            added = min(bill.input * more / (size or 1), more / FEWEST_BYTES_A_TOKEN)
            yield Bill(own.model, round(added) - bill.input, -bill.output)


def _is_billed(attempt: Attempt, history: History) -> bool:
    """An error costs nothing. The sidecar may never see the answer to a request that it passed."""
    completion = attempt.completion
    has_answer = completion.usage or completion.calls_tool or any(completion.choices)
    return bool(has_answer) or (attempt.number == 1 and history.status == 200)
