"""Knitted vests."""

from .curves import across, flip, move, pair, reverse, whole
from .drape import both
from .parts import back_band, inside, neckband, scoop
from .sheet import Sheet

ARMHOLE = "122,26! 116,90 122,150 146,196!"
DRAPE = (
    both("152,120 146,560 44 -.85; 140,210 118,290 116,410 13 .6; 70,10 120,36 18 .6")
    + "-62,70 -52,380 62; 70,90 64,300 46 .55;"
)
BLOUSING = "-146,386 -70,412 20,410 9 .6; 0,396 80,394 146,366 9 .5; -160,436 160,436 18 -.5"
SIDE = f"92,11 {ARMHOLE} 145,280 145,380 142,418 135,436! 70,441 0,442"


def _armbands(sheet: Sheet) -> None:
    bands = sheet.panel(pair(f"{ARMHOLE} 148,178! 137,144 132,90 137,33!"))
    sheet.rib(bands, pair("130,24 124,90 130,148 152,196"), 26)


def _welt(sheet: Sheet) -> None:
    welt = sheet.panel(
        whole("0,430! 135,430! 133,492! 70,497 0,498"), both("140,400 138,530 34 -.8")
    )
    sheet.rib(welt, "-140,464 140,464", 80, 2.4)


def _v_band(sheet: Sheet, depth: int) -> None:
    outer = f"0,{depth}! 32,{depth * 0.66:.0f} 56,{depth * 0.3:.0f} 68,2!"
    inner = f"0,{depth - 28}! 22,{depth * 0.58:.0f} 42,{depth * 0.26:.0f} 52,-7!"
    band = sheet.panel(whole(f"{inner} {reverse(outer)}"), lift=1)
    middle = f"0,{depth - 12} 27,{depth * 0.62:.0f} 49,{depth * 0.28:.0f} 61,-8"
    sheet.rib(band, pair(middle), 22, 1.6)
    sheet.seam(f"0,{depth - 28} 0,{depth}")


def _neck(sheet: Sheet, back: bool, depth: int) -> str:
    if back:
        return scoop(68, 20)
    inside(sheet, 60, 0, depth, 30)
    back_band(sheet, 68, 17, ribbed=True)
    return f"0,{depth}! 32,{depth * 0.66:.0f} 56,{depth * 0.3:.0f} 68,2!"


def v_neck(sheet: Sheet, back: bool) -> None:
    neck = _neck(sheet, back, 170)
    _welt(sheet)
    sheet.panel(whole(f"{neck} {SIDE}"), DRAPE + BLOUSING, full=True, lift=2)
    _armbands(sheet)
    # Fashioning marks, where stitches were moved to shape the armhole.
    sheet.stroke(pair("107,60 107,104 114,156 136,202"), sheet.tones.shade, 3, 0.3, "2 7")
    if back:
        neckband(sheet, 68, 20, 17, ribbed=True)
    else:
        _v_band(sheet, 170)


def buttoned(sheet: Sheet, back: bool) -> None:
    neck = _neck(sheet, back, 214)
    hem = "0,452 70,451 136,446!" if back else "0,458! 36,498! 84,468 136,446!"
    outline = whole(f"{neck} 92,11 {ARMHOLE} 138,270 130,350 {reverse(hem)}")
    body = sheet.panel(outline, DRAPE, full=True)
    sheet.rib(body, move(across(hem), dy=-6), 26, 1.6)
    with sheet.within(body):
        sheet.seam(move(across(hem), dy=-20))
    _armbands(sheet)
    if back:
        sheet.seam(pair("74,200 66,320 68,431"))
        neckband(sheet, 68, 20, 17, ribbed=True)
        return
    edge = "52,-7! 68,2! 57,64 35,140 12,208 11,300 11,470! -11,470! -11,300 -9,204 19,128 42,56"
    sheet.panel(edge.replace("-11,470!", "0,458!"), lift=1)
    band = sheet.panel(flip(edge.replace("-11,470!", "-11,447!")), lift=2)
    sheet.rib(band, "0,200 0,470", 24, 1.1)
    welts = sheet.panel(pair("48,356! 110,348! 111,363! 49,371!"), lift=2)
    sheet.rib(welts, pair("46,364 114,355"), 20)
    sheet.buttons("0,218 0,270 0,322 0,374 0,426", 7.5, "#5d4634")


def _cables(sheet: Sheet) -> None:
    """One twist of rope between two purl channels, repeated over the body."""
    shade, light = sheet.tones.shade, sheet.tones.light
    twist = "M-19 46c0-20 22-26 22-46v-6c6-4 13 0 16 6c0 22-24 28-24 50c-5 4-11 2-14-4z"
    sheet.define(
        "k",
        f'<linearGradient id="kg" x2="0" y2="1"><stop stop-color="{shade}" stop-opacity=".6"/>'
        f'<stop offset=".45" stop-color="{light}" stop-opacity=".3"/>'
        f'<stop offset="1" stop-color="{shade}" stop-opacity=".6"/></linearGradient>'
        f'<g id="t"><path d="{twist}" fill="{sheet.tones.base}" stroke="{sheet.tones.line}"/>'
        f'<path d="{twist}" fill="url(#kg)"/><path d="M-14 47c0-21 22-27 22-50M-9 48c0-21 22-27 '
        f'22-50" stroke="{shade}" stroke-dasharray="3 1" opacity=".3"/></g>'
        '<pattern id="k" x="-39" width="78" height="32" viewBox="-39 0 78 32" '
        f'patternUnits="userSpaceOnUse"><g fill="none" stroke="{shade}">'
        '<path d="M0 0v32" stroke-width="50" opacity=".4"/>'
        '<path d="M-34 0v32M34 0v32" stroke-width="3" opacity=".35"/></g>'
        '<g fill="none"><use href="#t" y="32"/><use href="#t"/><use href="#t" y="-32"/></g>'
        "</pattern>",
    )
    sheet.add('<path d="M-117 0h234v450h-234z" fill="url(#k)"/>')


def cable(sheet: Sheet, back: bool) -> None:
    drop = 12 if back else 38
    _welt(sheet)
    with sheet.within(sheet.panel(whole(f"{scoop(58, drop)} {SIDE}"), full=True, lift=2)):
        _cables(sheet)
        sheet.drape(DRAPE + BLOUSING)
    _armbands(sheet)
    lip = -40 if back else -28
    if not back:
        sheet.panel(whole("0,-48 28,-47 49,-42! 46,0! 0,0!"), depth=0.5)
    collar = sheet.panel(
        whole(f"{scoop(49, lip, -42)} 52,-18 {reverse(scoop(59, drop, 1))}"),
        "-20,-60 -20,60 30; 56,-60 60,50 22 -.8",
        lift=2,
    )
    sheet.rib(collar, "-60,0 60,0", 100, 2.2)
