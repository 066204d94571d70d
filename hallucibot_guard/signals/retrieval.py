from hallucibot_guard.context.features import Signal
from hallucibot_guard.context.request import Request
from hallucibot_guard.tools.schema import Name


class Retrieval(Signal, name="retrieval"):
    """How well the best passage of the rule's `retriever` matches the question. It is looked up
    only if the other conditions hold."""

    span, looks_up, bare, deadline = (0, 1), True, None, None

    retriever: Name

    async def measure(self, request: Request) -> float:
        """A service that gives no scores is taken at its word."""
        passages = await request.lookups.passages(self.retriever)
        scores = [1 if passage.score is None else passage.score for passage in passages]
        return round(float(min(max([0, *scores]), 1)), 4)
