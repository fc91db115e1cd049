"""Parts that several cuts share."""

from .curves import across, pair, reverse, whole
from .sheet import Sheet


def scoop(width: float, drop: float, top: float = 0) -> str:
    """The right half of a round neckline, from the centre to the shoulder."""
    fall = drop - top
    knots = f"{width * 0.48:.0f},{top + fall * 0.86:.0f} {width * 0.84:.0f},{top + fall * 0.48:.0f}"
    if fall < width / 2:
        knots = f"{width * 0.55:.0f},{top + fall * 0.72:.0f}"
    return f"0,{drop:g} {knots} {width:g},{top:g}!"


def inside(sheet: Sheet, width: int, top: int, bottom: int, label: int) -> None:
    """The back of the garment, seen through its neck."""
    outline = whole(f"{scoop(width, top + 7, top)} {width + 8},{bottom}! 0,{bottom}!")
    sheet.panel(outline, f"-90,{top + 12} 90,{top + 12} 30 -.6", depth=0.36)
    sheet.label(label)


def back_band(sheet: Sheet, width: int, band: int, ribbed: bool) -> None:
    """The far side of a neckband, which goes on before the body."""
    top = -round(band * 0.6)
    upper = scoop(width - band * 0.8, top + 7, top)
    panel = sheet.panel(whole(f"{upper} {reverse(scoop(width, band + 2))}"), depth=0.14)
    if ribbed:
        sheet.rib(panel, across(scoop(width, band / 2, -6)), band * 2)


def neckband(sheet: Sheet, width: int, drop: int, band: int, ribbed: bool) -> None:
    """The near side of a round neckband, whose outer edge is `scoop(width, drop)`."""
    top = -round(band * 0.6)
    upper = scoop(width - band * 0.8, drop - band, top)
    panel = sheet.panel(whole(f"{upper} {reverse(scoop(width, drop))}"), lift=1)
    if ribbed:
        sheet.rib(panel, across(scoop(width - band * 0.4, drop - band / 2, top)), band * 2, 1.1)


def cuffs(sheet: Sheet, outline: str, buttons: str) -> None:
    sheet.panel(pair(outline), lift=1, full=True)
    sheet.buttons(pair(buttons), 3.6)


def column(top: int, step: int, count: int) -> str:
    """Places for buttons down the centre line."""
    return " ".join(f"0,{top + step * index}" for index in range(count))


def placket(sheet: Sheet, top: int, bottom: int, half: int = 10) -> None:
    sheet.seam(pair(f"{half},{top} {half},{bottom}"))
    sheet.stitch(pair(f"{half - 2.5},{top} {half - 2.5},{bottom}"))


def patch_pocket(sheet: Sheet, left: int, top: int, width: int, height: int) -> None:
    def edge(inset: int) -> str:
        a, b, foot = left + inset, left + width - inset, top + height - inset
        return f"{a},{top}! {a},{foot - 9}! {(a + b) / 2},{foot}! {b},{foot - 9}! {b},{top}!"

    # Only the edges are drawn, so that the body's light carries across the pocket.
    sheet.drape(f"{left - 8},{top + 2} {left + width + 8},{top + 2} 6 .6")
    sheet.stroke(edge(-1), sheet.tones.shade, 3, 0.12)
    sheet.seam(f"{edge(0)} {left + width / 2},{top + 1.5} {left},{top}")
    sheet.stitch(f"{edge(3)};{left + 3},{top + 14} {left + width - 3},{top + 14}")
