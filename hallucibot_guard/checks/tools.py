"""Each tool call, before the client can run it."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from hallucibot_guard.checks.arguments import NOUNS, Kind, comes_from, kind_in_call, makes_examples
from hallucibot_guard.checks.figures import (
    UNREAD_COUNTS,
    Figure,
    Sums,
    figures_in,
    is_among,
    is_written,
)
from hallucibot_guard.checks.provenance import Known
from hallucibot_guard.checks.schemas import Deadline, Leaf, leaves, parsed, pointer
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import NotApplicableError
from hallucibot_guard.risk.scorer import is_foreign
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.schema import Name, OneOrMore
from hallucibot_guard.wire.calls import ToolCall
from hallucibot_guard.wire.exchange import Exchange

MAX_DOUBTS, MAX_SHOWN, OPERAND_CHARACTERS = 20, 200, 1500
UNDECLARED, NOT_JSON = "the tool was not declared", "the arguments are not a whole JSON object"
OFF_SCHEMA = "the arguments break the tool's schema"
UNSEEN = "a value may come from a picture, a file or a turn that we cannot see"


class ReadsCalls(Check):
    reads_calls = True

    composed: OneOrMore[Name] = ()
    """Each `tool` or `tool.argument` whose values the model may make up. `*` is a wildcard."""
    traced: OneOrMore[Name] = ()
    """Arguments whose values must come from the exchange, whatever they look like. It outranks
    `composed`."""

    async def measure_calls(self, answer: Answer) -> Finding:
        def check() -> Finding:
            return check_calls(answer.completion.calls, answer.exchange, self.composed, self.traced)

        return await answer.request.resources.word_checks.run(check)


class Tools(ReadsCalls, name="tools"):
    """A call must name a declared tool, fit its schema, and invent no id, amount or address."""

    default_threshold, complaint = None, "calls a tool wrongly"
    reads_text = judges_sentences = False

    async def measure(self, answer: Answer) -> Finding:
        return await self.measure_calls(answer)


def check_calls(
    calls: Sequence[ToolCall],
    exchange: Exchange,
    composed: tuple[str, ...] = (),
    traced: tuple[str, ...] = (),
) -> Finding:
    tracer, doubts = _Tracer(exchange, composed, traced), list[Doubt]()
    for place, call in enumerate(calls):
        for path, text, reason in tracer.faults(call):
            shown = f"{call.name[:MAX_SHOWN]}: {text}"
            doubts.append(Doubt(shown, pointer=path, reason=reason, call=place))
            if len(doubts) == MAX_DOUBTS:
                return Finding(1, doubts)
    if tracer.is_unsure and not doubts:
        raise NotApplicableError(UNSEEN)
    return Finding(bool(doubts), doubts)


class _Tracer:
    def __init__(self, exchange: Exchange, composed: tuple[str, ...], traced: tuple[str, ...]):
        self._exchange, self._composed, self._traced = exchange, composed, traced
        self._deadline, self._made = Deadline(), set[str]()
        self._sums: dict[tuple[Any, ...], tuple[list[Figure], Sums]] = {}
        self.is_unsure = False

    @cached_property
    def _known(self) -> Known:
        declared = json.dumps([*self._exchange.tools.values()], ensure_ascii=False, default=str)
        return Known([*self._exchange.said, ("schema", declared)])

    @cached_property
    def _spoken(self) -> str:
        """Without the schemas, whose numbers are limits and examples."""
        return "\n".join(text for _, text in self._exchange.said).lower()

    @cached_property
    def _asked(self) -> str:
        return _latest(self._exchange.said, "user", OPERAND_CHARACTERS)

    def faults(self, call: ToolCall) -> Iterator[tuple[str | None, str, str]]:
        """Each one's pointer, text and reason."""
        from hallucibot_guard.checks.validation import breaches  # Slow to import.

        exchange = self._exchange
        if (tool := exchange.tools.get(call.name)) is None and exchange.shows_all_tools:
            yield None, "there is no such tool", UNDECLARED
            return
        if not tool or tool["takes_text"]:
            return
        try:
            if not isinstance(arguments := parsed(call.arguments.strip() or "{}"), dict):
                raise ValueError("it is not an object")
        except ValueError as error:
            yield "", str(error), NOT_JSON
            return
        broken = breaches(arguments, tool["parameters"], self._deadline)
        yield from ((pointer(path), message, OFF_SCHEMA) for path, message in broken)
        found = []
        for leaf in leaves(arguments, tool["parameters"]):
            self._deadline.require_time()
            found.append((leaf, self._kind(leaf, call.name)))
        for leaf, kind in found:
            self._deadline.require_time()
            if not kind or any(leaf.path == path for path, _ in broken):
                continue
            if str(leaf.value) in self._made or self._is_given(leaf, kind, found):
                continue
            if exchange.is_whole:
                shown = json.dumps(leaf.value, ensure_ascii=False)[:MAX_SHOWN]
                reason = f"the {NOUNS[kind]} comes from nowhere in the exchange"
                yield pointer(leaf.path), f"{'.'.join(leaf.keys)[:MAX_SHOWN]} is {shown}", reason
            self.is_unsure = True
        # A later call of the same answer may read the file that this one writes.
        self._made.update(str(leaf.value) for leaf, kind in found if not kind)

    def _kind(self, leaf: Leaf, tool: str) -> Kind | None:
        names = [".".join([tool, *leaf.keys[:n]]) for n in range(min(len(leaf.keys), 10) + 1)]
        if self._traced and any(matches_any(name, self._traced) for name in names):
            return kind_in_call(leaf, tool) or (
                "value" if isinstance(leaf.value, str) else "amount"
            )
        if self._composed and any(matches_any(name, self._composed) for name in names):
            return None
        kind = kind_in_call(leaf, tool)
        return None if kind and makes_examples(tool, self._asked) else kind

    def _is_given(self, leaf: Leaf, kind: Kind, found: list[tuple[Leaf, Kind | None]]) -> bool:
        if kind != "amount":
            return comes_from(self._known, kind, str(leaf.value))
        numbers = numbers_of(leaf.value)
        if not numbers or 0 in numbers:
            return True
        # Payment services count in cents, and many do not say so.
        hint = f"{leaf.words} {leaf.schema.get('description')}".lower()
        in_cents = any(word in hint for word in ("cent", "minor", "smallest", "pence"))
        worked = [n / 100 for n in numbers if in_cents] + numbers
        is_whole = leaf.schema.get("type") == "integer"
        whole = [n / 100 for n in numbers if n >= 100 and not n % 1 and (is_whole or n % 100)]
        if any(is_written(n, self._spoken) for n in worked + whole):
            return True
        if is_written(round(numbers[0] * 100, 4), self._spoken):
            return True
        asked = self._asked
        if not re.search(r"\d", asked) and not numbers[0] % 1 and is_foreign(asked):
            return True  # We read numbers in words only in English.
        figures, sums = self._operands(leaf, found)
        return any(is_among(n, figures) for n in worked + whole) or any(map(sums.give, worked))

    def _operands(
        self, leaf: Leaf, found: list[tuple[Leaf, Kind | None]]
    ) -> tuple[list[Figure], Sums]:
        """From the user's last words, from around the call's ids, and from the latest turns."""
        said, size = self._exchange.said, OPERAND_CHARACTERS
        ids = [str(each.value).lower() for each, kind in found[:20] if kind == "id"][:2]
        counts = [
            Figure(abs(value), is_said=True)
            for key, value in [*leaf.beside.items()][:20]
            if type(value) in (int, float) and abs(value) < 1000 and key != leaf.keys[-1]
        ]
        if (key := (*ids, *counts)) not in self._sums:
            places = (at for each in ids if (at := self._spoken.rfind(each)) >= 0)
            parts = [(self._asked, True)]
            parts += [
                (self._spoken[max(0, at - size // 5) : at + size // 2], False) for at in places
            ]
            parts += [(_latest(said, "tool", size), False), (_latest(said, "system", size), False)]
            parts += [(_latest(said, "assistant", size // 3), False)]
            figures = [f for text, by in parts for f in figures_in(text, is_said=by)]
            counts += UNREAD_COUNTS if is_foreign(self._asked) else ()
            self._sums[key] = figures, Sums([*counts, *figures])
        return self._sums[key]


def numbers_of(value: str | float) -> list[float]:
    """Each reading of it."""
    if isinstance(value, str):
        return [figure.value for figure in figures_in(value.lower())]
    return [abs(value)] if abs(value) < 1e18 else [float("inf")]


def _latest(said: Sequence[tuple[str, str]], role: str, room: int) -> str:
    texts = []
    for text in (text for by, text in reversed(said) if by == role):
        texts.append(text[:room])
        if (room := room - len(text)) <= 0:
            break
    return "\n".join(texts).lower()
