"""What every signal, action, check, reaction and retriever has in common."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, TypeVar

from hallucibot_guard.errors import StageError, describe_crash
from hallucibot_guard.tools.schema import Described

T = TypeVar("T")


class Feature(Described):
    """One class, whose fields are its YAML. It is named where it is defined: `name="…"`."""

    name: ClassVar[str] = ""
    kind: ClassVar[str]
    deadline: ClassVar[float | None] = 30
    """Seconds that one call may take. None is for a feature that limits its own waits."""

    def __init_subclass__(cls, name: str = "", **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.name = name

    async def call(
        self,
        method: Callable[[Any], Awaitable[T]],
        given: object,
        expected: Any,
        seconds: float = 0,
    ) -> T:
        """Runs one of its methods. However that fails, the caller sees a StageError."""
        deadline = asyncio.timeout(seconds or self.deadline)
        try:
            async with deadline:
                result = await method(given)
        except StageError:
            raise
        except Exception as error:
            if deadline.expired():
                cause = f"gave nothing within {seconds or self.deadline:g} s"
            else:
                cause = f"raised {describe_crash(error, frames=1)}"
            raise StageError(f"the {self.kind} '{self.name}' {cause}") from error
        if not isinstance(result, expected):
            raise StageError(f"the {self.kind} '{self.name}' returned a {type(result).__name__}")
        return result
