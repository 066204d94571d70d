"""What models cost."""

from typing import Annotated

from pydantic import Field

from hallucibot_guard.tools.schema import Schema

PerMillion = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(Schema):
    input: PerMillion
    output: PerMillion
