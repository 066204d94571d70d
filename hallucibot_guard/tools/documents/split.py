"""Markdown or plain text, cut into passages."""

import re
from collections.abc import Iterator

PASSAGE_CHARACTERS, HEADING_CHARACTERS = 1200, 200

_HEADING = re.compile(r"(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"(={3,})|-{3,}")
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n|[ \t-].*\n){1,100}?)---\n")
_TITLE = re.compile(r"^title:[ \t\"']*+(.{0,199}[^\s\"'])", re.M)
_TABLE_HEAD = re.compile(r"\|.{0,500}\n\|[ :|-]{1,300}\n")
_BREAKS = (
    re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])|\n(?=\s{0,8}[-*\d])"),
    re.compile(r"\n"),
)


def split_document(text: str) -> Iterator[tuple[str, str]]:
    """Passages with the headings above them. None crosses a heading."""
    for title, body in _sections(text):
        chunk = ""
        for separator, piece in _pieces(body):
            if chunk and len(chunk) + len(separator) + len(piece) > PASSAGE_CHARACTERS:
                yield title, chunk
                chunk = ""
            chunk = f"{chunk}{separator}{piece}" if chunk else piece
        if chunk:
            yield title, chunk


def _sections(text: str) -> Iterator[tuple[str, str]]:
    headings: dict[int, str] = {}
    text = "".join(f"{line.rstrip()}\n" for line in text.splitlines())
    if front := _FRONT_MATTER.match(text):
        text, headings = text[front.end() :], dict(enumerate(_TITLE.findall(front[1])[:1]))
    lines: list[str] = []
    in_code = False
    for line in text.splitlines():
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if in_code or not (heading := _heading(line, lines)):
            lines.append(line)
            continue
        level, words = heading[0], heading[1].strip()
        yield _section(headings, lines, level)
        lines = [words, ""] if len(words) > HEADING_CHARACTERS else []
        headings = {k: v for k, v in headings.items() if k < level}
        headings[level] = words[:HEADING_CHARACTERS]
    yield _section(headings, lines, 0)


def _section(headings: dict[int, str], lines: list[str], next_level: int) -> tuple[str, str]:
    """A heading with nothing under it is its own text, as in "## Closed on 1 May"."""
    body = "\n".join(lines).strip("\n")
    if not body and headings and next_level <= max(headings):
        body = headings[max(headings)]
    return " > ".join(dict.fromkeys(headings.values())), body


def _heading(line: str, above: list[str]) -> tuple[int, str] | None:
    """Takes an underlined heading off the lines above."""
    if marked := _HEADING.fullmatch(line):
        return len(marked[1]), marked[2]
    stands_alone = bool(above) and 0 < len(above[-1]) < 80 and not "".join(above[-2:-1])
    if stands_alone and above[-1][-1] != "." and (underline := _UNDERLINE.fullmatch(line)):
        return 1 if underline[1] else 2, above.pop()
    return None


def _pieces(body: str) -> Iterator[tuple[str, str]]:
    for paragraph in filter(None, map(str.strip, body.split("\n\n"))):
        if len(paragraph) <= PASSAGE_CHARACTERS:
            yield "\n\n", paragraph
        elif head := _TABLE_HEAD.match(paragraph):
            yield from (("\n\n", part) for part in _table_parts(head[0], paragraph[head.end() :]))
        else:
            yield from (("\n", piece) for piece in _short_pieces(paragraph, 0))


def _table_parts(head: str, rows: str) -> Iterator[str]:
    """Each part repeats the header, without which its cells mean nothing."""
    room, part = PASSAGE_CHARACTERS - len(head), ""
    for row in (piece for line in rows.split("\n") for piece in _wrapped(line, room - 1)):
        if len(part) + len(row) >= room:
            yield head + part.rstrip()
            part = ""
        part += f"{row}\n"
    yield head + part.rstrip()


def _short_pieces(text: str, level: int) -> Iterator[str]:
    """Cut at sentences, then at line ends, then at spaces."""
    if len(text) <= PASSAGE_CHARACTERS:
        yield from filter(None, [text.strip()])
    elif level == len(_BREAKS):
        yield from _wrapped(text, PASSAGE_CHARACTERS)
    else:
        for piece in _BREAKS[level].split(text):
            yield from _short_pieces(piece, level + 1)


def _wrapped(line: str, width: int) -> list[str]:
    """textwrap takes quadratic time over one long word."""
    return re.findall(rf"\S.{{0,{width - 1}}}(?<=\S)(?!\S)|\S{{{width}}}", line)
