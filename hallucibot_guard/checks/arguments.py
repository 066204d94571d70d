"""Which values of a call or of a JSON answer the model cannot rightly make up."""

import re
from typing import Literal

from hallucibot_guard.checks.locations import doubts_path, doubts_url
from hallucibot_guard.checks.provenance import EMAIL, IP, PHONE, URL, Known, listed
from hallucibot_guard.checks.schemas import Leaf, words_of

Kind = Literal["id", "amount", "email", "phone", "ip", "street", "url", "path", "code"]
"""A code may be common knowledge, as `A100` or an ISBN is. An id cannot be."""

COMPOSED = listed(
    "query q search keyword term prompt question body text message msg content html markdown "
    "subject title note memo comment description summary reason explanation rationale thought "
    "instruction answer response reply command cmd script sql expression pattern regex glob "
    "filter selector xpath patch diff string str snippet label caption tag plan task todo arg "
    "argv replacement formula jql cypher"
)
_IDS = listed(
    "id iid uuid guid gid uid sid pid arn sku skus asin ean upc gtin vin iban pnr mrn npi ssn sha "
    "commit hash cursor token accession locator confirmation tracking passcode pin otp coupon "
    "promo voucher identifier serial pmid doi zip zipcode postcode"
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
_OF_AN_API = listed(
    "service method action event field column property attribute metric scope permission role"
)
_PUBLIC = listed("model voice timezone locale language region zone color")
_FRESH = listed("idempotency dedup nonce correlation trace unique generated password secret")
_AMOUNTS = listed(
    "amount amt price total subtotal cost fee tip refund credit charge balance sum cent usd eur "
    "gbp dollar salary payment deposit premium fare dose dosage quantity qty share "
    "rent wage importe betrag montant monto importo valor precio preis prix prezzo"
)
_BOUNDS = listed("max min maximum minimum threshold budget below above under over page result")
_PATHS = listed("path file filename filepath dir directory folder cwd workdir attachment notebook")
_MAKING = listed(
    "create new make register generate define add insert upsert put set save store launch "
    "provision rename issue raise"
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
_DEPLOYING = listed("rollback roll revert deploy")
_MOVING = listed("move copy rename upload")
_EXPLORING = listed("list ls search grep glob find")
_NAMING = listed("name username hostname slug branch passcode alias")
_NUMBERED = listed("issue pull pr ticket order invoice")
_CONTENTS = ("content", "contents", "file_text", "code_edit", "text", "data")
_CALENDAR = re.compile(r"\d{4}-[QWH]?\d\d?(?:-\d\d.{0,25})?|\d\d?(?:[./]\d\d?[./]\d|:)\d.{0,12}")
_MEASURE = re.compile(r"-?[\d.,]{1,20}[a-z]{0,6}|\d{1,5}[x-]\d{1,5}|P[\dTDHMSWY]+", re.I)
_MONEY = re.compile(r"(?![A-Z]+-)[^\d]{0,5}\d[\d.,' ]{0,20}[^\d]{0,8}")
_VERSION = re.compile(r"v?\d{1,9}(?:\.\d{1,9}){2}\S{0,20}")
_FILE = re.compile(r"[\w.~:/\\ -]{0,300}[/\\][\w. -]{1,100}\.[a-z]{1,5}")
_STREET = re.compile(
    r"\d{1,5}\w? (?:[A-Z][\w.']{0,20} ){1,3}"
    r"(?:St|Street|Rd|Road|Ave|Avenue|Ln|Lane|Dr|Drive|Ct|Court|Way|Blvd|Place|Close|Terrace)\b"
    r"|(?:Calle|Avenida|Rua|Via) [^\d,]{3,40}\d"
)
_EXAMPLES = re.compile(r"\b(?:fake|dummy|made.up|mock|sample|test) (data|user|customer|record|row)")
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
    if own & {"isbn", "cik", "cve", "series"} or (last == "version" and _VERSION.fullmatch(text)):
        return "code"
    if own & _AMOUNTS and last not in _IDS | _MAY_BE_IDS | _MAY_BE_CODES and _MONEY.fullmatch(text):
        return None if own & {"date", "day", "time", "month", "year", "percent"} else "amount"
    if words in (["line", "1"], ["line", "2"]) and re.match(r"\d+\w? [A-Z]", text):
        return "street"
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
        return None if own & _PUBLIC else "id"
    if last in _MAY_BE_IDS | _MAY_BE_CODES and has_digit:
        if re.search(r"[a-z]{4} |[=(;*+]", text) or "number" in words[:-1]:
            return None
        is_marked = own & (_IDS | _MAY_BE_IDS | {"postal"})
        return "id" if is_marked or _is_random(text) else "code"
    if re.fullmatch(r"#\d{2,9}|\d{14,}", text) and isinstance(value, str):
        return "id" if len(set(text)) > 2 else None
    if not re.fullmatch(r"[\w-]{5,80}", text, re.A) or _MEASURE.fullmatch(text):
        return None
    return "id" if _is_random(text) else "code" if re.search(r"\d{3}", text) else None


def _is_random(text: str) -> bool:
    """Too much so to be a name that the model knows."""
    turns = re.findall(r"(?=\d[A-Za-z]|[A-Za-z]\d)", text)
    return len(turns) > 3 or bool(re.search(r"\d{5}", text) and not text.startswith("CVE"))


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
    if _STREET.match(value) and not words & {"name", "location", "place"}:
        return "street"
    if words & {"url", "link", "href", "website"} and re.match(r"[\w-]+\.[\w.-]+(?:/|$)", value):
        return "url"
    return "path" if _FILE.fullmatch(value) and value.count(" ") < 3 else None


def kind_in_call(leaf: Leaf, tool: str) -> Kind | None:
    """A call also makes things, and the model names those."""
    own, verbs = set(leaf.words), words_of(tool)
    outer = {word for key in leaf.keys[:-1] for word in words_of(key)}
    is_sent = (_PAYING | {"create", "update", "send"}).intersection(verbs)
    is_ours = own & {"request", "client", "external"} and own != {"client", "id"} and is_sent
    is_fresh = own & _FRESH or own == {"client", "token"} or (is_ours and "request" not in verbs)
    if is_fresh or outer & {"todo", "header"} or {"todo", "think", "plan"} & {*verbs[:1]}:
        return None
    if own == {"value"} and _PAYING.intersection(verbs) and not isinstance(leaf.value, str):
        return "amount"
    match kind := kind_of(leaf):
        case "street" if _LOOKING.intersection(verbs):
            return None
        case "url" if own & _OUTPUTS and not str(leaf.value).startswith(("http", "www.")):
            return None  # A new object in a bucket.
        case "amount":
            is_few = own & {"quantity", "qty", "share"} and re.fullmatch(r"1?\d", str(leaf.value))
            is_sought = own & _BOUNDS or outer & {"filter"} or _LOOKING.intersection(verbs)
            return None if is_few or is_sought else kind
        case "path":
            modes = (leaf.beside.get(key) for key in ("command", "action", "operation", "mode"))
            doing = {*verbs, *words_of(" ".join(str(mode)[:30] for mode in modes if mode))}
            is_read = own & {"attachment", "source", "src", "input", "template"}
            is_moved = own & {"target", "remote", "key"} and doing & _MOVING
            # To look into a folder that may not be there is how an agent finds its way.
            if doing & _EXPLORING and not re.search(r"\w\.\w{1,5}$", str(leaf.value)):
                return None
            is_filled = any(map(leaf.beside.get, _CONTENTS)) or leaf.beside.get("old_string") == ""
            is_written = doing & _WRITING or own & _OUTPUTS or is_moved or is_filled
            return None if is_written and not is_read else kind
        case "id" | "code":
            is_sought = own & {"zip", "zipcode", "postcode", "postal"} and _LOOKING & {*verbs}
            is_plain = own == {"number"} and len(str(leaf.value)) < 4 and not _NUMBERED & {*verbs}
            if is_sought or is_plain or _names_a_new_thing(leaf, verbs):
                return None
            if kind == "id" or (own == {"code"} and _IDS.intersection(verbs)):
                return "id"
            is_next = own & {"version", "tag"} and _DEPLOYING.isdisjoint(verbs)
            return None if is_next or (_MAKING - {"set"} | _PAYING) & {*verbs[:1]} else kind
    return kind


def makes_examples(tool: str, asked: str) -> bool:
    """Whether the user wants made-up records, and the tool stores some."""
    words, wanted = set(words_of(tool)), _EXAMPLES.search(asked)
    return bool(wanted and words & _MAKING and words & {wanted[1], "insert", "row", "record"})


def _names_a_new_thing(leaf: Leaf, verbs: list[str]) -> bool:
    words = leaf.words
    if _NAMING.intersection(words[-1:]):
        return bool(_MAKING.intersection(verbs) or "new" in words or leaf.beside.get("create"))
    if _MAKING.isdisjoint(verbs[:-1] or verbs) or {"to", "for", "from", "on"} & {*verbs}:
        return False
    if len(leaf.keys) > 1:
        return words == ["id"] and len(str(leaf.value)) < 3
    is_described = _NEW_ID.search(str(leaf.schema.get("description"))[:300].lower())
    is_its_own = words in (["id"], ["code"], ["sku"]) or words[:-1] == verbs[-1:]
    is_new = {"create", "new", "register", "generate", "define", "make"} & {*verbs}
    is_issued = {"issue", "raise"} & {*verbs[:1]} and words[1:]
    return words == ["key"] or bool(is_its_own and (is_new or is_issued or is_described))


def is_garbled(known: Known, leaf: Leaf, tool: str) -> bool:
    """Whatever its key says of its kind."""
    own, verbs, text = set(leaf.words), set(words_of(tool)), str(leaf.value)
    if leaf.is_listed or own & (_FRESH | _BOUNDS) or _CALENDAR.fullmatch(text):
        return False
    if own.isdisjoint(_COMMON_KNOWLEDGE) and known.is_slip(text):
        return True
    is_free = own & (_OF_AN_API | COMPOSED | _COMMON_KNOWLEDGE) and "id" not in own
    is_free = own & (_OUTPUTS | _PATHS | _NAMING | {"target"}) or (
        is_free and not re.search(r"\d{4}", text)
    )
    is_made = verbs & _WRITING or _names_a_new_thing(leaf, words_of(tool))
    return not (is_free or is_made) and known.has_kin(text)


def is_invented(known: Known, kind: Kind, value: str, *, may_guess: bool = False) -> bool:
    """For every kind but an amount. One `may_guess` at a path or a URL that is only looked at."""
    if kind in ("path", "url"):
        return (doubts_path if kind == "path" else doubts_url)(known, value, may_guess=may_guess)
    if kind in ("id", "code"):
        return known.doubts_id(re.sub(r"^(\d+)\.0$", r"\1", value), is_private=kind == "id")
    if kind == "email":
        return not all(map(known.has_email, EMAIL.findall(value)))
    search = {"phone": known.has_phone, "ip": known.has_ip, "street": known.has_street}
    return not search[kind](value.strip())


NOUNS = {"url": "URL", "code": "id", "phone": "phone number"}
NOUNS |= dict.fromkeys(("email", "ip", "street"), "address")
"""What a reason calls each kind, if not by its own name."""
