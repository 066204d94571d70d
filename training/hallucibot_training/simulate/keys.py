"""Which key an endpoint gets."""

import os
from urllib.parse import urlsplit

from hallucibot_guard.errors import InputError

OPENAI_KEY = "OPENAI_API_KEY"
URL_VARIABLES = ("OPENAI_BASE_URL", "OPENAI_API_BASE")


def key_for(base_url: str, variable: str | None) -> str:
    """That of the variable which the user named for it. Otherwise OpenAI's, but only for OpenAI
    and for the URL that the environment pairs with that key."""
    if variable is None and not _takes_openai_key(base_url):
        return ""
    name = OPENAI_KEY if variable is None else variable
    key = os.environ.get(name, "").strip()
    if not key and variable is not None:
        raise InputError("--api-key-env: no variable of that name is set")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{name} holds characters that a header cannot carry")
    return key


def paired_url() -> str | None:
    return next(filter(None, (os.environ.get(name, "").strip() for name in URL_VARIABLES)), None)


def _takes_openai_key(base_url: str) -> bool:
    url = urlsplit(base_url)
    # Its regions have hosts such as eu.api.openai.com.
    if url.scheme == "https" and f".{url.hostname}".endswith(".api.openai.com"):
        return True
    return _root(base_url) == _root(paired_url() or "")


def _root(url: str) -> str:
    return url.rstrip("/").removesuffix("/v1")
