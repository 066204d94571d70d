"""Which values of a call or of a JSON answer the model cannot rightly make up."""

import re
from typing import Literal

from hallucibot_guard.checks.provenance import EMAIL, IP, PHONE, URL, Known, listed
from hallucibot_guard.checks.schemas import Leaf, words_of

Kind = Literal["id", "amount", "email", "phone", "ip", "street", "url", "path", "value", "code"]
"""A code may be common knowledge, as `A100` is, so it is doubted only beside one like it."""

COMPOSED = listed(
    "query q search keyword term prompt question body text message msg content html markdown "
    "subject title note memo comment description summary reason explanation rationale thought "
    "instruction answer response reply command cmd script sql expression pattern regex glob "
    "filter selector xpath patch diff string str snippet label caption tag plan task todo arg "
    "argv replacement formula jql cypher"
)
_IDS = listed(
    "id iid uuid guid gid uid sid pid arn sku skus asin ean upc gtin isbn vin iban pnr mrn npi "
    "ssn cik "
    "pmid doi sha commit hash cursor token accession locator confirmation tracking passcode pin "
    "otp zip zipcode postcode coupon promo voucher identifier serial"
)
_MAY_BE_IDS = listed(
    "number no num nr account order ticket invoice booking reservation customer patient user "
    "transaction issue pr po policy claim card citation flight device recipient uri host hostname"
)
_MAY_BE_CODES = listed(
    "ref reference code key username seat server instance pod node container cluster image table "
    "bucket channel destination resource"
)
_COMMON_KNOWLEDGE = listed(
    "country language lang locale currency airport iata icao icd cpt snomed loinc hs naics mcc "
    "status http mime timezone tz zone region model voice state color colour area dial line page "
    "format encoding type size range cell cron schedule date time unit seed port exit lat lon "
    "latitude longitude symbol ticker resolution algorithm period sort step level year month day "
    "limit offset timeout count max min thought package dependency library"
)
_PUBLIC = listed("model voice timezone locale language region zone color")
_SORTS = listed("label folder category role type status")
_FRESH = listed("idempotency dedup nonce correlation trace unique generated password secret")
_AMOUNTS = listed(
    "amount amt price total subtotal cost fee tip refund credit charge balance sum cent usd eur "
    "gbp dollar salary payment deposit premium fare dose dosage quantity qty share"
)
_BOUNDS = listed("max min maximum minimum threshold budget below above under over page result")
_PATHS = listed("path file filename filepath dir directory folder cwd workdir attachment notebook")
_MAKING = listed(
    "create new make register generate define add insert upsert put set save store launch "
    "provision rename"
)
_WRITING = listed(
    "write create save export mkdir make new touch generate init scaffold download append "
    "screenshot render put store exist"
)
_OUTPUTS = listed("out output dest dst destination new save to export")
_LOOKING = listed(
    "search find list filter query calculate calculator calc compute convert estimate geocode "
    "direction distance weather"
)
_PAYING = listed("pay payment transfer refund charge withdraw deposit")
_SENDS_ONCE = _PAYING | {"create", "update", "send"}
_MOVING = listed("move copy rename upload")
_EXPLORING = listed("list ls search grep glob find")
_NUMBERED = listed("issue pull pr ticket order invoice")
_CONTENTS = ("content", "contents", "file_text", "code_edit", "text", "data")
_CALENDAR = re.compile(
    r"\d{4}-[QWH]\d\d?|"
    r"\d{4}-\d\d(?:-\d\d.{0,25})?|\d\d?[./]\d\d?[./]\d{2,4}|\d\d?:\d\d.{0,12}"
)
_MEASURE = re.compile(
    r"[#$\u20ac\u00a3-]?[\d.,]{1,20} ?[a-z%]{0,6}|\d{1,5}x\d{1,5}|#[\da-f]{6}", re.I
)
_MONEY = re.compile(r"(?![A-Z]+-)[^\d]{0,5}\d[\d.,' ]{0,20}[^\d]{0,8}")
_FILE = re.compile(r"[\w.~:/\\ -]{0,300}[/\\][\w. -]{1,100}\.[a-z]{1,5}")
_EXAMPLES = re.compile(
    r"\b(?:fake|dummy|made[- ]up|mock|fictional|placeholder|sample|test) "
    r"(data|user|customer|record|row|contact)"
)
_NEW_ID = re.compile(r"\b(?:unique|generated?|random|choose|arbitrary|new)\b")


def kind_of(leaf: Leaf) -> Kind | None:
    """By the look of the value and the name of its key. None for what may be made up."""
    words, value = leaf.words, leaf.value
    last, own = "".join(words[-1:]), set(words)
    if leaf.is_listed or value == "" or (last in COMPOSED and "id" not in own):
        return None
    if isinstance(value, str) and (kind := _by_its_look(value.strip(), own)):
        return kind
    text = str(value).strip()
    if last == "version" and re.fullmatch(r"v?\d+(?:\.\d+){2}\S{0,20}", text):
        return "code"
    if own & _AMOUNTS and last not in _IDS | _MAY_BE_IDS | _MAY_BE_CODES and _MONEY.fullmatch(text):
        return None if own & {"date", "day", "time", "month", "year", "percent"} else "amount"
    if (own & _COMMON_KNOWLEDGE and not own & {"address", "id"}) or _CALENDAR.fullmatch(text):
        return None
    if own & _PATHS and last not in _IDS and isinstance(value, str):
        return "path"
    has_digit, is_short = bool(re.search(r"\d", text)), len(text) <= 200 and text.count(" ") < 9
    if isinstance(value, str) and (own & {"address", "street", "addr"} or words == ["ship", "to"]):
        if " " in text and last not in _IDS | {"code", "city"}:
            return "street"
        return "id" if has_digit else None
    if not is_short or "\n" in text or (text.isdecimal() and len(text) < 2):
        return None
    if last in _IDS or "".join(words) in _IDS or words[-2:] == ["last", "4"]:
        is_word = not has_digit and not re.search(
            r"\w[-_.:]\w|^[A-Z]{5,6}$|[a-z][A-Z].*[A-Z]", text
        )
        is_public = own & _PUBLIC or (own & _SORTS and not has_digit)
        if is_word or is_public:
            return None
        return "code" if re.fullmatch(r"CVE-[\d-]+|[a-z_-]{4,}\d", text) else "id"
    is_coded = has_digit or (last == "code" and re.fullmatch("[A-Z-]{6,}", text))
    if last in _MAY_BE_IDS | _MAY_BE_CODES and is_coded:
        if re.search(r"[a-z]{4} |[=(;*+]", text) or "number" in words[:-1]:
            return None
        return "id" if own & (_IDS | _MAY_BE_IDS) or _is_random(text) else "code"
    if isinstance(value, str) and _looks_like_an_id(text):
        return "id" if _is_random(text) else "code"
    return None


def _is_random(text: str) -> bool:
    """Too much so to be a name that the model knows."""
    rest = re.sub(r"(?<!\d)20\d\d(?:[01]\d[0-3]\d)?(?!\d)|^CVE-[\d-]+", "", text)
    return len(re.findall(r"(?=\d[A-Za-z]|[A-Za-z]\d)", rest)) > 3 or bool(
        re.search(r"\d{5}", rest)
    )


def _by_its_look(value: str, words: set[str]) -> Kind | None:
    if "\n" in value or len(value) > 2000:
        return None
    if URL.match(value):
        return "path" if value.startswith("file:") else "url"
    if (count := len(EMAIL.findall(value))) and value.count(" ") <= 4 * count:
        return "email"
    if IP.fullmatch(value) and "version" not in words:
        return "ip"
    is_phone = words & {"phone", "mobile", "tel", "telephone", "fax", "cell"} or value[:1] == "+"
    if is_phone and PHONE.fullmatch(value) and len(re.findall(r"\d", value)) >= 7:
        return "phone"
    if words & {"url", "link", "href", "website"} and re.match(r"[\w-]+\.[\w.-]+(?:/|$)", value):
        return "url"
    return "path" if _FILE.fullmatch(value) and value.count(" ") < 3 else None


def _looks_like_an_id(text: str) -> bool:
    if not re.fullmatch(r"#?[\w-]{5,80}", text, re.A) or _MEASURE.fullmatch(text):
        return False
    if re.fullmatch(
        r"\d{1,4}-\d{1,4}|P[\dTDHMSWY]+|[A-Z]+_?\d+_?[A-Z_]{3,}|(?:AES|SHA|[HRE]S)-?\d+", text
    ):
        return False
    has_number = re.search(r"\d{3}", re.sub(r"(?<!\d)(?:19|20)\d\d(?!\d)", "", text))
    is_prefixed = re.fullmatch(r"[a-z]{2,8}_(?=.*\d)(?=.*[A-Z])[A-Za-z\d]{10,}", text)
    return bool(has_number or is_prefixed) or len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", text)) > 3


def kind_in_call(leaf: Leaf, tool: str) -> Kind | None:
    """A call also makes things, and the model names those."""
    own, verbs = set(leaf.words), words_of(tool)
    outer = {word for key in leaf.keys[:-1] for word in words_of(key)}
    is_fresh = own & _FRESH or own == {"client", "token"}
    if is_fresh or outer & {"todo", "header"} or {"todo", "think", "plan"} & {*verbs[:1]}:
        return None
    if own == {"value"} and _PAYING.intersection(verbs) and not isinstance(leaf.value, str):
        return "amount"
    match kind := kind_of(leaf):
        case "street" if _LOOKING.intersection(verbs):
            return None
        case "amount":
            is_few = own & {"quantity", "qty", "share"} and re.fullmatch(r"1?\d", str(leaf.value))
            is_sought = own & _BOUNDS or outer & {"filter"} or _LOOKING.intersection(verbs)
            return None if is_few or is_sought else kind
        case "path":
            modes = (leaf.beside.get(key) for key in ("command", "action", "operation", "mode"))
            doing = {
                *verbs,
                *(w for mode in modes if isinstance(mode, str) for w in words_of(mode)),
            }
            is_read = own & {"attachment", "source", "src", "input", "template"}
            is_moved = own & {"target", "remote", "key"} and doing & _MOVING
            # To look into a folder that may not be there is how an agent finds its way.
            if doing & _EXPLORING and not re.search(r"\w\.\w{1,5}$", str(leaf.value)):
                return None
            is_filled = any(map(leaf.beside.get, _CONTENTS)) or leaf.beside.get("old_string") == ""
            is_written = doing & _WRITING or own & _OUTPUTS or is_moved or is_filled
            return None if is_written and not is_read else kind
        case "url" if own & {"dest", "destination", "output"} and "http" not in str(leaf.value):
            return None
        case "id" | "code":
            is_free = (
                (own == {"version"} and {"install", "add", "bump", "release", "tag"} & {*verbs})
                or (
                    {"request", "id"} <= own
                    and _SENDS_ONCE.intersection(verbs)
                    and "request" not in verbs
                )
                or {"weather", "forecast"} & {*verbs}
            )
            is_plain = own == {"number"} and len(str(leaf.value)) < 4 and not _NUMBERED & {*verbs}
            return None if is_free or is_plain or _names_a_new_thing(leaf, verbs) else kind
    return kind


def makes_examples(tool: str, asked: str) -> bool:
    """Whether the user wants made-up records, and the tool stores some."""
    words, wanted = set(words_of(tool)), _EXAMPLES.search(asked)
    return bool(wanted and words & _MAKING and words & {wanted[1], "insert", "row", "record"})


def _names_a_new_thing(leaf: Leaf, verbs: list[str]) -> bool:
    words = leaf.words
    if {"name", "username", "slug", "branch", "password", "passcode", "alias"} & {*words[-1:]}:
        return bool(_MAKING.intersection(verbs) or "new" in words or leaf.beside.get("create"))
    if not _MAKING.intersection(verbs) or {"to", "for", "from", "on"} & {*verbs}:
        return False
    if len(leaf.keys) > 1:
        return words == ["id"] and len(str(leaf.value)) < 3
    is_new = {"create", "new", "register", "generate", "define", "make"} & {*verbs}
    is_described = _NEW_ID.search(str(leaf.schema.get("description"))[:300].lower())
    is_its_own = words in (["id"], ["code"], ["sku"]) or words[:-1] == verbs[-1:]
    return words == ["key"] or bool(is_its_own and (is_new or is_described))


def comes_from(known: Known, kind: Kind, value: str) -> bool:
    """For every kind but an amount."""
    if kind == "email":
        return all(map(known.has_email, EMAIL.findall(value)))
    if kind == "value":
        return known.has(value.lower()) or known.has_loosely(value.lower())
    if kind == "code":
        return known.has_id(value) or not known.has_one_like(value)
    if kind == "id":
        return known.has_id(value.removesuffix(".0"))
    search = {"phone": known.has_phone, "ip": known.has_ip, "street": known.has_street}
    return (search | {"url": known.has_url, "path": known.has_path})[kind](value.strip())


NOUNS: dict[Kind, str] = {
    "id": "id",
    "amount": "amount",
    "url": "URL",
    "path": "path",
    "value": "value",
}
NOUNS["code"] = "id"
NOUNS |= {"email": "address", "ip": "address", "street": "address", "phone": "phone number"}
