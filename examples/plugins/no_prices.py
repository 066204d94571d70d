"""A check of your own: an answer must not quote a price."""

from hallucibot_guard.extend import Answer, Check, Finding


class NoPrices(Check, name="no_prices"):
    complaint = "quotes a price, and only our price list is binding"

    currency: str = "$"
    """The sign to look for."""

    async def measure(self, answer: Answer) -> Finding:
        return Finding(score=float(self.currency in answer.text))
