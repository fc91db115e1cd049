"""The fonts of PDFs, and which of them draws each character.

Inter has Latin, Greek and Cyrillic, and WenQuanYi Micro Hei has Chinese, Japanese and Korean. Any
other script is written in Latin letters, so that no name is dropped.
"""

import lzma
import unicodedata
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from anyascii import anyascii
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

FOLDER = Path(__file__).with_name("fonts")
TEXT, STRONG, DISPLAY = "inter-regular.ttf", "inter-semibold.ttf", "cormorant-garamond.ttf"
CJK = "wenquanyi-micro-hei.ttf.xz"


@cache
def load(name: str) -> TTFont:
    """Read a font and register it under its file's name."""
    data = (FOLDER / name).read_bytes()
    file = BytesIO(lzma.decompress(data) if name.endswith(".xz") else data)
    font = TTFont(name, file, asciiReadable=False)  # embeds only the characters that are used
    pdfmetrics.registerFont(font)
    return font


def markup(text: str, font: str) -> str:
    """Return text as a paragraph's markup, in that font wherever it has the characters."""
    runs = groupby(_characters(text, font), key=lambda pair: pair[0])
    return "".join(
        f'<font name="{name}">{escape("".join(part for _, part in run))}</font>'
        for name, run in runs
    )


def _characters(text: str, font: str) -> Iterator[tuple[str, str]]:
    for character in unicodedata.normalize("NFC", text):
        if character in "\xa0\u202f":  # these keep an amount on one line
            yield font, "\xa0"
        elif character.isspace():
            yield font, " "
        elif unicodedata.category(character) not in ("Cc", "Cf"):
            having = (n for n in (font, TEXT, CJK) if ord(character) in load(n).face.charToGlyph)
            name = next(having, "")
            yield (name, character) if name else (font, _in_latin(character))


def _in_latin(character: str) -> str:
    is_letter = unicodedata.category(character).startswith("L")
    return anyascii(character) or ("’" if is_letter else "")
