"""HTML as Markdown, with only what a browser shows as the page's current text."""

from contextlib import suppress
from itertools import takewhile

import turbohtml
from turbohtml import Document, Element, Markdown, Text
from turbohtml.cssom import StyleDeclaration, StyleSheet, computed_style

from hallucibot_guard.errors import InputError

MAX_TABLE_GROWTH = 100

_FURNITURE = "nav, footer, noscript, script, template, svg, select, iframe, rt, rp"
# The classes are those by which Tailwind and Bootstrap hide a thing on screens of every size.
_HIDDEN = (
    "[hidden]:not([hidden=until-found]), [aria-hidden=true], dialog:not([open]), "
    ".hidden:not([class*=':']), .d-none:not([class*='d-sm-'], [class*='d-md-'], [class*='d-lg-'])"
)
# A script shows these, when the page has loaded or its reader picks the tab.
_SHOWN_LATER = "html, body, [role=tabpanel]"
_OPTIONS = Markdown(
    inline=Markdown.Inline(ignore_emphasis=True, sup="^", sub="~"),
    links=Markdown.Links(ignore=True),
    images=Markdown.Images(mode="ignore"),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping("none", asterisks=False, underscores=False),
)


def page_as_markdown(html: str) -> tuple[str, str]:
    """Its title, and its text."""
    page = turbohtml.parse(html, positions=False)
    title = page.select_one("head > title")
    _drop_unseen(page)
    for table in reversed(page.select("table")):
        _simplify(table)
    return " ".join(title.text.split())[:200] if title else "", page.to_markdown(_OPTIONS)


def _drop_unseen(page: Document) -> None:
    """Struck or invisible text goes, but its elements stay, since they hold a table in shape."""
    page.remove(_FURNITURE).remove("style[media=print]")
    struck, hidden, later = _struck(page), {*page.select(_HIDDEN)}, {*page.select(_SHOWN_LATER)}
    gone: list[Element | Text] = []
    waiting = [(body, False, False) for body in page.select("body")]
    for element, is_struck, is_veiled in waiting:
        style = computed_style(element)
        is_invisible = style["visibility"].lower() in ("hidden", "collapse")
        if element in later:
            is_veiled = is_invisible
        elif element in hidden or style["display"].lower() == "none":
            gone.append(element)
            continue
        is_struck = is_struck or element in struck
        for child in element:
            if isinstance(child, Element):
                waiting.append((child, is_struck, is_veiled))
            elif isinstance(child, Text) and (is_struck or (is_invisible and not is_veiled)):
                gone.append(child)
    for node in gone:
        node.extract()


def _struck(page: Document) -> set[Element]:
    def strikes(style: StyleDeclaration) -> bool:
        lines = (style.get(name) or "" for name in ("text-decoration", "text-decoration-line"))
        return "line-through" in "".join(lines).lower()

    found = {*page.select("del, s, strike, [style*=line-through i]")}
    for sheet in page.select("style"):
        for rule in StyleSheet(sheet.text).rules:
            if strikes(rule.style):
                with suppress(ValueError):  # A browser too skips a selector that it does not know.
                    found.update(page.select(rule.selector_text))
    return found


def _simplify(table: Element) -> None:
    """Markdown's tables have one header row and no spans. A table that only lays out the page
    becomes its contents."""
    rows = table.select(":scope > * > tr")
    cells = table.select(":scope > * > tr > :is(td, th)")
    has_header = any(cell.tag == "th" for cell in cells)
    is_layout = len(cells) < 2 or table.attr("role") == "presentation"
    if is_layout or (not has_header and table.select_one("table, h1, h2")):
        parts = [*table.select(":scope > caption"), *cells]
        table.replace_with(*(Element("div", None, list(part)) for part in parts))
        return
    room = MAX_TABLE_GROWTH * (len(table.text) + len(cells))
    texts = {"": ""}
    for number, cell in enumerate(cells):
        texts[str(number)] = " ".join(
            Element("div", None, list(cell)).to_markdown(_OPTIONS).split()
        )
        cell.set_text(str(number))
    grid = table.rows()
    if sum(len(texts[slot]) + 1 for row in grid for slot in row) > room:
        raise InputError(f"a table's spans make it more than {MAX_TABLE_GROWTH} times as large")
    # A cell is repeated wherever it reaches, unless it is the whole row.
    once = (row if len({*row}) > 1 else [*row[:1], *[""] * (len(row) - 1)] for row in grid)
    lines = [[texts[slot] for slot in row] for row in once]
    heads = sum(1 for _ in takewhile(_is_header, rows))
    if not 0 < heads < len(rows):
        heads = 1
    columns = zip(*grid[:heads], strict=True)
    header = [" ".join(texts[slot] for slot in dict.fromkeys(column)) for column in columns]
    body = [
        Element("tr", None, [Element("td", None, [Text(text)]) for text in line])
        for line in [header, *filter(any, lines[heads:])]
    ]
    captions = [Element("p", None, list(caption)) for caption in table.select(":scope > caption")]
    table.replace_with(*captions, Element("table", None, body))


def _is_header(row: Element) -> bool:
    return row.matches("thead > tr") or not row.select_one(":scope > td")
