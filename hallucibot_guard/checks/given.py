"""A claim handed to us directly: by the command line or in a dataset."""

from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator


class GivenClaim(BaseModel):
    """Other fields are ignored, so that rows of a dataset can be checked as they are."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    source: str
    claim: str
    question: str | None = None

    @field_validator("source", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        is_several = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "\n\n".join(value) if is_several else value
