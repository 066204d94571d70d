"""Whether a path or a URL is invented. To look where something may be is a fair guess."""

import re
from itertools import pairwise
from urllib.parse import parse_qsl, unquote

from hallucibot_guard.checks.provenance import MAX_PARTS, MAX_VALUE, Known, listed, places
from hallucibot_guard.checks.schemas import words_of

_CONVENTIONAL = re.compile(
    r"(?:readme|license|changelog|contributing|agents|claude|makefile|dockerfile|index|main|mod|lib"
    r"|__init__|__main__|conftest|manage|setup|package|pyproject|requirements|cargo|pom|go|build"
    r"|[tj]sconfig|docker-compose|[\w-]{1,20}\.(?:config|conf))(?:[.-]\w{1,10}){0,2}|\.[\w.-]{1,30}"
)
_LIKELY = listed(
    "app application server program startup settings config routes router urls environment schema "
    "models views admin serializers forms tasks types utils constants middleware layout page"
)
"""Many frameworks have such a file."""
_SETTINGS = listed("json yaml yml toml ini cfg conf xml properties lock plist tf log md txt")
_CODE = ("py", "js", "jsx", "ts", "tsx", "go", "rb", "rs", "java")
_DOCUMENTS = listed("csv tsv parquet pdf xls xlsx doc docx ppt pptx png jpg jpeg zip")
_LISTS = re.compile(r"(?<![a-z])(?:ls|tree|find|list_?(?:dir|file|folder)[a-z]{0,8})(?![a-z])")
_PUBLIC = listed("github gitlab google bing duckduckgo pypi npmjs youtube reddit amazon doi")
_MANUAL = re.compile(r"wiki|docs?\b|documentation|developer|manual|guide|learn|reference|release")
_ROUTES = listed(
    "api v1 v2 v3 search health healthz readyz status metrics about contact pricing blog news help "
    "support faq login signup en index robots sitemap openapi edit view users json xml html txt"
)


def doubts_path(known: Known, path: str, *, may_guess: bool) -> bool:
    """A file that is only read may be a guess, but not against a listing of its folder."""
    path = path.strip().replace("\\", "/")[:MAX_VALUE]
    path = re.sub(r"^(?:file://|[A-Za-z]:)|(?::\d{1,9}){1,2}$|#L\d[\dL-]{0,20}$|::.*", "", path)
    if known.has(path.lower()) or re.search(r"[*?{$]|^/(?:proc|sys|dev)/", path):
        return False
    *folders, written = [each for each in path.split("/") if each.strip(".")][-MAX_PARTS:] or ["."]
    name, folders = written.lower(), [folder.lower() for folder in folders]
    parent, (stem, _, extension) = "".join(folders[-1:]), name.rpartition(".")
    if _CONVENTIONAL.fullmatch(name):
        return False
    if known.has(name):
        return bool(stem and parent) and stem not in _LIKELY and _is_elsewhere(known, name, parent)
    # A test is named after what it tests, and TypeScript imports a module by its compiled name.
    tested = re.sub(r"^test_|[_.]?(?:tests?|spec)$", "", stem)
    if known.has(f"{tested}.{extension}") or ("ts" in extension and known.has(f"./{stem}.js")):
        return False
    if extension in _CODE and any(known.has(f"{stem}.{each}") for each in _CODE):
        return True
    is_numbered = parent[:1] != "." and known.doubts_id(stem or name)
    if is_numbered or _is_listed(known, ["/" if path[:1] in "/~" else "", *folders, name]):
        return True
    if extension in _DOCUMENTS:
        return not (may_guess and known.has_loosely(stem)) or _has_neighbours(known, parent)
    if extension in _CODE and stem not in _LIKELY and _has_neighbours(known, parent):
        return not _is_named_in_code(known, written.rpartition(".")[0])
    if known.has(stem) or known.has_loosely(stem) or not stem:
        return False  # Code names a module or a class without its extension, and so do people.
    words = {word for word in words_of(written.rpartition(".")[0]) if word.isalpha()}
    # A word that its folder repeats is a role, as in `jobs/reset_job.rb`.
    words = (words ^ {*words_of(parent)}) - {"test", "spec", "src", "lib", "app"}
    if not may_guess or all(known.has(word) or known.has(f"{word}s") for word in words):
        return not may_guess
    # What is left is either a convention that we do not know, or a name that the model coined.
    if re.search(r"[a-z]_[a-z]", written) and extension != "conf" and parent[:1] != ".":
        return True
    is_familiar = extension in _CODE or known.has(f".{extension}")
    return is_familiar and stem not in _LIKELY and extension not in _SETTINGS


def _has_neighbours(known: Known, folder: str) -> bool:
    """Whether we have seen files in it."""
    return bool(folder and re.search(rf"{re.escape(folder)}/[\w-]{{1,80}}+\.[a-z]", known.text))


def _is_named_in_code(known: Known, stem: str) -> bool:
    """As a module that is imported, or as a class or a function."""
    words = [*map(re.escape, words_of(stem)[:MAX_PARTS])]
    name = "s?[_-]?".join(words) + "s?"
    marked = rf"(?:[./:<]|\b(?:import|from|mod|use|class|new|struct|require\W{{1,2}}) ?){name}\b"
    return bool(re.search(rf"\b{name}\b" if words[1:] else rf"{marked}|\b{name}[(.]\S", known.text))


def _is_elsewhere(known: Known, name: str, parent: str) -> bool:
    """Whether each mention puts the file in another folder."""
    for text in known.texts():
        for at in places(name, text):
            before = text[max(0, at - len(parent) - 2) : at].replace("\\", "/")
            if before[-1:] != "/" or before.rstrip("/").endswith((parent, ".", "}")):
                return False
    return True


def _is_listed(known: Known, path: list[str]) -> bool:
    """Whether a whole listing of one of its folders lacks the next step, as all else does.
    The path's first step is its root, or empty for the project's own folder."""
    at = next(n for n, step in enumerate(path[1:], 1) if n + 1 == len(path) or not known.has(step))
    if path[at][0] == "." or known.has(path[at].rpartition(".")[0]):
        return False
    folder = re.escape(path[at - 1]) or r"(?<![\w.])\."
    for (role, call), (_, result) in pairwise(known.said[-200:]):
        asked = call[-300:].lower() if role == "assistant" else ""
        if _LISTS.search(asked) and "truncated" not in (shown := result.lower()):
            is_shown = at > 1 and re.search(rf"{folder}(?:/\w|:\n)", shown)
            if is_shown or re.search(rf'{folder}/?[\s";]', asked):
                return True
    return False


def doubts_url(known: Known, url: str, *, may_guess: bool) -> bool:
    """The model may know a public site's pages, but not a record's id or a company's own pages."""
    bare = re.sub(r"^(?:[a-z\d+]+://)?(?:www\.)?", "", url.strip().lower()[:MAX_VALUE])
    place, _, query = bare.partition("#")[0].partition("?")
    ids = [v for key, v in parse_qsl(query) if re.search(r"(?:id|^v|token|key|ref)$", key)]
    if any(map(known.doubts_id, ids[:MAX_PARTS])):
        return True
    if known.has(place := unquote(place).rstrip("/")):
        return False
    host, *steps = place.split("/")[:MAX_PARTS]
    labels = (host := host.partition(":")[0]).split(".")
    site = labels[-3:] if labels[2:] and labels[-2] in ("co", "com", "org") else labels[-2:]
    name, is_known = site[0], known.has(".".join(site)) or host == "127.0.0.1"
    if may_guess and _MANUAL.search(place) and (not is_known or "wikipedia" in host):
        return False
    if any(re.search(r"\d", step) and known.doubts_id(step) for step in steps):
        return True
    words = [word for step in steps for word in re.findall(r"[^\W\d_]{3,}", step)]
    new = [w for w in words[:MAX_PARTS] if w not in _ROUTES and w.rstrip("s") not in known.text]
    if steps and known.has(f"@{steps[-1]}"):
        return False
    if name in _PUBLIC or name == "localhost":
        return not (may_guess or name in known.text or re.search(r"\d", place))
    if is_known:
        if place.rpartition(".")[2] in _DOCUMENTS:
            return not known.has(steps[-1] if steps else host)
        is_api = re.search(r"\bapi\b|/v\d|:\d", place) or any(map(str.isdigit, "".join(steps)))
        if not is_api and any(w not in _ROUTES and f"/{w}" not in known.text for w in words[-1:]):
            return not known.has(f"-{words[-1]}")
        return may_guess and len(new) > ("-" not in "".join(steps[-1:]))
    is_article = re.search(r"(?:-\w++){3}|\.pdf$", "/".join(steps))
    is_lookalike = "-" in name and f"{name.partition('-')[0]}." in known.text
    return bool(is_article or is_lookalike or ("example" in labels and steps) or not may_guess)
