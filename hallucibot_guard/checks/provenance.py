"""Whether an id, an address, a URL or a path comes from a text, however it is written there."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from urllib.parse import parse_qsl, unquote

from hallucibot_guard.checks.values import NUMBER_WORDS
from hallucibot_guard.meaning.words import folded

MAX_VALUE, MAX_JOINED = 2000, 3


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
_PUBLIC_HOSTS = listed(
    "localhost 127.0.0.1 0.0.0.0 doi.org arxiv.org github.com githubusercontent.com gitlab.com "
    "google.com bing.com duckduckgo.com pypi.org npmjs.com npmjs.org crates.io "
    "nih.gov youtube.com youtu.be huggingface.co reddit.com stackoverflow.com amazon.com "
    "linkedin.com x.com twitter.com ycombinator.com crossref.org archive.org amazonaws.com "
    "wttr.in open-meteo.com openweathermap.org yahoo.com"
)
_REFERENCE_WORKS = listed(
    "wikipedia.org wiktionary.org python.org mozilla.org rust-lang.org docs.rs go.dev nodejs.org "
    "readthedocs.io react.dev kubernetes.io postgresql.org djangoproject.com typescriptlang.org "
    "rubyonrails.org"
)
_ROUTES = listed(
    "abs pdf html api v1 v2 v3 search q s results watch project package packages pypi json crate "
    "crates blob tree raw main master head issues pull pulls commit commits repos releases latest "
    "tags works pubmed in r dp maps health healthz readyz status metrics docs doc about contact "
    "pricing blog news help support faq login en index robots.txt sitemap.xml openapi.json edit "
    "view users stable forecast weather data quote"
)
_FOLDERS = listed(
    ". .. ~ src lib app apps test tests spec __tests__ docs doc bin scripts config configs public "
    "static assets dist build out target pkg cmd internal packages examples include data logs log "
    "tmp var usr local opt home workspace repo mnt .github workflows .git .vscode .config .ssh "
    "node_modules .venv venv main java resources components pages utils templates migrations "
    "desktop documents downloads nginx apache2 models views controllers jobs hooks environments"
)
_FILES = re.compile(
    r"(?:readme|license|licence|changelog|changes|contributing|agents|claude|codeowners|notice|todo"
    r"|security|makefile|dockerfile|jenkinsfile|justfile|procfile|gemfile|rakefile|pipfile|index"
    r"|__init__|__main__|conftest|manage|package|package-lock|pyproject|tox|pytest|mypy|ruff|uv"
    r"|requirements(?:[-_]\w{1,10})?|poetry|yarn|pnpm-lock|cargo|pom|composer|cmakelists|mkdocs"
    r"|[tj]sconfig|docker-compose|compose|chart|appsettings|syslog|layout|[\w-]{1,20}\.config)"
    r"(?:\.\w{1,10}){0,2}|\.[\w.-]{1,30}|setup\.(?:py|cfg)|go\.(?:mod|sum)|build\.gradle(?:\.kts)?"
    r"|(?:lib|mod)\.rs|main\.\w{1,4}"
)
_LIKELY_FILES = listed(
    "app server lib mod settings config routes urls environment ci values application "
    "manifest messages error access auth models views admin serializers forms variables outputs"
)
"""A fair guess, until that folder has been listed."""
_SYSTEM = re.compile(
    r"/(?:proc|sys|dev)/|/etc/(?:[\w.-]{1,30}|(?P<program>\w{1,20})/(?P=program)\w{0,2}[._]conf\w*)/?$"
)
_RANGE = re.compile(
    r"(?<!\d)(\d{1,9}) ?(?:-|\u2013|to|through|thru) ?#?(?:[a-z]{1,6}-)?(\d{1,9})\b"
)
_STREET_WORDS = listed(
    "street avenue road drive lane boulevard court place square close north south east west "
    "northeast northwest southeast southwest saint suite apartment flat floor unit the rue via "
    "calle bis des box"
)


class Known:
    """`said` holds each turn's role and text. A search costs one pass over it."""

    def __init__(self, said: Sequence[tuple[str, str]]) -> None:
        self._said = said
        self.text = "\n".join(text for _, text in said).lower()

    @cached_property
    def typed(self) -> str:
        """By the user, and again with "four oh one" and "at … dot …" as signs."""
        text = "\n".join(text for role, text in self._said if role == "user").lower()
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

    def _texts(self) -> Iterator[str]:
        yield self.text
        yield self.decoded

    def has(self, token: str) -> bool:
        """In lower case, and not as part of a longer word or number."""
        return any(stands_in(token, text) for text in self._texts())

    def has_loosely(self, token: str) -> bool:
        """With other marks between its letters and digits, or none."""
        signs = "".join(_RUN.findall(token))
        if not 3 + signs.isdigit() <= len(signs) <= 100:
            return False
        # A number that follows letters may be padded with zeros.
        steps = re.findall(r"[a-z](?=[1-9])\d|.", signs)
        gap = r"[\W_]{0,3}+"
        pattern = re.compile(gap.join(f"{gap}0{{0,6}}".join(step) for step in steps))
        matches = (m for text in self._texts() for m in pattern.finditer(text))
        return any(_is_apart(m.string, m.start(), m.end()) for m in matches)

    def has_id(self, value: str) -> bool:
        """It may be shortened as a commit is, be given a prefix, or be joined from several."""
        value = value.strip().lower()[:MAX_VALUE]
        if stands_in(value, self.text) or not _RUN.search(value):
            return True
        if self.has(value) or self.has_loosely(value):
            return True
        if re.fullmatch(r"(?=\d*[a-f])[\da-f]{7,12}", value) and value in self.text:
            return True
        if masked := re.fullmatch(r"[x*\u2022 -]{4,16}(\d{4})|(\d{4})", value):
            last = masked[1] or masked[2]
            if re.search(rf"{last}(?<=\d{{16}})(?!\d)", self.text) or (
                masked[1] and self.has(last)
            ):
                return True  # The end of a card's number.
        if re.fullmatch(r"head[~^\d]*|0-0", value) or self._is_in_a_range(value):
            return True
        pieces = [piece for piece in re.split(r"[/:#|,;@=\s]+", value) if piece]
        numbered = [piece for piece in pieces if _DIGIT.search(piece)]
        if pieces != [value]:
            return len(pieces) < 50 and all(map(self.has_id, numbered or pieces[-1:]))
        bare = re.sub(r"^(?:[a-z]{1,10}[-_.]?(?=\d))?0*", "", value)
        return (bare != value and self._has_part(bare)) or self._is_joined(value)

    def has_one_like(self, code: str) -> bool:
        """The same but for its digits."""
        last = re.split(r"[/:]|(?<=[a-z])\.(?=[a-z])", code.lower()[:200])[-1]
        start = re.match(r"\D*", last)
        shape = r"\d{1,20}+".join(map(re.escape, re.split(r"\d+", last)))
        if start and len(start[0]) >= 5:
            shape = re.escape(start[0]) + r"\d"
        return bool(re.search(rf"(?<![a-z\d]){shape}" if last[:1].isdigit() else shape, self.text))

    def _is_in_a_range(self, value: str) -> bool:
        """As in "tickets 101 to 104"."""
        if not (number := re.fullmatch(r"(?:[a-z]{1,6}-|#)?(\d{1,9})", value)):
            return False
        ranges = ((int(a), int(b)) for a, b in _RANGE.findall(self.typed[-6000:]))
        return any(first < int(number[1]) < last < first + 50 for first, last in ranges)

    def _has_part(self, part: str) -> bool:
        """A short number stands in any long text, so it must be the user's."""
        if len(part) < 3 and _DIGIT.search(part):
            return stands_in(part, self.typed)
        return bool(part) and (self.has(part) or self.has_loosely(part))

    def _is_joined(self, value: str) -> bool:
        runs = [run.span() for run in _RUN.finditer(value)]
        for _ in range(MAX_JOINED if 1 < len(runs) <= 10 and value.strip("v.0123456789") else 0):
            heads = ((n, value[runs[0][0] : runs[n][1]]) for n in reversed(range(len(runs))))
            found = (n for n, h in heads if (self.has(h) if len(h) > 2 else self._has_part(h)))
            if (last := next(found, None)) is None:
                return False
            if not (runs := runs[last + 1 :]):
                return True
        return False

    def has_email(self, address: str) -> bool:
        """Or it is made from a name, by a pattern such as `first.last@example.com`."""
        address = address.lower()
        whole = re.compile(rf"{re.escape(address)}(?!\.?\w)", re.A)
        for match in (m for text in self._texts() for m in whole.finditer(text)):
            if not re.search(
                r"[a-z\d_][.+-]?\Z", match.string[max(0, match.start() - 2) : match.start()]
            ):
                return True
        name, _, domain = address.partition("@")
        is_patterned = any(f"{end}@{domain}" in self.text for end in ("name", "last", *"}>] "))
        example = rf"(?:like|e\.g\.|format|pattern)\W{{1,4}}[\w.]{{1,40}}@{re.escape(domain)}"
        is_patterned = is_patterned or bool(re.search(example, self.text))
        words = _RUN.findall(name)
        return is_patterned and all(len(w) < 2 or self.has(w) or self.has(w[1:]) for w in words)

    def has_phone(self, number: str) -> bool:
        """With or without the country's code, or the zero that it replaces."""
        digits = "".join(_DIGIT.findall(number))
        ours, pattern = (
            digits[:-7].lstrip("0"),
            re.compile(r"\W{0,3}+".join(digits[-7:]) + r"(?!\d)"),
        )
        for found in (match for text in self._texts() for match in pattern.finditer(text)):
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

    def has_url(self, url: str) -> bool:
        """Or it is put together from a host and steps that are known. A search is the model's."""
        bare = re.sub(r"^(?:[a-z\d+]+://)?(?:www\.)?", "", url.strip().lower()[:MAX_VALUE])
        place, _, query = bare.partition("#")[0].partition("?")
        given = (v for key, v in parse_qsl(query) if re.search(r"(?:id|^v|token|key|ref)$", key))
        if not all(map(self.has_id, given)):
            return False
        if self.has(place := unquote(place).rstrip("/")):
            return True
        host, *steps = place.split("/")
        host = host.partition(":")[0]
        site = ".".join(labels[-2:]) if len(labels := host.split(".")) > 1 else host
        if site in _REFERENCE_WORKS:
            return True
        is_manual = labels[0] in ("doc", "docs", "developer", "guides", "learn")
        if is_manual and self.has(site.partition(".")[0]) and not self.has(site):
            return True  # Of a product that was named, which the model may know.
        # The front page of a company that was named is a fair guess.
        is_company = len(labels) == 2 or (len(labels) == 3 and labels[1] in ("co", "com", "org"))
        is_front = is_company and _ROUTES.issuperset(steps) and self.has_loosely(labels[0])
        if not ({host, site} & _PUBLIC_HOSTS or self.has(host) or is_front):
            return False
        return len(steps) < 50 and all(map(self._has_step, steps))

    def _has_step(self, step: str) -> bool:
        if not step or step in _ROUTES or _FILES.fullmatch(step) or self.has(step):
            return True
        stem = re.sub(r"\.(?:json|html?|pdf|xml|git)$", "", step)
        if _DIGIT.search(stem):
            return self.has_id(stem)
        return self.has_loosely(stem) or self.has(stem.removesuffix("s"))

    def has_path(self, path: str) -> bool:
        """A listing gives a folder and its files apart, so each step is sought by itself."""
        path = path.strip().replace("\\", "/")[:MAX_VALUE]
        path = re.sub(r"^(?:file://|[A-Za-z]:)|(?::\d{1,9}){1,2}$|#L\d[\dL-]{0,20}$|::.*", "", path)
        if stands_in(path.lower(), self.text) or _SYSTEM.match(path):
            return True
        steps = [step for step in path.split("/") if step and not re.search(r"[*?{$]", step)]
        *folders, written = steps[-50:] or ["."]
        name, folders = written.lower(), [folder.lower() for folder in folders]
        if not all(folder in _FOLDERS or self.has(folder) for folder in folders):
            return False
        parent = "".join(folders[-1:]).strip(".")
        if name in _FOLDERS or _FILES.fullmatch(name):
            return True
        if self.has(name):
            return self._is_in(name, parent)
        stem, _, extension = name.rpartition(".")
        is_listed = parent and f"{parent}/" in self.text
        if stem in _LIKELY_FILES and not is_listed:
            return True
        # Tests are named after what they test.
        tested = re.sub(r"^test_|[_.]?(?:tests?|spec)$", "", stem)
        if tested != stem and self.has(f"{tested}.{extension}"):
            return True
        if extension in ("ts", "tsx") and self.has(f"./{stem}.js"):
            return True  # TypeScript imports a module by its compiled name.
        if not stem or re.search(
            rf"{re.escape(stem)}\.(?:py|[jt]sx?|go|ya?ml|json|csv|md)\b", self.text
        ):
            return False
        # Code names a module or a class without its extension, and so do people.
        if re.search(r"_|-|[a-z][A-Z]| ", written) or written[0].isupper():
            return self.has(stem) or self.has_loosely(stem)
        # A plain word stands in any long text, so it must be the user's or be used as a name.
        before = [
            "./",
            "import ",
            "from ",
            "from .",
            "from ..",
            "mod ",
            "require '",
            "class ",
            "::",
        ]
        before += [parent + mark for mark in ("/", ".") if parent]
        is_used = bool(re.search(rf"{re.escape(stem)}\.[a-z]", self.text)) and self.has(stem)
        return is_used or stands_in(stem, self.typed) or any(self.has(b + stem) for b in before)

    def _is_in(self, name: str, parent: str) -> bool:
        """False if each mention puts the file in another folder."""
        for text in self._texts() if parent and "." in name else ():
            for at in places(name, text):
                before = text[max(0, at - len(parent) - 2) : at].replace("\\", "/")
                if before[-1:] != "/" or before.rstrip("/").endswith((parent, ".", "}")):
                    return True
        return not (parent and "." in name)

    def has_street(self, address: str) -> bool:
        """The house number must stand near its street. A place with no number may be well known."""
        for part in folded(address[:MAX_VALUE].casefold()).split(",")[:2]:
            found = re.match(r"\s*(\d{1,6})[a-z]?\s+(\D.*)", part)
            found = found or re.fullmatch(r"\s*(\D{4,60}?)\s(\d{1,4})[a-z]?\s*", part)
            if not found or re.match(r"\s*(?:terminal|gate|room|pier|hall|platform)\b", part):
                continue
            number, street = sorted(found.groups(), key=lambda each: not each.isdigit())
            names = [w[:5] for w in _RUN.findall(street) if len(w) > 2 and w not in _STREET_WORDS]
            text = self.unaccented
            near = (text[max(0, at - 80) : at + 80] for at in places(number, text))
            if any(not names or names[0] in each for each in near):
                return True
            spelled = rf"\b(?:{NUMBER_WORDS}) (?:\w+ )?{re.escape(names[0])}" if names else None
            return bool(spelled and re.search(spelled, self.typed))
        return True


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
