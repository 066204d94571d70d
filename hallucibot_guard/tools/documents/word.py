"""A Word file, as the page that its reader sees."""

import io
import zipfile
from xml.etree import ElementTree

from hallucibot_guard.errors import InputError

MAX_UNPACKED_BYTES = 50 << 20
# The title stands above every heading.
_STYLES = "\n".join(
    f"{style} => h{level + 1}:fresh"
    for level, name in enumerate(["Title", *(f"Heading {n}" for n in range(1, 6))])
    for style in (f"p.{name.replace(' ', '')}", f"p[style-name='{name}']")
)


def word_as_page(content: bytes) -> str:
    import mammoth  # Slow to import.

    try:
        page = mammoth.convert_to_html(
            _shown(content), style_map=_STYLES, convert_image=lambda _: []
        )
    except zipfile.BadZipFile:
        raise InputError("it is damaged, needs a password, or is no Word file") from None
    except Exception as error:  # noqa: BLE001 - a damaged file can raise anything
        raise InputError(f"cannot be read as a Word file: {error}") from None
    return str(page.value)


def _shown(content: bytes) -> io.BytesIO:
    """Its XML alone, less the text that is hidden or struck out twice, which mammoth would keep."""
    shown = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as given, zipfile.ZipFile(shown, "w") as kept:
        parts = [each for each in given.infolist() if each.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise ValueError(f"its text unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
        for part in parts:
            root = ElementTree.fromstring(xml := given.read(part))
            hidden = list(filter(_is_hidden, root.iterfind(".//{*}r")))
            for run in hidden:
                run.clear()
            kept.writestr(part.filename, ElementTree.tostring(root) if hidden else xml)
    return shown


def _is_hidden(run: ElementTree.Element) -> bool:
    marks = [*run.findall("{*}rPr/{*}vanish"), *run.findall("{*}rPr/{*}dstrike")]
    return any({"0", "false", "off"}.isdisjoint(mark.attrib.values()) for mark in marks)
