"""What kind of value a field of a JSON answer holds, and whether its document speaks against it."""

import re

from propcache.api import cached_property

from hallucibot_guard.checks.arguments import NOUNS, is_invented, kind_of
from hallucibot_guard.checks.dates import Calendar, is_calendar
from hallucibot_guard.checks.figures import numbers_of
from hallucibot_guard.checks.names import Names
from hallucibot_guard.checks.provenance import Known, listed
from hallucibot_guard.checks.quantities import Quantities
from hallucibot_guard.checks.schemas import Leaf, words_of
from hallucibot_guard.risk.scorer import is_foreign
from hallucibot_guard.wire.exchange import Exchange

FREE_FROM_WORDS = 6

_JUDGED = listed(
    "confidence score probability likelihood risk priority severity urgency sentiment rank index "
    "idx position offset relevance importance category type kind class classification label tag "
    "topic intent tone emotion status level seniority language lang locale currency country unit "
    "uom gender sex state region timezone industry sector department team queue frequency method "
    "format role relation relationship genre theme action reason reasoning rationale explanation "
    "thought analysis recommendation suggestion suggested step keyword latitude "
    "longitude lat lng lon nationality mode route icd component page toxicity star second ms"
)
_PROSE = listed("answer response reply message summary")
_CURRENCIES = {
    "USD": ("$", "usd", "dollar"),
    "EUR": ("\u20ac", "eur"),
    "GBP": ("\u00a3", "gbp", "pound"),
}
_QUANTITY = re.compile(r"[^\w]{0,3}(?:[A-Z]{3} ?)?\d[\d.,' ]{0,20}[^\d]{0,12}")


class Document:
    """The turns of a request, but for the assistant's own."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    @cached_property
    def _said(self) -> list[tuple[str, str]]:
        return [each for each in self._exchange.said if each[0] != "assistant"]

    @cached_property
    def known(self) -> Known:
        return Known(self._said)

    @cached_property
    def _is_foreign(self) -> bool:
        """A receipt has too few words to tell its language by, but for their letters."""
        text = self.known.text
        return is_foreign(text) or 100 * len(re.findall(r"[^\W\0-\xbf]", text)) > len(text)

    @cached_property
    def _quantities(self) -> Quantities:
        return Quantities(self.known.text, is_foreign=self._is_foreign)

    @cached_property
    def _calendar(self) -> Calendar:
        figures = self._quantities.figures
        return Calendar(self.known.unaccented, figures, is_foreign=self._is_foreign)

    @cached_property
    def _names(self) -> Names:
        return Names("\n".join(text for _, text in self._said), is_foreign=self._is_foreign)

    def holds(self, leaf: Leaf) -> bool:
        """Whether the value is plainly taken from the text."""
        text = str(leaf.value).strip().lower()
        if not (leaf.value and _is_compared(leaf)):
            return False
        if isinstance(leaf.value, str):
            return self.known.has(text[:4] if is_calendar(text) else text)
        return self._quantities.has(*numbers_of(leaf.value))

    def doubts(self, leaf: Leaf) -> str | None:
        """What the value is, if the text speaks against it."""
        value, known = leaf.value, self.known
        text, key = str(value).strip(), set(leaf.words)
        if leaf.words[-1:] == ["currency"] and self._is_in_another_currency(text):
            return "currency"
        if not value or not _is_compared(leaf):
            return None
        if isinstance(value, str) and is_calendar(text) and "version" not in key:
            return (
                "date" if not known.has(text.lower()) and self._calendar.doubts(text, key) else None
            )
        if isinstance(value, str) and known.is_slip(text):
            return "id"
        if (kind := kind_of(leaf)) and kind != "amount":
            return NOUNS.get(kind, kind) if is_invented(known, kind, text) else None
        if isinstance(value, str) and not kind and len(text) > 5 and known.has_id(text.lower()):
            return None
        if not isinstance(value, str) or _QUANTITY.fullmatch(text):
            doubts = (self._quantities.doubts(each, leaf) for each in numbers_of(value) or [0])
            return "number" if all(doubts) else None
        if " " not in text and re.search(r"\d", text):
            return "id" if known.doubts_id(text, is_private=False) else None
        is_short = len(text.split()) < FREE_FROM_WORDS
        return "name" if is_short and self._names.doubts(text, _subject(leaf)) else None

    def _is_in_another_currency(self, code: str) -> bool:
        text = self.known.text
        if code not in _CURRENCIES or any(name in text for name in _CURRENCIES[code]):
            return False
        return any(sign in text for sign, *_ in _CURRENCIES.values())


def is_free_text(leaf: Leaf) -> bool:
    least = 3 if _PROSE.intersection(leaf.words) else FREE_FROM_WORDS
    is_long = len(str(leaf.value).split()) >= least and not kind_of(leaf)
    return is_long and _is_compared(leaf) and _JUDGED.isdisjoint(leaf.words)


def _subject(leaf: Leaf) -> str:
    """What the value names, as `vendor` is for `vendor`, `vendor_name` and `vendor.name`."""
    words = [word for key in leaf.keys[-2:] for word in words_of(key) if word != "name"]
    return words[-1] if words else "name"


def _is_compared(leaf: Leaf) -> bool:
    """Not what the model adds to keep its answer in order, or to grade with."""
    words, text = leaf.words, str(leaf.value)
    if leaf.is_listed or _subject(leaf) in _JUDGED:
        return False
    if words in (["id"], ["version"]):
        return not re.fullmatch(r"(?:[A-Za-z]{1,10}[_-]?)?\d\d?|1\.0", text)
    is_span = {"start", "end", "begin"} & {*words} and {"text", "entity", "word"} & {*leaf.beside}
    is_scored = any("score" in key.lower() for key in leaf.keys)
    return isinstance(leaf.value, str) or not (is_span or is_scored)
