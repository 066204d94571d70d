"""A check of your own: a DOI that an answer cites, or a package that it installs, must exist.

    check:
      by: exists
      doi_url: https://doi.org/api/handles/{name}
      package_url: https://pypi.org/pypi/{name}/json
      on_fail: {action: repair, otherwise: {action: block}}

It asks only the services that you name. They learn each DOI and package, and nothing else.
"""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated
from urllib.parse import quote

import httpx
from pydantic import Field

from hallucibot_guard.extend import (
    Answer,
    Check,
    Doubt,
    Finding,
    NotApplicableError,
    StageError,
    UncheckableError,
)

MAX_NAMES = 20
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"'<>\]`]{1,200}")
INSTALL = re.compile(r"\b(?:pip3? install|uv add|poetry add) ([^\n;&|`>#]{1,300})")
PACKAGE = re.compile(r"([A-Za-z\d][\w.-]{0,99}?)(?:[\[=<>~!@].*)?")
TAKES_A_VALUE = ("-r", "-c", "-e", "-i", "-f", "-t", "--group", "--index-url", "--requirement")
Template = Annotated[str, Field(pattern=r"^https?://[^/{]+/.*\{name\}")]


class Exists(Check, name="exists"):
    default_threshold, complaint = None, "names a paper or a package that does not exist"
    reads_calls = True

    doi_url: Template | None = None
    """It answers 404 for a DOI that does not exist."""
    package_url: Template | None = None
    """It answers 404 for a package that does not exist."""

    async def measure(self, answer: Answer) -> Finding:
        wanted = await asyncio.to_thread(lambda: list(dict.fromkeys(self._names(answer))))
        if not (self.doi_url or self.package_url):
            raise NotApplicableError("neither doi_url nor package_url is set")
        if len(wanted) > MAX_NAMES:
            raise UncheckableError(f"the answer names more than {MAX_NAMES} papers and packages")
        async with httpx.AsyncClient() as client:
            found = await asyncio.gather(*(_exists(client, url, name) for url, name, _ in wanted))
        doubts = [
            Doubt(name, reason="it does not exist", call=call)
            for (_, name, call), exists in zip(wanted, found, strict=True)
            if not exists
        ]
        return Finding(float(bool(doubts)), doubts)

    def _names(self, answer: Answer) -> Iterator[tuple[str, str, int | None]]:
        """Each with its service, and with the place of the call that holds it."""
        texts: dict[int | None, str] = {None: answer.text}
        for place, call in enumerate(answer.completion.calls):
            texts[place] = "\n".join(_strings(call.name, call.arguments))
        for place, text in texts.items():
            if self.doi_url:
                yield from ((self.doi_url, _trimmed(doi), place) for doi in DOI.findall(text))
            if self.package_url:
                yield from ((self.package_url, name, place) for name in _packages(text, place))


def _strings(tool: str, arguments: str) -> Iterator[str]:
    """A tool that installs packages is read as the command that it stands for."""
    installs = re.search("install|add_(?:package|dependenc)", tool)
    with suppress(ValueError, AttributeError):
        for key, value in json.loads(arguments).items():
            text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
            is_package = installs and re.match("name|package|dependenc", key)
            yield f"pip install {text}" if is_package else text


def _packages(text: str, place: int | None) -> Iterator[str]:
    """In prose, only a command that is set as code or starts its line has a clear end."""
    for found in INSTALL.finditer(text):
        before = text[max(0, found.start() - 12) : found.start()]
        is_command = place is not None or re.search(r"(?:^|[\n`$!]|-m|uv) *\Z", before)
        words = [word.strip("\"'") for word in found[1].split()[: None if is_command else 1]]
        for last, word in zip(["", *words], words, strict=False):
            if last not in TAKES_A_VALUE and (named := PACKAGE.fullmatch(word.rstrip(".,"))):
                yield from () if named[1].endswith((".whl", ".gz")) else (named[1],)


def _trimmed(doi: str) -> str:
    doi = doi.rstrip(".,;:*")
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi


async def _exists(client: httpx.AsyncClient, template: str, name: str) -> bool:
    try:
        reply = await client.get(template.replace("{name}", quote(name, safe="")))
    except httpx.HTTPError:
        raise StageError("the service cannot be reached") from None
    if reply.is_error and reply.status_code != 404:
        raise StageError(f"the service answered HTTP {reply.status_code}")
    return reply.status_code != 404
