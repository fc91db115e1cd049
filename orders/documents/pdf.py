"""Drawing a sheet as a PDF. Import this only when one is needed."""

import threading
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from django.core.files.storage import default_storage
from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    Image,
    KeepTogether,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from orders.documents import typefaces
from orders.documents.sheets import Sheet
from orders.documents.typefaces import DISPLAY, STRONG, TEXT

INK, MUTED, HAIRLINE = HexColor("#1a1917"), HexColor("#6b675f"), HexColor("#d9d5cc")
MARGIN, TOP, BOTTOM, GAP = 56, 60, 76, 16  # in points
LOGO_WIDTH, LOGO_HEIGHT = 170, 44
COLUMNS = 3  # of dates and addresses
MAX_HEADING_WIDTH = 56
MAX_FIGURES_SHARE = 0.74  # of the page's width; the rest is for the items' names
#: Each style's font, size, line height and colour.
STYLES = {
    "brand": (DISPLAY, 25, 30, INK),
    "title": (DISPLAY, 22, 26, INK),
    "sum": (DISPLAY, 16, 19, INK),
    "text": (TEXT, 8.5, 13, INK),
    "strong": (STRONG, 8.5, 13, INK),
    "small": (TEXT, 7.5, 11.5, MUTED),
    "label": (TEXT, 6.5, 10, MUTED),
}
FLUSH = [
    ("FONTNAME", (0, 0), (-1, -1), TEXT),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("RIGHTPADDING", (0, 0), (-1, -1), 0),
]
rl_config.useA85 = False  # binary streams are a fifth smaller
# ReportLab's fonts keep what each document has used, and are not made for threads.
_drawing = threading.Lock()


def draw(sheet: Sheet) -> bytes:
    with _drawing:
        for font in (TEXT, STRONG, DISPLAY):
            typefaces.load(font)
        pdf, pages = _build(sheet, pages=1)
        return pdf if pages == 1 else _build(sheet, pages=pages)[0]


def _build(sheet: Sheet, *, pages: int) -> tuple[bytes, int]:
    """Return the PDF, whose footers count to `pages`, and how many pages it really has."""
    file = BytesIO()
    document = BaseDocTemplate(
        file,
        pagesize=LETTER if sheet.letter_paper else A4,
        leftMargin=MARGIN,
        rightMargin=MARGIN,
        title=f"{sheet.title} {sheet.number}",
        author=sheet.brand,
        subject="",
        creator=sheet.brand,
        lang=sheet.language,
        initialFontName=TEXT,
    )
    height = document.pagesize[1] - TOP - BOTTOM
    frame = Frame(MARGIN, BOTTOM, document.width, height, 0, 0, 0, 0)
    document.addPageTemplates(PageTemplate(frames=frame, onPage=partial(_margins, sheet, pages)))
    document.build(list(_story(sheet, document.width)))
    return file.getvalue(), document.page


def _text(text: str, style: str = "text", align: Any = TA_LEFT) -> Paragraph:
    font, size, leading, colour = STYLES[style]
    look = ParagraphStyle(
        style, fontName=font, fontSize=size, leading=leading, textColor=colour, alignment=align
    )
    return Paragraph(typefaces.markup(text.upper() if style == "label" else text, font), look)


def _width(text: str, style: str = "text") -> float:
    paragraph = _text(text, style)
    paragraph.wrap(10_000, 100)
    return max(paragraph.getActualLineWidths0(), default=0) + 1


def _heading_width(heading: str) -> float:
    """Return the width of a heading, which takes two lines if it is long."""
    longest_word = max(_width(word, "label") for word in heading.split())
    return max(longest_word, min(_width(heading, "label"), MAX_HEADING_WIDTH))


def _padding(top: float, bottom: float) -> list[Any]:
    return [("TOPPADDING", (0, 0), (-1, -1), top), ("BOTTOMPADDING", (0, 0), (-1, -1), bottom)]


def _brand(sheet: Sheet) -> Flowable:
    """Return the logo, or else the name: a lost file must not hold up an invoice."""
    if not (sheet.logo and default_storage.exists(sheet.logo)):
        return _text(sheet.brand, "brand", TA_CENTER)
    with default_storage.open(sheet.logo) as file:
        return Image(BytesIO(file.read()), LOGO_WIDTH, LOGO_HEIGHT, kind="proportional")


def _story(sheet: Sheet, width: float) -> Iterator[Flowable]:
    yield _brand(sheet)
    yield Spacer(0, 30)
    yield Table(
        [[_text(sheet.title, "title"), _text(sheet.number, "sum", TA_RIGHT)]],
        [width * 0.55, width * 0.45],
        style=[
            *FLUSH,
            *_padding(0, 9),
            ("VALIGN", (0, 0), (-1, -1), "BOTTOM"),
            ("LINEBELOW", (0, 0), (-1, -1), 0.6, INK),
        ],
    )
    yield _grid([[_text(name, "label"), _text(fact)] for name, fact in sheet.facts], width)
    yield Spacer(0, 12)
    parties = [
        [
            _text(party.heading, "label"),
            *(_text(line, "text" if n else "strong") for n, line in enumerate(party.lines)),
        ]
        for party in sheet.parties
    ]
    yield _grid(parties, width)
    yield Spacer(0, 20)
    yield _items(sheet, width)
    yield KeepTogether(list(_closing(sheet, width)))


def _grid(blocks: list[Any], width: float) -> Table:
    style = [*FLUSH, *_padding(12, 0), ("RIGHTPADDING", (0, 0), (-1, -1), 8)]
    cells = [*blocks, *[""] * (-len(blocks) % COLUMNS)]
    rows = [cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)]
    return Table(rows, [width / COLUMNS] * COLUMNS, style=style, splitInRow=1)


def _items(sheet: Sheet, width: float) -> Table:
    columns = zip(sheet.headings[1:], *(item.cells for item in sheet.items), strict=True)
    widths = [
        GAP + max([_heading_width(heading), *map(_width, set(cells))])
        for heading, *cells in columns
    ]
    squeeze = min(1, width * MAX_FIGURES_SHARE / sum(widths))
    widths = [each * squeeze for each in widths]
    headings = [_text(h, "label", TA_RIGHT if n else TA_LEFT) for n, h in enumerate(sheet.headings)]
    rows = [
        [
            [_text(item.name), *(_text(detail, "small") for detail in item.details)],
            *(_text(cell, align=TA_RIGHT) for cell in item.cells),
        ]
        for item in sheet.items
    ]
    style = [
        *FLUSH,
        *_padding(7, 7),
        ("LEFTPADDING", (1, 0), (-1, 0), GAP / 2),
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, INK),
        ("LINEBELOW", (0, 1), (-1, -1), 0.4, HAIRLINE),
    ]
    widths.insert(0, width - sum(widths))
    return Table([headings, *rows], widths, style=style, repeatRows=1, splitInRow=1)


def _closing(sheet: Sheet, width: float) -> Iterator[Flowable]:
    left, right = width * 0.47, width * 0.41
    tables = [part for rows in sheet.tables for part in (_small_table(rows, left), Spacer(0, 10))]
    yield Table(
        [[tables or "", "", _totals(sheet, right)]],
        [left, width - left - right, right],
        style=[*FLUSH, *_padding(16, 20)],
    )
    for note in sheet.notes:
        yield _text(note, "small")
        yield Spacer(0, 3)
    if sheet.blanks:
        yield Spacer(0, 34)
        cells = [cell for label in sheet.blanks for cell in (_text(label, "label"), "")][:-1]
        each = (width - GAP * (len(sheet.blanks) - 1)) / len(sheet.blanks)
        lines = [("LINEABOVE", (n, 0), (n, 0), 0.4, MUTED) for n in range(0, len(cells), 2)]
        yield Table([cells], ([each, GAP] * len(sheet.blanks))[:-1], style=[*FLUSH, *lines])


def _small_table(rows: list[list[str]], width: float) -> Table:
    cells = [
        [
            _text(cell, "text" if number else "label", TA_RIGHT if column else TA_LEFT)
            for column, cell in enumerate(row)
        ]
        for number, row in enumerate(rows)
    ]
    style = [*FLUSH, *_padding(3, 3), ("LINEBELOW", (0, 0), (-1, 0), 0.4, HAIRLINE)]
    return Table(cells, [width * 0.2, width * 0.45, width * 0.35], style=style)


def _totals(sheet: Sheet, width: float) -> Table:
    *parts, (label, total) = sheet.totals
    rows = [[_text(name), _text(amount, align=TA_RIGHT)] for name, amount in parts]
    rows.append([_text(label, "strong"), _text(total, "sum", TA_RIGHT)])
    figures = max(width / 2, _width(total, "sum"))
    style = [
        *FLUSH,
        *_padding(2, 6),
        ("LINEABOVE", (0, -1), (-1, -1), 0.6, INK),
        ("TOPPADDING", (0, -1), (-1, -1), 8),
        (
            "TOPPADDING",
            (0, -1),
            (0, -1),
            8 + STYLES["sum"][1] - STYLES["strong"][1],
        ),  # one baseline
    ]
    return Table(rows, [width - figures, figures], style=style)


def _margins(sheet: Sheet, pages: int, canvas: Canvas, document: BaseDocTemplate) -> None:
    """Draw every page's footer, and on later pages say which document they belong to."""

    def put(paragraph: Paragraph, top: float, width: float = document.width) -> None:
        paragraph.drawOn(canvas, MARGIN, top - paragraph.wrap(width, BOTTOM)[1])

    canvas.setStrokeColor(HAIRLINE)
    canvas.setLineWidth(0.4)
    canvas.line(MARGIN, BOTTOM - 16, MARGIN + document.width, BOTTOM - 16)
    put(_text(sheet.footer, "small"), BOTTOM - 24, document.width - 80)
    page = sheet.page_label % {"page": document.page, "pages": pages}
    put(_text(page, "small", TA_RIGHT), BOTTOM - 24)
    if document.page > 1:
        top = document.pagesize[1] - TOP / 2
        put(_text(sheet.brand, "small"), top)
        put(_text(f"{sheet.title} {sheet.number}", "small", TA_RIGHT), top)
