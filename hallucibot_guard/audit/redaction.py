"""Take secrets and personal numbers out of text. Time is linear in it."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Literal, get_args

Kind = Literal["key", "email", "iban", "card", "ssn", "phone"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_GAP = r"[ .\u00a0\u202f\u2010-\u2014-]"
_EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]++@[\w-]++(?:\.[\w-]++)++")

_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\w\s+/=:,\\]*+(?:-----END [A-Z ]{0,40}-----)?"
    r"|(?<![\w-])(?:(?:sk|pk|rk|hb|hf|gsk|xai|gh[pousr]|github_pat|glpat|npm|xox[abprs])[-_]"
    r"(?=[a-z_-]{0,60}+[A-Z0-9]|[\w-]{0,12}[a-z]{20})[\w-]{16,}+|(?:AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|AIza[\w-]{30,}+|eyJ[\w-]{8,}+\.[\w-]++\.[\w-]*+)",
    re.A,
)
_LONG_TOKEN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]{32,}+")
_IN_A_HEADER_OR_URL = re.compile(
    r"""(\bBearer (?=[a-z]*+[^\sa-z][^\s"',;])|Authorization["']?: {0,3}["']?Basic )"""
    r"""[\w.~+/=-]{6,}+|(://[^\s:/@]{0,64}+:)[^\s@/]{1,200}+(?=@)""",
    re.I,
)
_PASSWORD = (
    r"pass[ _-]?(?:word|phrase|code)|passw(?:d|ort)|kennwort|wachtwoord|contraseña|mot de passe"
    r"|(?<![a-z])(?:pwd?|senha)|(?<=_)pass|пароль|密码|パスワード"
)
_OTHER_SECRET = r"(?:api|access|secret|private)[ _-]?key|secret|token|(?<![a-z])(?:pin|cv[vc])"
_NAMED_SECRET = re.compile(
    rf"(?:(?P<password>{_PASSWORD})|{_OTHER_SECRET})(?: code| number)?"
    r"""(?: (?:for|of|to)(?: [^\s:=]{1,60}+){1,3}?(?=:| is | was ))?["'*`\]]{0,3}+"""
    r"(?P<sign>[ \t]{0,20}+(?:=>|:=|[:=\uff1a])\*{0,2}+\s{0,20}+|>| (?:is|was|to):? {1,3}+| )"
    r"""(?P<value>"[^"\n]{1,200}+"|'[^'\n]{1,200}+'|`[^`\n]{1,200}+`|“[^”\n]{1,200}+”)?""",
    re.I,
)
_UNQUOTED = re.compile(r"(?:[^\s<]|<(?!/)){1,200}+")
_REST_OF_A_PHRASE = re.compile(r"(?: [^\W_]{1,20}+){1,7}+(?=[ \t]{0,9}+(?:[\r\n]|\Z))")
# What follows "password:" in a sentence about passwords, and in code that reads one.
_NO_SECRET = re.compile(
    r"(?:a|an|the|i|it|my|your|we|you|is|are|do|does|can|how|what|why|where|when|which|should|must"
    r"|please|click|use|enter|go|see|at|if|to|no|not|none|null|true|false|str|string|required)\Z"
    r"|\W*\Z|\[key\]|\$\{|os\.|process\.env",
    re.I,
)
_LOOKS_MADE_UP = re.compile(r"\d|[a-z][A-Z]|[@#$%^&*_+=~]|\w[!?]\w")
_IS_A_QUANTITY = re.compile(r"[$€£]?[\d.,]{1,5}(?:-[a-z]+|%|st|nd|rd|th)?|2FA|[\d/.-]{8,10}")

_IBAN_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_EACH_COUNTRY = "|".join(
    rf"(?:{countries.replace(' ', '|')})\d\d(?:{_GAP}?[A-Z\d]){{{length - 4}}}"
    for length, countries in _IBAN_COUNTRIES.items()
)
# By its country's length and not its checksum, since a mistyped one is as private.
_IBAN = re.compile(
    rf"(?<![A-Z\d])(?=[A-Z]{{2}}\d\d{_GAP}?(?:[A-Z]{{4}}{_GAP}?)?[A-Z]{{0,3}}\d)"
    rf"(?:{_EACH_COUNTRY})(?![A-Z\d])",
    re.I | re.A,
)

_DIGITS = re.compile(rf"(?<![\d.])\d++(?:{_GAP}\d++)*+")
_DOUBLED = str.maketrans("0123456789", "0246813579")

_SSN = re.compile(
    rf"(?<![A-Za-z\d])(?<!\d[.,/-])(?:(?!000)\d{{3}}({_GAP})(?!00)\d\d\1(?!0000)\d{{4}}"
    r"|[A-CEGHJ-PR-TW-Z]{2}( ?)\d\d\2\d\d\2\d\d\2[A-D])(?![A-Za-z\d]|[.,/-]\d)"
)
_LINKING = r"(?:[\s:=#.\"'*_()-]{1,4}+(?:number|num|no|nr|is|was|me|us|him|her|them|at|on)\b){0,4}"
_THEN = rf"{_LINKING}[\s:=#.\"'*()-]{{0,6}}+"
_NAMED_SSN = re.compile(
    r"((?<![a-z])(?:ssn|ss#|itin|social|(?:social|national)[ _-]?(?:security|insurance)"
    rf"|sécurité sociale|tax[ _-]?id|(?-i:SIN)){_THEN})\d(?:{_GAP}?\d){{8,14}}(?!\d)",
    re.I,
)

_NOT_A_DATE = r"(?!\d{4}-\d\d-\d\d|\d\d[./-]\d\d[./-](?:19|20)\d\d(?!\d))"
_PHONE = re.compile(
    rf"(?<![\w+])(?<!\d[.,/-]){_NOT_A_DATE}(?!(?<=\d )0\d\d \d{{3}}(?!\d))"
    rf"(?:(?:\+|00)[1-9](?:{_GAP}?\(?\d\)?){{7,14}}"
    rf"|(?:1{_GAP})?(?:\(\d{{3}}\){_GAP}?|[2-9]\d\d{_GAP})\d{{3}}{_GAP}\d{{4}}"
    rf"|\(?0[1-9](?:\)?[ /-]?\d){{7,10}}|0[1-9](?:\.\d\d){{4}}|[2-9]\d\d[2-9]\d{{6}})(?![\d:])"
)
_NAMED_PHONE = re.compile(
    rf"(\b(?:call|(?:tele|cell)?phone|tel|mobile|cell|fax|whatsapp){_THEN}){_NOT_A_DATE}"
    rf"\d(?:{_GAP}?\d){{6,14}}",
    re.I,
)
_HAS_DIGIT = re.compile(r"\d")
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+\\?"?', re.S)
MAX_NESTING = 3


def redacted(text: str, kinds: Collection[Kind] = KINDS, depth: int = 0) -> str:
    """JSON's escapes would hide a value from the patterns, so such strings are read first."""

    def inside(found: re.Match[str]) -> str:
        if "\\" not in found[0]:
            return found[0]
        # The text may have been cut within the string, or within an escape.
        cut = (found[0], found[0].rpartition("\\")[0]) if found.end() == len(text) else ()
        for whole in (found[0], *(f'{each}"' for each in cut if len(each) > len(found[0]) - 7)):
            with suppress(ValueError):
                value = json.loads(whole, strict=False)
                cleaned = redacted(value, kinds, depth + 1)
                return found[0] if cleaned == value else json.dumps(cleaned, ensure_ascii=False)
        return found[0]

    if "\\" in text and depth < MAX_NESTING:
        text = _JSON_STRING.sub(inside, text)
    return _redacted(text, kinds)


def _redacted(text: str, kinds: Collection[Kind]) -> str:
    if len(text) < 12 and text.isalpha():  # Most of a verdict's values are such a word.
        return text
    has_digits = _HAS_DIGIT.search(text)
    if "iban" in kinds and has_digits:
        text = _IBAN.sub(lambda m: "[iban]" if sum(map(str.isdigit, m[0])) > 9 else m[0], text)
    if "key" in kinds:
        text = _IN_A_HEADER_OR_URL.sub(r"\1\2[key]", _KEY.sub("[key]", text))
        text = _without_named_secrets(text)
        text = _LONG_TOKEN.sub(lambda m: m[0] if _is_plain(m[0]) else "[key]", text)
    if "email" in kinds and "@" in text:
        text = _EMAIL.sub("[email]", text)
    if has_digits:
        text = _DIGITS.sub(_without_cards, text) if "card" in kinds else text
        if "ssn" in kinds:
            text = _NAMED_SSN.sub(r"\1[ssn]", _SSN.sub("[ssn]", text))
        if "phone" in kinds:
            text = _NAMED_PHONE.sub(r"\1[phone]", _PHONE.sub("[phone]", text))
    return text


def _is_plain(token: str) -> bool:
    return token.isalpha() or token.isdigit()


def _without_named_secrets(text: str) -> str:
    pieces, done = [], 0
    for named in _NAMED_SECRET.finditer(text):
        if named.start() >= done and (span := _secret_after(named)):
            pieces += [text[done : span[0]], "[key]"]
            done = span[1]
    return "".join([*pieces, text[done:]])


def _secret_after(named: re.Match[str]) -> tuple[int, int] | None:
    """Anything after "password:" is one. After "password is" or "token:", it must look like one."""
    text, start, sign = named.string, named.end("sign"), named["sign"].strip()
    is_assigned = sign not in ("", "is", "was", "to")
    if named["value"]:
        is_secret = named["password"] or (is_assigned and len(named["value"]) > 7)
        return (start + 1, named.end() - 1) if is_secret else None
    word = _UNQUOTED.match(text, start)
    if not word or _NO_SECRET.match(value := word[0].rstrip(".,;?)}\"'")):
        return None
    end = start + len(value)
    if named["password"] and is_assigned:
        phrase = _REST_OF_A_PHRASE.match(text, end) if value.isalpha() else None
        return start, phrase.end() if phrase else end
    if named[0].lower().startswith(("pin", "cv")):
        is_secret = value.isdigit() and len(value) > 2
    elif named["password"]:
        is_code = bool(sign) and value.isdigit()
        is_made_up = _LOOKS_MADE_UP.search(value) and not _IS_A_QUANTITY.fullmatch(value)
        is_secret = len(value) > 3 and (is_code or bool(is_made_up))
    else:
        is_made_up = _HAS_DIGIT.search(value) and not _IS_A_QUANTITY.fullmatch(value)
        is_secret = len(value) > 5 and bool(sign == "=" or (sign and is_made_up))
    return (start, end) if is_secret else None


def _without_cards(run: re.Match[str]) -> str:
    """Other numbers may stand right beside a card's, so each stretch of groups is tried."""
    if len(run[0]) < 13:
        return run[0]
    pieces, start = re.split(r"(\D)", run[0]), 0
    while start < len(pieces):
        groups = 5 if len(pieces[start]) == 4 else 1 if len(pieces[start]) > 12 else 0
        for end in range(min(start + 2 * groups - 1, len(pieces)), start, -2):
            if _is_card("".join(pieces[start:end:2])):
                pieces[start:end] = ["[card]", *[""] * (end - start - 1)]
                start = end - 1
                break
        start += 2
    return "".join(pieces)


def _is_card(digits: str) -> bool:
    """No card begins with 20 or 21, as a row of years does."""
    if not (13 <= len(digits) <= 19 and 22 <= int(digits[:2]) <= 69):
        return False
    digits = digits if digits.isascii() else str(int(digits))
    summed = digits[::-2] + digits[-2::-2].translate(_DOUBLED)
    return (sum(summed.encode()) - len(summed) * ord("0")) % 10 == 0
