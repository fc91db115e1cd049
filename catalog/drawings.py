"""An SVG drawing becomes a PNG, so that nothing in it ever reaches a browser."""

import re
from xml.etree import ElementTree

import resvg_py

from catalog.capped import Unreadable

SIDE = 2000
DAMAGED = "That SVG file cannot be read. Export it again, or as a PNG."
HAS_TEXT = "That SVG file has text that needs a font. Convert the text to outlines, or use a PNG."
HAS_LINK = "That SVG file shows a picture from another file. Embed it, or use a PNG."
EMBEDDED = re.compile(r"#|data:image/(png|jpe?g|gif|webp)[;,]")


def is_svg(data: bytes) -> bool:
    return data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<svg" in data


def to_png(data: bytes, side: int = SIDE) -> bytes:
    """Return the drawing within a square of that side. Run an upload under `catalog.capped`."""
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Unreadable(DAMAGED) from error
    for element in root.iter():
        _check(element)
    if "}" not in root.tag:  # copied out of a web page
        root.set("xmlns", "http://www.w3.org/2000/svg")
    try:
        source = ElementTree.tostring(root, encoding="unicode")
        return resvg_py.svg_to_bytes(
            source, width=side, height=side, dpi=96, skip_system_fonts=True
        )
    except (ValueError, RecursionError) as error:
        raise Unreadable(DAMAGED) from error


def _check(element: ElementTree.Element) -> None:
    tag = element.tag.rpartition("}")[2]
    if tag == "text" and "".join(element.itertext()).strip():
        raise Unreadable(HAS_TEXT)
    # The renderer would read such a file from this machine's disk.
    links = (value for name, value in element.attrib.items() if name.endswith("href"))
    if tag in ("image", "feImage") and not all(map(EMBEDDED.match, links)):
        raise Unreadable(HAS_LINK)
