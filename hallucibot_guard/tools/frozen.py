"""The dataclasses that hold values."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Only mypy holds it frozen. Python's own `frozen` triples the time to make one, and each
    request makes dozens."""
    return dataclass(cls, slots=True, unsafe_hash=True)
