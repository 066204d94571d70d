"""A JSON answer, field by field, against what it was taken from."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations
from math import isclose
from typing import Any

from hallucibot_guard.checks.arguments import NOUNS, comes_from, kind_of
from hallucibot_guard.checks.dates import Calendar, is_calendar
from hallucibot_guard.checks.figures import (
    UNREAD_COUNTS,
    Figure,
    Sums,
    figures_in,
    is_among,
    is_written,
)
from hallucibot_guard.checks.grounding import THRESHOLD, Grounding
from hallucibot_guard.checks.provenance import Known, listed
from hallucibot_guard.checks.schemas import Deadline, Leaf, leaves, parsed, pointer, words_of
from hallucibot_guard.checks.tools import MAX_DOUBTS, MAX_SHOWN, UNSEEN, numbers_of
from hallucibot_guard.checks.values import conversions
from hallucibot_guard.context.answer import Answer, Doubt, Finding
from hallucibot_guard.context.features import Check
from hallucibot_guard.errors import NotApplicableError, UncheckableError
from hallucibot_guard.meaning.words import folded, thesaurus
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.scorer import Scorer, is_foreign
from hallucibot_guard.risk.scoring import ScoredAs
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.sources import Sources

FREE_FROM_WORDS, RARE_BELOW, MAX_AROUND = 6, 3.6, 300
BROKEN, OFF_SCHEMA = "the JSON is cut off or malformed", "the JSON breaks the request's schema"
UNSUPPORTED = "the text does not follow from the sources"

_JUDGED = listed(
    "confidence score probability likelihood risk priority severity urgency sentiment rank index "
    "idx position offset relevance importance category type kind class classification label tag "
    "topic intent tone emotion status level seniority language lang locale currency country unit "
    "uom gender sex state region timezone industry sector department team queue frequency method "
    "format role relation relationship genre theme action reason reasoning rationale explanation "
    "thought analysis recommendation suggestion suggested step keyword latitude "
    "longitude lat lng lon nationality mode route icd component page toxicity star second ms"
)
_NAMES = listed(
    "name vendor supplier seller buyer merchant customer client company organization organisation "
    "employer author sender recipient person people contact patient doctor physician provider "
    "landlord tenant party owner assignee attendee presenter speaker participant passenger guest "
    "ceo manager agent brand manufacturer product retailer store bank carrier airline hotel school "
    "university institution first last surname shipper consignee insured payee payer "
    "employee candidate applicant member student holder user beneficiary signatory witness"
)
_THINGS = listed(
    "item line test result analyte condition diagnosis ingredient dish "
    "feature amenity service fee charge field metric section clause task event degree course"
)
"""Their names are often put in other words."""
_TERMS = listed("skill medication medicine med drug allergy")
_PLACES = listed("city town location place venue origin destination")
_WORKED_OUT = listed(
    "total sum subtotal net gross tax vat annual yearly monthly per unit difference change "
    "duration day night minute hour discount saving average mean rate ratio percent percentage pct "
    "margin deposit amount due balance remaining cost price growth daily weekly "
    "outstanding owed consumption usage"
)
_FILLERS = listed(
    "and the of for inc ltd llc co corp corporation company limited incorporated gmbh plc mr mrs "
    "ms dr prof doctor unknown none not na null unspecified anonymous other user customer "
    "unassigned provided available und team platforms technologies holdings group systems"
)
_RESTATED = listed("duration tenure average avg mean")
"""Such a figure has many right values, unless the text gives it in the same terms."""
_COUNTED = listed("count num number rating star page line month per")
_PROSE = listed("answer response reply message summary")
_GIVEN_DAYS = listed("invoice issue issued birth dob signed order purchase")
_SIGNS = {"USD": "$", "EUR": "\u20ac", "GBP": "\u00a3"}
_TOTAL = re.compile(
    r"\b(?P<part>sub[ -]?)?(?:total|(?:amount|balance) due)(?: (?:due|amount|paid|is|of))?"
    r"[\s:=*|\"]{0,12}(?:[a-z]{3} |\W)?(?P<figure>\d[\d.,]{0,20})"
)
_MONEY_IN = r"(?:[$\u20ac\u00a3(]|\b(?:in|usd|eur|gbp|chf|inr|rs\.?)) ?"
_HEADINGS = {
    1e3: rf"{_MONEY_IN}(?:thousand|k\b|['\u2019]?000)|\b[tk](?:eur|usd|chf)\b",
    1e5: r"in lakh",
    1e6: rf"{_MONEY_IN}(?:million|(?:m|mm|mn|mio)\b)",
    1e7: r"in crore",
    1e9: rf"{_MONEY_IN}(?:billion|(?:bn?|mrd)\b)",
}
_SHORT_YEAR = r"(?:['\u2019]|fy ?|\b[12]\d{3} ?[-/\u2013] ?)"
_FENCE = re.compile(r"```(?:json)?[ \t]*\r?\n?(?=\s*+[{\[])", re.I)
_OPENS = re.compile(r'\{\s*+(?:"|\}|\Z)|\[\s*+(?:[{"\[\]]|[\d.-]++\s*+,)')
_EXTRACTS = re.compile(
    r"\b(?:extract|(?:parse|convert|structure) (?:this|the following)|pull (?:out|the)"
    r"|from (?:this|the (?:following|text|document))|(?:invoice|receipt)\b[^\n]{0,30}\d)"
)
_WORD = re.compile(r"[^\W\d_]+")
_QUANTITY = re.compile(r"[^\w]{0,3}(?:[A-Z]{3} ?)?\d[\d.,' ]{0,20}[^\d]{0,12}")


class Fields(Check, name="fields"):
    """Each value of a JSON answer must be in the sources, and the JSON must fit its schema."""

    default_threshold, complaint = THRESHOLD, "has a field that its sources do not support"
    uses_checker, judges_sentences = True, False

    def load(self, scorer: Scorer, scored_as: ScoredAs | None) -> None:
        Grounding().load(scorer, scored_as)

    async def measure(self, answer: Answer) -> Finding:
        if (read := await read_fields(answer)) is None:
            raise NotApplicableError("the answer is not JSON")
        return await with_free_text(read, answer)


@dataclass(slots=True)
class Reading:
    """What can be told of a JSON answer without the model."""

    faults: list[Doubt] = field(default_factory=list)
    """Of its form."""
    missing: list[Doubt] = field(default_factory=list)
    found: int = 0
    free: list[Leaf] = field(default_factory=list)
    is_asked_for: bool = False
    """The request speaks of extraction."""

    @property
    def is_extraction(self) -> bool:
        """A model that is asked for facts or for examples gives JSON too."""
        return self.is_asked_for or self.found > max(1, len(self.missing))


async def read_fields(answer: Answer) -> Reading | None:
    """None for an answer that is not JSON."""

    def read() -> Reading | None:
        return check_fields(answer.completion.choices, answer.request.prompt, answer.exchange)

    return await answer.request.resources.word_checks.run(read)


async def with_free_text(read: Reading, answer: Answer) -> Finding:
    if doubts := read.faults + (read.missing if answer.exchange.is_whole else []):
        return Finding(1, doubts[:MAX_DOUBTS])
    if read.missing or (read.free and not answer.exchange.is_whole):
        raise NotApplicableError(UNSEEN)
    if not read.free:
        return Finding(0)
    given = tuple(text for role, text in answer.exchange.said if role != "assistant" and text)
    texts = [str(leaf.value).strip() for leaf in read.free]
    said = "\n".join(text if text[-1] in ".!?" else f"{text}." for text in texts)

    def sources() -> Sources:
        """A short document may stand in the question itself."""
        try:
            return answer.sources
        except NotApplicableError:
            return Sources(given)

    try:
        found = await Grounding().weigh(answer, [said], sources)
    except UncheckableError as error:
        return Finding(0, note=f"free text was not checked: {error}")
    doubts = []
    for doubt in found.doubted:
        held = (leaf for leaf in read.free if doubt.text.rstrip(".") in str(leaf.value))
        at = next((pointer(leaf.path) for leaf in held), None)
        doubts.append(replace(doubt, pointer=at, reason=UNSUPPORTED))
    return Finding(found.score, doubts)


def check_fields(choices: Sequence[str], prompt: Prompt, exchange: Exchange) -> Reading | None:
    read, deadline, source, is_json = Reading(), Deadline(), _Source(exchange), False
    last = prompt.turns[-1]
    begun = last.as_sent if last.role == "assistant" else ""
    for choice in choices:
        try:
            value = _json_in(begun + choice if begun[:1] in ("{", "[") else choice, prompt)
        except ValueError as error:
            read.faults.append(Doubt(str(error), pointer="", reason=BROKEN))
            is_json = True
            continue
        if value is None:
            continue
        from hallucibot_guard.checks.validation import breaches  # Slow to import.

        is_json = True
        for path, message in breaches(value, prompt.answer_schema, deadline):
            read.faults.append(Doubt(message, pointer=pointer(path), reason=OFF_SCHEMA))
        for leaf in leaves(value, prompt.answer_schema):
            deadline.require_time()
            source.note(leaf, read)
    read.is_asked_for = is_json and bool(_EXTRACTS.search(source.known.text))
    return read if is_json else None


def _json_in(text: str, prompt: Prompt) -> Any:
    """None for prose, which may show some JSON. Raises ValueError for JSON that is broken."""
    text = text.strip()
    if (fence := _FENCE.search(text)) and not _OPENS.match(text):
        inner, _, after = text[fence.end() :].partition("```")
        if fence.start() + len(after) > MAX_AROUND:
            return None
        text = inner.strip()
    if prompt.answer_schema is not None:
        return parsed(text)
    if not _OPENS.match(text):
        return None
    try:
        return parsed(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return parsed(text[: error.pos]) if len(text) - error.pos <= MAX_AROUND else None
        is_closed = text.endswith(("}", "]")) and error.pos < len(text)
        if is_closed and re.match(r"\.\.\.|/[/*]|<", text[error.pos :]):
            return None  # A sketch of some JSON, with comments or gaps.
        if text[0] == "[" and error.pos < len(text) and "Unterminated" not in error.msg:
            return None  # Prose that opens with a bracket.
        raise


class _Source:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    @cached_property
    def known(self) -> Known:
        return Known([each for each in self._exchange.said if each[0] != "assistant"])

    @cached_property
    def _figures(self) -> list[Figure]:
        # A price's cents are often in a tag of their own.
        text = re.sub(r"</?(?:sup|span|b|small)>", "", self.known.text)
        return list(figures_in(text, is_said=True))

    @cached_property
    def _sums(self) -> Sums:
        return Sums([*self._figures, *(UNREAD_COUNTS if is_foreign(self.known.text) else ())])

    @cached_property
    def _calendar(self) -> Calendar:
        return Calendar(self.known.unaccented, self._figures)

    @cached_property
    def _words(self) -> set[str]:
        text = self.known.unaccented  # A scan may have a zero for an O.
        return {*_WORD.findall(text), *_WORD.findall(text.replace("0", "o"))}

    def note(self, leaf: Leaf, read: Reading) -> None:
        words, value = leaf.words, leaf.value
        noun: str | None
        if words[-1:] == ["currency"] and self._is_in_another_currency(str(value)):
            noun, is_there = "currency", False
        elif leaf.is_listed or not value or _subject(leaf) in _JUDGED or _is_own(leaf):
            return
        else:
            noun, is_there = self._judged(leaf)
        least = 3 if _PROSE.intersection(words) else FREE_FROM_WORDS
        if is_there:
            read.found += 1
        elif noun:
            shown = json.dumps(value, ensure_ascii=False)[:MAX_SHOWN]
            text = f"{'.'.join(leaf.keys)[:MAX_SHOWN] or 'a value'} is {shown}"
            reason = f"the {noun} is not in the sources"
            read.missing.append(Doubt(text, pointer=pointer(leaf.path), reason=reason))
        elif len(str(value).split()) >= least and not _JUDGED.intersection(words):
            read.free.append(leaf)

    def _is_in_another_currency(self, code: str) -> bool:
        text = self.known.text
        names = {"USD": "dollar", "EUR": "eur", "GBP": "pound"}
        if code not in _SIGNS or any(s in text for s in (_SIGNS[code], code.lower(), names[code])):
            return False
        return any(sign in text for sign in _SIGNS.values())

    def _judged(self, leaf: Leaf) -> tuple[str | None, bool]:
        """What it is, if it must be in the sources, and whether it is there."""
        value, kind = leaf.value, kind_of(leaf)
        text = str(value).strip()
        if isinstance(value, str) and is_calendar(text) and "version" not in leaf.words:
            may_follow = "due" in leaf.words or not _GIVEN_DAYS.intersection(leaf.words)
            is_there = self.known.has(text.lower())
            return "date", is_there or self._calendar.has(text, may_follow=may_follow)
        if kind and kind != "amount":
            return NOUNS[kind], comes_from(self.known, "id" if kind == "code" else kind, text)
        if not isinstance(value, str) or _QUANTITY.fullmatch(text):
            if isinstance(value, str) and not kind and self._has_code(text.lower()):
                return "number", True
            is_there = any(self._has_number(each, leaf) for each in numbers_of(value) or [0])
            return "number", is_there and not self._has_another_unit(text)
        if self.known.has(text.lower()):
            return None, True
        if len(text.split()) >= FREE_FROM_WORDS:
            return None, False
        if re.fullmatch(r"[\w.-]{4,60}", text) and re.search(r"[a-z]{2}.*\d", text, re.I):
            return "id", self.known.has_id(text)
        if not all(
            self._has_number(float(n), leaf) for n in re.findall(r"\b\d{2,9}\b(?![.,:])", text)
        ):
            return "number", self.known.has_id(text)
        return ("name", False) if self._is_strange(text, leaf) else (None, False)

    def _has_code(self, digits: str) -> bool:
        """A tax number or a sort code is written with marks or without."""
        if digits.isdecimal():
            return len(digits) > 5 and self.known.has_loosely(digits)
        return (digits.count(".") > 1 or len(digits) > 8) and self.known.has(digits)

    def _has_another_unit(self, quantity: str) -> bool:
        """As "20 g" has, where the source says "20 mg"."""
        ours = next(figures_in(quantity.lower()), None) if quantity[-1].isalpha() else None
        if not (ours and (forms := [*conversions(ours.value, ours.unit)])):
            return False
        theirs = [[*conversions(f.value, f.unit)] for f in self._figures if f.value == ours.value]
        return bool(theirs) and all(each and each != forms for each in theirs)

    @cached_property
    def _totals(self) -> tuple[set[float], set[float]]:
        """The totals that the text states, and its subtotals."""
        stated = set[float](), set[float]()
        for found in _TOTAL.finditer(self.known.text):
            stated[bool(found["part"])].update(numbers_of(found["figure"]))
        return stated

    @cached_property
    def _scales(self) -> list[float]:
        """Those that a table's heading may give for all its figures."""
        return [size for size, mark in _HEADINGS.items() if re.search(mark, self.known.text)]

    def _has_number(self, number: float, leaf: Leaf) -> bool:
        words, text = set(leaf.words), self.known.text
        # A total that the text gives is to be copied, not worked out.
        is_total = len(leaf.path) == len(leaf.keys) and words - {"amount", "grand"} == {"total"}
        totals, subtotals = self._totals if is_total else ((), ())
        if totals and number in subtotals and number < max(totals) and number not in totals:
            return False
        if words & {"cent", "minor"} and is_written(number / 100, text):
            return True
        if not number or is_written(number, text) or is_among(number, self._figures):
            return True
        if number >= 1000 and any(is_written(number / each, text) for each in self._scales):
            return True
        if words & {"sqm", "sqft"} and any(
            isclose(number, each.value * 10.764**way, rel_tol=0.01)
            for each in self._figures
            for way in (1, -1)
        ):
            return True
        if words & {"year", "month", "day"} and re.search(rf"(?<![\d.])0?{number:g}(?!\d)", text):
            return True
        if 1900 < number < 2100 and re.search(rf"{_SHORT_YEAR}{number % 100:02g}\b", text):
            return True
        # What is counted or judged is seldom written down.
        is_named = kind_of(leaf) or any(word in text for word in words)
        is_counted = words & _COUNTED or not (is_named or number % 1 or words & _WORKED_OUT)
        if number == 1 or (is_counted and number <= 12) or number in _lengths(leaf.beside):
            return True
        if (number <= 12 or not re.search(r"\d", text)) and not number % 1 and is_foreign(text):
            return True  # We read numbers in words only in English.
        if number < 1 and not re.search(r"\d[.,]\d|%|\.\d", text):
            return True  # A likelihood.
        if words & {"age", "experience"}:
            return not re.search(r"\d\+?[ -](?:years?|yrs?|y/?o)\b|\baged?:? \d", text)
        if totals or _is_stated(leaf, text):
            return False
        if words & _RESTATED and not any(map(self.known.has, words & _RESTATED)):
            return True
        if not words & _WORKED_OUT:
            return False
        if words & {"duration", "day", "night", "minute", "hour"} and self._calendar.spans(number):
            return True
        counts = (
            v for v in [*leaf.beside.values()][:50] if type(v) in (int, float) and 1 < v < 1e6
        )
        if "unit" in words and any(is_written(round(number * each, 2), text) for each in counts):
            return True
        amounts = [each.value for each in self._figures[:24] if each.value]
        if words & {"annual", "yearly", "monthly", "weekly"} and any(
            abs(number - each * k) < 0.01 for each in amounts for k in (12, 52, 1 / 12, 1 / 52)
        ):
            return True
        if words & {"per", "rate", "ratio", "percent", "percentage", "pct", "margin", "growth"}:
            ratios = (x for a, b in permutations(amounts, 2) for x in (a / b, abs(a - b) / b))
            if any(isclose(number, r * k, rel_tol=0.004) for r in ratios for k in (1, 100)):
                return True
        if words & {"difference", "change", "consumption", "usage"}:
            return any(isclose(number, a - b) for a, b in permutations(amounts, 2))
        gives = self._sums.give if "total" in words else self._sums.give_at_once
        return gives(number) or _is_own_sum(number, leaf)

    def _is_strange(self, text: str, leaf: Leaf) -> bool:
        """A label that the model chose is in plain words, and a name is not."""
        own, subject = set(leaf.words), _subject(leaf)
        if (own & _JUDGED and not own & _NAMES) or subject in _THINGS:
            return False
        if subject in _PLACES | _TERMS and self._may_be_foreign:
            return False  # It may have been translated.
        text = re.split(r"[,(]", text)[0] if own & (_PLACES | {"address"}) else text
        initials = "".join(filter(str.isupper, text))
        if len(initials) > 1 and any(each.startswith(initials) for each in self._capitals):
            return False
        written = (w for w in _WORD.findall(folded(text)) if len(w) > 2 and w[0].isupper())
        words = [w.casefold() for w in written if not (w.isupper() and len(w) <= 5)]
        words = [word for word in words if word not in _FILLERS]
        absent = [word for word in words if not self._has(word)]
        if subject in _NAMES | _PLACES or (own > {"name"} and subject not in _TERMS):
            return bool(absent) and 2 * len(absent) >= len(words)
        # Shorthand is often spelled out, as "Postgres" and "AFib" are.
        rare = (word for word in absent if english().zipfs([word])[0] < RARE_BELOW)
        return absent == words and any(subject in _TERMS or not thesaurus().lemmas(w) for w in rare)

    @cached_property
    def _may_be_foreign(self) -> bool:
        """A receipt has too few words to tell its language by, but for their accents."""
        text = self.known.text
        return is_foreign(text) or 100 * len(re.findall(r"[\xe0-\u024f]", text)) > 2 * len(text)

    @cached_property
    def _capitals(self) -> set[str]:
        texts = (text for _, text in self._exchange.said)
        return {each for text in texts for each in re.findall(r"\b[A-Z]{2,4}\b", text)} - {"JSON"}

    def _has(self, word: str) -> bool:
        """Either may be cut short, as "Univ." and "Intl" are, or be in the plural."""
        forms = (word, re.sub(r"(?<=[aou])e", "", word), *(word[:n] for n in range(4, len(word))))
        if not self._words.isdisjoint(forms) or word.removesuffix("s") in self.known.unaccented:
            return True
        if f"{word[0]}{len(word) - 2}{word[-1]}" in self.known.text:
            return True  # As "k8s" is written.
        return any(re.match(".*?".join(each), word[:20]) for each in self._short.get(word[0], ()))

    @cached_property
    def _short(self) -> dict[str, list[str]]:
        """Words that have lost their vowels, by their first letter."""
        short: dict[str, list[str]] = {}
        for word in self._words:
            if re.fullmatch(r"[a-z][^\Waeiouy]{2,4}", word) and word not in ("and", "all", "its"):
                short.setdefault(word[0], []).append(word)
        return short


def _subject(leaf: Leaf) -> str:
    """What the value names, as `vendor` is for `vendor`, `vendor_name` and `vendor.name`."""
    words = [word for key in leaf.keys[-2:] for word in words_of(key) if word != "name"]
    return words[-1] if words else "name"


def _is_stated(leaf: Leaf, text: str) -> bool:
    """Whether the text gives a figure under the field's own name."""
    name = "(?:tax|vat)" if leaf.words in (["tax"], ["vat"]) else "[ _]".join(leaf.words)
    figure = r"(?: ?\(?[\d.]{1,5} ?%\)?)?[\s:=*|\"]{1,12}\W?\d[\d.,]{0,20}+(?! ?%)"
    return len(leaf.path) == 1 and bool(re.search(rf"\b{name}{figure}", text))


def _is_own(leaf: Leaf) -> bool:
    """What the model adds to keep its answer in order, or to grade with."""
    words, text = leaf.words, str(leaf.value)
    if words in (["id"], ["version"]):
        return bool(re.fullmatch(r"(?:[A-Za-z]{1,10}[_-]?)?\d\d?|1\.0", text))
    if isinstance(leaf.value, str):
        return bool(re.fullmatch(r"PT?(?:\d{1,3}[YMWDHS]T?){1,6}", text))
    is_span = {"start", "end", "begin"} & {*words} and {"text", "entity", "word"} & {*leaf.beside}
    return bool(is_span) or any("score" in key.lower() for key in leaf.keys)


def _lengths(holder: dict[str, Any]) -> list[int]:
    return [len(each) for each in [*holder.values()][:50] if isinstance(each, list)]


def _is_own_sum(number: float, leaf: Leaf) -> bool:
    """The total of the lines beside it, each of which is checked by itself."""
    for rows in (each for each in [*leaf.beside.values()][:50] if isinstance(each, list)):
        rows = [row for row in rows[:500] if isinstance(row, dict)]
        keys = [key for row in rows[:1] for key in row][:6]
        columns = [c for key in keys if (c := _column(rows, key))]
        totals = [sum(column) for column in columns]
        totals += [sum(map(float.__mul__, a, b)) for a, b in permutations(columns, 2)]
        if any(abs(number - total) < 0.01 for total in totals):
            return True
    return False


def _column(rows: list[dict[str, Any]], key: str) -> list[float]:
    values: list[Any] = [row.get(key) for row in rows]
    is_numeric = all(type(each) in (int, float) and abs(each) < 1e18 for each in values)
    return [*map(float, values)] if is_numeric else []
