"""What one examination found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    state: Literal["ok", "warn", "FAIL"]
    part: str
    detail: str
    mend: str | None = None
