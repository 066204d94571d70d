"""Each tool call, before the client can run it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from propcache.api import cached_property

from hallucibot_guard.checks.arguments import (
    NOUNS,
    Kind,
    is_garbled,
    is_invented,
    kind_in_call,
    makes_examples,
)
from hallucibot_guard.checks.figures import Figure, figures_in, is_among, is_written, numbers_of
from hallucibot_guard.checks.packages import doubts_packages, packages_in
from hallucibot_guard.checks.provenance import MAX_PARTS, Known, listed
from hallucibot_guard.checks.schemas import Deadline, Leaf, leaves, parsed, pointer, words_of
from hallucibot_guard.checks.sums import UNREAD_COUNTS, Sums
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
Found = list[tuple[Leaf, Kind | None]]
_CHANGING = listed("edit replace patch delete remove rm move rename copy upload send attach share")
_GIFTS = listed("credit voucher goodwill coupon gift tip bid offer")
_LIMIT = re.compile(r"(?:up to|at most|no more than) \W?(\d[\d.,]{0,12}+)(?! ?%)")
_VISITED = listed("url uri link href page repo repository base start target source website address")


class ReadsCalls(Check):
    reads_calls = True

    composed: OneOrMore[Name] = ()
    """The tools or arguments whose values the model may make up, written as `tool` or
    `tool.argument`. `*` is a wildcard."""
    traced: OneOrMore[Name] = ()
    """The arguments whose values must come from the conversation, whatever they look like. If an
    argument is in both lists, this one wins."""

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
        return self._known.text.rpartition("\n")[0]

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
            if str(leaf.value) in self._made or any(leaf.path == path for path, _ in broken):
                continue
            if not (noun := self._invented(leaf, kind, call.name, found)):
                continue
            if exchange.is_whole:
                shown = json.dumps(leaf.value, ensure_ascii=False)[:MAX_SHOWN]
                reason = f"the {noun} comes from nowhere in the exchange"
                yield pointer(leaf.path), f"{'.'.join(leaf.keys)[:MAX_SHOWN]} is {shown}", reason
            self.is_unsure = True
        # A later call of the same answer may read the file that this one writes.
        self._made.update(str(leaf.value) for leaf, kind in found if not kind)

    def _kind(self, leaf: Leaf, tool: str) -> Kind | None:
        kind = kind_in_call(leaf, tool)
        if _is_named(leaf, tool, self._traced):
            return kind or ("id" if isinstance(leaf.value, str) else "amount")
        is_free = kind and makes_examples(tool, self._asked)
        return None if is_free or _is_named(leaf, tool, self._composed) else kind

    def _invented(self, leaf: Leaf, kind: Kind | None, tool: str, found: Found) -> str | None:
        """What it is, if something speaks against it. What is traced must have a source."""
        value, is_traced = str(leaf.value), _is_named(leaf, tool, self._traced)
        is_free = _is_named(leaf, tool, self._composed) or makes_examples(tool, self._asked)
        if kind in (None, "id", "code") and not is_free and is_garbled(self._known, leaf, tool):
            return "id" if kind else "value"
        if not kind:
            if not any(packages_in(leaf, tool)) or _is_named(leaf, tool, self._composed):
                return None
            names = [name for each, _ in found[:20] for name in packages_in(each, tool)]
            return "package" if doubts_packages(self._known, names, self._asked) else None
        if kind == "amount":
            is_wrong = self._is_wrong_amount(leaf, tool, found, is_traced=is_traced)
        elif is_traced and kind in ("id", "code", "path", "url"):
            steps = re.findall(r"\w[^/\\]*", value.strip().lower())[:MAX_PARTS]
            return None if all(map(self._known.has_id, steps)) else "value"
        else:
            is_read = _CHANGING.isdisjoint([*words_of(tool), *leaf.words])
            may_guess = _VISITED.issuperset(leaf.words) if kind == "url" else is_read
            is_wrong = is_invented(self._known, kind, value, may_guess=may_guess)
        return NOUNS.get(kind, kind) if is_wrong else None

    def _is_wrong_amount(self, leaf: Leaf, tool: str, found: Found, *, is_traced: bool) -> bool:
        numbers = numbers_of(leaf.value)
        if not numbers or 0 in numbers:
            return False
        # Payment services count in cents, and many do not say so.
        hint = f"{leaf.words} {leaf.schema.get('description')}".lower()
        in_cents = any(word in hint for word in ("cent", "minor", "smallest", "pence"))
        worked = [n / 100 for n in numbers if in_cents] + numbers
        is_whole = leaf.schema.get("type") == "integer"
        whole = [n / 100 for n in numbers if n >= 100 and not n % 1 and (is_whole or n % 100)]
        if any(is_written(n, self._spoken) for n in (*worked, *whole, round(numbers[0] * 100, 4))):
            return False
        asked = self._asked
        if not re.search(r"\d", asked) and not numbers[0] % 1 and is_foreign(asked):
            return False  # We read numbers in words only in English.
        figures, sums = self._operands(leaf, found)
        if any(is_among(n, figures) for n in worked + whole) or any(map(sums.give, worked[1:])):
            return False
        # The size of a gift is the model's to choose, within a limit that it was given.
        is_gift = not is_traced and _GIFTS.intersection([*words_of(tool), *leaf.words])
        limits = numbers_of(" or ".join(_LIMIT.findall(self._spoken)[:20])) if is_gift else ()
        if worked[0] <= max(limits, default=0):
            return False
        return not sums.give(worked[0]) if is_traced else sums.rule_out(worked[0])

    def _operands(self, leaf: Leaf, found: Found) -> tuple[list[Figure], Sums]:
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
            near = (self._spoken[max(0, at - size // 5) : at + size // 2] for at in places)
            parts = [(self._asked, True), *((text, False) for text in near)]
            parts += [(_latest(said, "tool", size), False), (_latest(said, "system", size), False)]
            parts += [(_latest(said, "assistant", size // 3), False)]
            figures = [f for text, by in parts for f in figures_in(text, is_said=by)]
            counts += UNREAD_COUNTS if is_foreign(self._asked) else ()
            self._sums[key] = figures, Sums([*counts, *figures])
        return self._sums[key]


def _is_named(leaf: Leaf, tool: str, patterns: tuple[str, ...]) -> bool:
    depths = range(min(len(leaf.keys), 10) + 1) if patterns else ()
    return any(matches_any(".".join([tool, *leaf.keys[:n]]), patterns) for n in depths)


def _latest(said: Sequence[tuple[str, str]], role: str, room: int) -> str:
    texts = []
    for text in (text for by, text in reversed(said) if by == role):
        texts.append(text[:room])
        if (room := room - len(text)) <= 0:
            break
    return "\n".join(texts).lower()
