"""Whether an id or an address comes from a text, however it is written there."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from propcache.api import cached_property

from hallucibot_guard.checks.values import NUMBER_WORDS
from hallucibot_guard.meaning.words import folded

MAX_VALUE, MAX_PARTS, SHORT_TEXT = 2000, 20, 5000


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}", re.A)
URL = re.compile(r"(?:[a-z][a-z\d+]{1,15}://|www\.)\S", re.I)
IP = re.compile(r"(\d{1,3}(?:\.\d{1,3}){3})(?:/(\d\d?)|:\d{1,5})?")
PHONE = re.compile(r"\+?[\d ()./-]{7,24}")

_RUN = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"\d")
_ESCAPE = re.compile(r"\\{1,8}u([0-9a-f]{4})")
_DIGITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_SPOKEN = {word: str(n) for n, word in enumerate(_DIGITS)} | {"oh": "0", "dash": "-"}
_SPOKEN |= {"at": "@", "dot": ".", "underscore": "_", "hyphen": "-"}
_SAID_ALOUD = re.compile(rf"[ (\[]{{0,2}}\b(double )?({'|'.join(_SPOKEN)})\b[ )\]]{{0,2}}")
_SCANNED = {sign: f"[{alike}]" for alike in ("0o", "1il") for sign in alike}
_DATED = re.compile(
    r"(?<!\d)20[1-4]\d(?:([-_.]?)[01]\d(?:\1[0-3]\d"
    r"(?:[-_t]?[0-2]\d(?:[:-]?[0-5]\d){1,2}z?)?)?)?(?!\d)"
)
_RANDOM = re.compile(r"(?:[a-z\d]{1,2}[A-Z]++){3}")
_CODE = re.compile(r"[a-z\d][a-z\d./_-]{2,23}")
_LOOK_ALIKE = bytes.maketrans(b"il", b"11")
_MAY_BE_LEFT_OUT = bytes(n for n in range(256) if not bytes([n]).isalnum() or n in b"0o")
_IN_A_FAMILY = re.compile(r"([a-z]{1,20}[._/-])[\w./-]{2,60}", re.A)
_NUMBER_END = re.compile(r"\d(?=[._/-][a-z])")
_PLACEHOLDER = re.compile(r"(?<![a-z])(?:unknown|example|placeholder|your|here|x{3,9})(?![a-z])")
_RANGE = re.compile(r"(?<!\d)(\d{1,9}) ?(?:[-\u2013]|to|through) ?#?(?:[a-z]{1,6}-)?(\d{1,9})\b")
_STREETS = re.compile(
    r"(?:north|south)?(?:east|west)?|street|avenue|avenida|saint|calle|road|lane|drive"
)


class Known:
    """`said` holds each turn's role and text. A search costs one pass over it."""

    def __init__(self, said: Sequence[tuple[str, str]]) -> None:
        self.said, self._ids = said, dict[str, bool]()
        self.text = "\n".join(text for _, text in said).lower()

    @cached_property
    def typed(self) -> str:
        """By the user, and again with "four oh one" and "at … dot …" as signs."""
        text = "\n".join(text for role, text in self.said if role == "user").lower()
        text = text if text.isascii() else unicodedata.normalize("NFKC", text[-20_000:])
        signs = _SAID_ALOUD.sub(lambda m: _SPOKEN[m[2]] * (2 if m[1] else 1), text[-3000:])
        return f"{text}\n{signs.replace('[.]', '.')}"

    @cached_property
    def decoded(self) -> str:
        """The lines that have JSON's, HTML's or a URL's escapes, without them."""
        lines = (x for x in self.text.split("\n") if "\\" in x or "%" in x or "&" in x)
        text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), "\n".join(lines))
        for escape, plain in (("\\n", "\n"), ("\\t", "\t"), ("\\r", ""), ("\\", "")):
            text = text.replace(escape, plain)
        return f"{unquote(html.unescape(text)).lower()}\n{self.typed[-3000:]}"

    @cached_property
    def unaccented(self) -> str:
        return folded(f"{self.text}\n{self.decoded}".casefold())

    def texts(self) -> Iterator[str]:
        yield self.text
        yield self.decoded

    def has(self, token: str) -> bool:
        """In lower case, and not as part of a longer word or number."""
        return any(stands_in(token, text) for text in self.texts())

    def has_loosely(self, token: str) -> bool:
        """With other marks between its letters and digits, or none."""
        signs = "".join(_RUN.findall(token))
        if not 3 + signs.isdigit() <= len(signs) <= 100 or _skeleton(signs) not in self._skeleton:
            return False
        # A number that follows letters may be padded with zeros, and a scan has an O for a 0.
        first, *steps = re.findall(r"[a-z](?=[1-9])\d|.", signs)
        gap, alike = r"[\W_]{0,3}+", _SCANNED if _DIGIT.search(signs) else {}
        parts = ([*first], *([alike.get(sign, sign) for sign in step] for step in steps))
        pattern = re.compile(gap.join(f"{gap}0{{0,6}}".join(each) for each in parts))
        matches = (m for text in self.texts() for m in pattern.finditer(text))
        return any(_is_apart(m.string, m.start(), m.end()) for m in matches)

    def has_id(self, value: str) -> bool:
        """`value` is in lower case. It may be shortened, as a commit or a card's number is."""
        if value not in self._ids:
            self._ids[value] = self.has(value) or self.has_loosely(value)
        if self._ids[value]:
            return True
        if re.fullmatch(r"(?=\d*[a-f])[\da-f]{7,12}", value):
            return value in self.text
        if re.fullmatch(r"\d{4}", value) and re.search(rf"{value}(?<=\d{{8}})(?!\d)", self.text):
            return True
        if not (number := re.fullmatch(r"(?:[a-z]{1,6}-|#)?(\d{1,9})", value)):
            return False
        ranges = ((int(a), int(b)) for a, b in _RANGE.findall(self.typed[-6000:]))
        return any(first < int(number[1]) < last < first + 50 for first, last in ranges)

    def doubts_id(self, written: str, *, is_private: bool = True) -> bool:
        """Only if it rivals one that was given, or has a part that nobody could work out. What is
        not `is_private` may be common knowledge, as `A100` is, and so needs a rival."""
        value = written.strip().lower()[:MAX_VALUE]
        if not _RUN.search(value) or self.has_id(value):
            return False
        pieces = [*filter(None, re.split(r"[/:#|,;@]|(?<=[a-z])\.(?=[a-z])", value))][:MAX_PARTS]
        if (numbered := [*filter(_DIGIT.search, pieces)]) and all(map(self.has_id, numbered)):
            return False
        if not is_private and ":" in value and not all(map(self.has, pieces[-2:-1])):
            return False  # As `redis:7.2` is no rival of `api:2.1`.
        parts = re.findall(r"[^\W_]++(?:\.\d++)*", _DATED.sub("-", value))[:MAX_PARTS]
        numbers = [part for part in parts if _DIGIT.search(part)]
        if not numbers:
            return is_private and not numbered and self._doubts_words(written[:200], parts)
        if self.has_id(value[: value.rfind(numbers[-1]) + len(numbers[-1])]):
            return False  # A name made from an id, as in `db-2-backup`.
        new = [each for each in numbers if not self._has_part(each)]
        # A short number stands in any long text, so beside a rival it must be the user's.
        short = (bare for each in numbers if len(bare := each.lstrip("0")) < 3)
        is_new = new or not all(stands_in(each, self.typed) for each in short)
        if is_new and self._has_rival(pieces[-1][:200]):
            return True
        is_random = new and _RANDOM.search(written[:200])
        return is_private and bool(is_random or any(len(_DIGIT.findall(n)) > 1 for n in new))

    def is_slip(self, written: str) -> bool:
        """Whether it is a given code or figure with two neighbours the other way round."""
        value = written.strip().lower()
        digits, is_bare = len(_DIGIT.findall(value)), not re.search("[a-z]", value)
        # A long text holds many short numbers, and so one such by chance.
        least = 2 if not is_bare else 3 if len(self.text) < SHORT_TEXT else 6
        if not (_CODE.fullmatch(value) and digits >= least) or self.has_id(value):
            return False
        pairs = [at for at in range(len(value) - 1) if value[at] != value[at + 1]]
        swapped = (value[:at] + value[at : at + 2][::-1] + value[at + 2 :] for at in pairs)
        return any(
            _skeleton(each) in self._skeleton and self.has_id(each)
            for each in swapped
            if _RUN.split(each) == _RUN.split(value) and each[0] != "0"
        )

    @cached_property
    def _skeleton(self) -> bytes:
        return _skeleton("".join(self.texts()))

    def has_kin(self, written: str) -> bool:
        """Whether it is a new name in a family that a tool has listed, as `raw.invoices` is beside
        `raw.events`."""
        value = written.strip().lower()
        if not (found := _IN_A_FAMILY.fullmatch(value)) or self.has_id(value):
            return False
        rest, starts = (
            value[found.end(1) :],
            (value[: m.end()] for m in _NUMBER_END.finditer(value)),
        )
        if (rest[2:] and stands_in(rest, self.typed)) or any(map(self.has, starts)):
            return False  # The user left out its prefix, or it is made from another's name.
        return any(
            not re.match(r"[\w./-]", self._given[at - 1 : at])
            for at in (m.start() for m in re.finditer(rf"{re.escape(found[1])}\w", self._given))
        )

    @cached_property
    def _given(self) -> str:
        return "\n".join(text for role, text in self.said if role in ("tool", "system")).lower()

    def _has_part(self, part: str) -> bool:
        bare = re.sub(r"^(?:[a-z]{1,10}(?=\d+$))?0*", "", part)
        return not bare or self.has_id(part) or (bare != part and self.has_id(bare))

    def _has_rival(self, code: str) -> bool:
        """One that starts alike, and has its letters and digits in the same places."""
        start = "".join(re.findall(r"^(?:[a-z]+[-_.]?|\d\d(?=\d+$))", code))
        rest = (r"\d" if s.isdigit() else "[a-z]" if s.isalpha() else "[ .-]?" for s in code)
        shapes = [re.escape(start) + "".join([*rest][len(start) :])] if len(code) > 2 else []
        shapes += [rf"{re.escape(s)}\d\w{{0,40}}+" for s in re.findall(r"^\D{5,99}(?=\d)", code)]
        matches = (m for shape in shapes for m in re.finditer(shape, self.text))
        return any(_is_apart(self.text, m.start(), m.end()) for m in matches)

    def _doubts_words(self, written: str, words: list[str]) -> bool:
        """As `light.porch` is, where only other lights are listed."""
        is_new = not all(len(word) < 3 or self.has(word) for word in words)
        if _PLACEHOLDER.search(written.lower()) or _RANDOM.search(written):
            return is_new
        family = re.match(r"[a-z]{2,20}[-_.]" if is_new else r"[a-z]{2,20}\.", written.lower())
        return bool(family and re.search(rf"{re.escape(family[0])}[a-z]", self.text))

    def has_email(self, address: str) -> bool:
        """Or it is made from a name, by a pattern such as `first.last@example.com`."""
        address = address.lower()
        whole = re.compile(rf"{re.escape(address)}(?!\.?\w)", re.A)
        found = ((text, m.start()) for text in self.texts() for m in whole.finditer(text))
        if not all(re.search(r"[a-z\d_][.+-]?\Z", t[max(0, at - 2) : at]) for t, at in found):
            return True
        name, _, domain = address.partition("@")
        if domain.startswith("example.") and stands_in("test", self.typed):
            return True
        is_patterned = any(f"{end}@{domain}" in self.text for end in ("name", "last", *"}>] "))
        example = rf"(?:like|e\.g\.|format|pattern)\W{{1,4}}[\w.]{{1,40}}@{re.escape(domain)}"
        is_patterned = is_patterned or bool(re.search(example, self.text))
        words = _RUN.findall(name)
        return is_patterned and all(len(w) < 2 or self.has(w) or self.has(w[1:]) for w in words)

    def has_phone(self, number: str) -> bool:
        """With or without the country's code, or the zero that it replaces."""
        digits = "".join(_DIGIT.findall(number))
        ours = digits[:-7].lstrip("0")
        pattern = re.compile(r"\W{0,3}+".join(digits[-7:]) + r"(?!\d)")
        for found in (match for text in self.texts() for match in pattern.finditer(text)):
            before = found.string[max(0, found.start() - 12) : found.start()].replace("(0)", "")
            theirs = "".join(_DIGIT.findall(re.split(r"[^\d ()./-]", before)[-1])).lstrip("0")
            if ours.endswith(theirs) or theirs.endswith(ours):
                return True
        return False

    def has_ip(self, value: str) -> bool:
        """A network may be named by any address in it."""
        address, mask = found.groups() if (found := IP.fullmatch(value)) else (value, None)
        if address in ("0.0.0.0", "127.0.0.1", "8.8.8.8", "1.1.1.1"):
            return True
        if int(mask or 32) <= 24 and address.startswith(("10.", "172.", "192.168.")):
            return True  # A private network, which the model may lay out.
        return self.has(".".join(address.split(".")[: max(1, int(mask or 32) // 8)]))

    def has_street(self, address: str) -> bool:
        """The house number must stand near its street. A named place may be well known."""
        for part in folded(address[:MAX_VALUE].casefold()).split(",")[:2]:
            found = re.match(r"\s*(\d{1,6})[a-z]?\s+(\D.*)", part)
            found = found or re.fullmatch(r"\s*(\D{4,60}?)\s(\d{1,4})[a-z]?\s*", part)
            if not found and part.strip() and part.strip() in self.unaccented:
                return True
            if not found or re.match(r"\s*(?:terminal|gate|room|pier|hall|platform)\b", part):
                continue
            number, street = sorted(found.groups(), key=lambda each: not each.isdigit())
            names = [w[:5] for w in _RUN.findall(street) if w[3:] and not _STREETS.fullmatch(w)]
            names = names or _RUN.findall(street)
            text = self.unaccented
            near = (text[max(0, at - 80) : at + 80] for at in places(number, text))
            if any(name in each for each in near for name in names or [""]):
                return True
            spelled = rf"\b(?:{NUMBER_WORDS}) (?:\w+ )?{re.escape(names[0])}" if names else None
            return bool(spelled and re.search(spelled, self.typed))
        return True


def _skeleton(text: str) -> bytes:
    """What is left of it however it is written, so that one quick search rules out most values."""
    return text.encode("ascii", "ignore").translate(_LOOK_ALIKE, _MAY_BE_LEFT_OUT)


def places(token: str, text: str) -> Iterator[int]:
    at = text.find(token) if token else -1
    while at >= 0:
        if _is_apart(text, at, at + len(token)):
            yield at
        at = text.find(token, at + len(token))


def stands_in(token: str, text: str) -> bool:
    return next(places(token, text), None) is not None


def _is_apart(text: str, start: int, end: int) -> bool:
    edges = text[max(0, start - 1) : start + 1], text[end - 1 : end + 1]
    return not any(len(e) == 2 and e.isascii() and (e.isdigit() or e.isalpha()) for e in edges)
