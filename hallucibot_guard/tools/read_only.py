"""Values that each request makes anew."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def read_only(cls: type[T]) -> type[T]:
    """A dataclass that is frozen for the type checker. Freezing it at run time too would make it
    several times slower to build."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
