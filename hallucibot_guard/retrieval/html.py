"""A web page's content as Markdown, as far as cutting it into passages needs."""

import re
from html.parser import HTMLParser

_HIDDEN = frozenset({"script", "style", "template", "noscript", "nav", "footer", "svg", "select"})
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    {"p", "div", "section", "article", "main", "header", "aside", "blockquote", "table"}
    | {"ul", "ol", "dl", "details", "summary", "figure", "hr", "pre", "caption"}
)
_OPENINGS = {"li": "\n- ", "br": "\n", "dt": "\n", "dd": ": ", "tr": "\n|", "td": " ", "th": " "}


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.parts: list[str] = []
        self._hidden = 0
        self._within = ""
        self._cells: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden += tag in _HIDDEN
        if self._hidden or self._within in _HEADINGS:
            return
        if tag in ("title", "pre", *_HEADINGS):
            self._within = tag
        if tag in _HEADINGS:
            self.parts.append(f"\n\n{'#' * _HEADINGS[tag]} ")
        elif tag == "pre":
            self.parts.append("\n\n```\n")
        elif tag in ("td", "th"):
            self.parts.append(" | " if self._cells else " ")
            self._cells.append(tag)
        elif not self._cells or tag in ("tr", "table"):
            self._end_row()
            self.parts.append("\n\n" if tag in _BLOCKS else _OPENINGS.get(tag, ""))
        else:
            self.parts.append(" " * (tag in _BLOCKS or tag in _OPENINGS))

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN:
            self._hidden = max(self._hidden - 1, 0)
        elif tag == self._within or (tag in _HEADINGS and self._within in _HEADINGS):
            self.parts.append("\n```\n\n" if tag == "pre" else "\n\n")
            self._within = ""
        elif tag in ("tr", "table"):
            self._end_row()
        if tag in _BLOCKS and not (self._cells or self._within):
            self.parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        if self._within == "title":
            self.title += data
        elif not self._hidden:
            self.parts.append(data if self._within == "pre" else re.sub(r"\s+", " ", data))

    def _end_row(self) -> None:
        if set(self._cells) == {"th"}:
            self.parts.append(f"\n|{' --- |' * len(self._cells)}")
        self._cells = []


def html_as_markdown(page: str) -> tuple[str, str]:
    """Its title, and its text without scripts, menus and footers."""
    reader = _Reader()
    reader.feed(page)
    reader.close()
    lines = (line.strip() for line in "".join(reader.parts).split("\n"))
    return " ".join(reader.title.split())[:200], "\n".join(lines)
