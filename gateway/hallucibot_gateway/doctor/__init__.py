"""`hallucibot doctor`: each part that a gateway needs is tried, and none is changed."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Diagnosis:
    state: Literal["ok", "warn", "FAIL"]
    part: str
    detail: str
    mend: str | None = None
