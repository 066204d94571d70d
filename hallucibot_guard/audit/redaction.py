"""Take e-mail addresses, phone and card numbers and keys out of text. Time is linear in it."""

import re
from collections.abc import Collection
from typing import Literal

Kind = Literal["key", "email", "card", "phone"]
KINDS: tuple[Kind, ...] = ("key", "email", "card", "phone")

_GAP = r"[ .\u00a0\u202f\u2010-\u2014-]"
_EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++")
_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=:,\\]*+(?:-----END [A-Z ]{0,40}-----)?"
    r"|(?<![\w-])(?:(?:sk|pk|rk|hb|hf|gsk|xai|gh[pousr]|github_pat|glpat|npm|xox[abprs])[-_]"
    r"(?=[a-z_-]{0,60}+[A-Z0-9]|[\w-]{0,12}[a-z]{20})[\w-]{16,}+|(?:AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|AIza[\w-]{30,}+|eyJ[\w-]{8,}+\.[\w-]++\.[\w-]*+)",
    re.A,
)
_NAMED_KEY = re.compile(
    r"""((?:api[ _-]?key|secret(?:_access_key)?|token|passw(?:or)?d)["']?(?:\s{0,3}[:=]| is)"""
    r"""\s{0,3}["']?|\bBearer |://[^\s:/@]{1,64}:(?=[^\s@/]{1,200}@))"""
    r"""(?=[^\s"']{0,200}?[\d@])([^\s"',;@]{6,}+)""",
    re.I,
)
_LONG_TOKEN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]{32,}+")
_DIGITS = re.compile(rf"(?<![\d.])\d++(?:{_GAP}\d++)*+")
_PHONE = re.compile(
    rf"(?<![\w+])(?<!\d[.,/-])(?:(?:\+|00)[1-9](?:{_GAP}?\(?\d\)?){{7,14}}"
    rf"|(?:1{_GAP})?(?:\(\d{{3}}\){_GAP}?|\d{{3}}{_GAP})\d{{3}}{_GAP}\d{{4}}"
    rf"|\(?0[1-9](?:\)?[ /-]?\d){{7,10}}|0[1-9](?:\.\d\d){{4}}|[2-9]\d\d[2-9]\d{{6}})(?![\d:])"
)
_NAMED_PHONE = re.compile(
    rf"(\b(?:call|phone|tel|mobile|cell|fax|whatsapp)\b[^\d\n]{{0,20}})(?!\d{{4}}-\d\d-\d\d)"
    rf"\d(?:{_GAP}?\d){{6,14}}",
    re.I,
)
_HAS_DIGIT = re.compile(r"\d")


def redacted(text: str, kinds: Collection[Kind] = KINDS) -> str:
    if "key" in kinds:
        text = _NAMED_KEY.sub(r"\1[key]", _KEY.sub("[key]", text))
        text = _LONG_TOKEN.sub(lambda m: m[0] if _is_plain(m[0]) else "[key]", text)
    if "email" in kinds and "@" in text:
        text = _EMAIL.sub("[email]", text)
    if _HAS_DIGIT.search(text):
        text = _DIGITS.sub(_without_cards, text) if "card" in kinds else text
        if "phone" in kinds:
            text = _NAMED_PHONE.sub(r"\1[phone]", _PHONE.sub("[phone]", text))
    return text


def _is_plain(token: str) -> bool:
    return token.isalpha() or token.isdigit()


def _without_cards(run: re.Match[str]) -> str:
    """Other numbers may stand right beside a card's, so each stretch of groups is tried."""
    if len(run[0]) < 13:
        return run[0]
    pieces, start = re.split(r"(\D)", run[0]), 0
    while start < len(pieces):
        for end in range(min(start + 9, len(pieces)), start, -2):
            groups = pieces[start:end:2]
            if (len(groups[0]) == 4 or len(groups) == 1) and _is_card("".join(groups)):
                pieces[start:end] = ["[card]", *[""] * (end - start - 1)]
                start = end - 1
                break
        start += 2
    return "".join(pieces)


def _is_card(digits: str) -> bool:
    if not (13 <= len(digits) <= 19 and 2 <= int(digits[0]) <= 6):
        return False
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 * (value > 9) for value in doubled) % 10 == 0
