"""What models cost."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from hallucibot_guard.llm.bill import Rate
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.schema import Schema

PerMillion = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]


class Price(Schema):
    input: PerMillion
    """The price of a million prompt tokens."""
    output: PerMillion
    """The price of a million answer tokens."""


def rate_among(prices: Mapping[str, Price], model: str) -> Rate | None:
    """By its own name, or else by the first glob that matches."""
    globbed = (price for glob, price in prices.items() if matches_any(model, (glob,)))
    price = prices.get(model) or next(globbed, None)
    return Rate(price.input / 1e6, price.output / 1e6) if price else None
