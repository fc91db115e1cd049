"""Five-pocket jeans, which differ in the rise and the line of the leg."""

from .curves import across, move, pair, whole
from .drape import both
from .sheet import Sheet

TOBACCO, COPPER = "#c39a5e", "#b08a5c"


def _thread(sheet: Sheet) -> str:
    return "#b09a72" if sheet.tones.pale else TOBACCO


def _rivets(sheet: Sheet, places: list[tuple[float, float]], radius: float) -> None:
    for x, y in places:
        sheet.add(
            f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{COPPER}" stroke="#6b5033"/>'
            f'<circle cx="{x}" cy="{y}" r="{radius / 2}" stroke="#e6cda4" stroke-width=".6"/>'
        )


def _front(sheet: Sheet, waist: int, rise: int) -> None:
    fly = rise - 46
    mouth = f"{waist - 46},24 {waist - 38},52 {waist - 18},68 {waist + 14},73"
    sheet.stroke(pair(move(mouth, 1, -2)), sheet.tones.shade, 4, 0.3)
    sheet.seam(f"{pair(mouth)};0,24 0,{rise}")
    sheet.drape(f"4,10 3,{rise} 7 -.7; 14,20 14,{fly} 10 .6")
    sheet.stitch(
        f"{pair(move(mouth, -2, 2.5))};{pair(move(mouth, -5, 5))};"
        f"26,26! 26,{fly - 30} 19,{fly - 9} 2,{fly}!;"
        f"22,26! 22,{fly - 31} 16,{fly - 12} 2,{fly - 4}!;"
        f"2.5,26 2.5,{rise};{32 - waist},56! {34 - waist},36! {-waist},38!;"
        f"{33 - waist},41 {-waist},43",
        _thread(sheet),
    )
    _rivets(
        sheet,
        [(side * x, y) for side in (1, -1) for x, y in ((waist - 50, 31), (waist + 3, 76))],
        2.2,
    )


def _back(sheet: Sheet, waist: int, rise: int) -> None:
    yoke = f"0,62 {waist + 10},42"
    shift = waist - 96
    pocket = move("22,84! 88,74! 86,140! 58,160! 28,148!", shift)
    sheet.seam(f"{pair(yoke)};0,20 0,{rise}")
    sheet.panel(pair(pocket), both("54,60 56,160 30 .8"), lift=1)
    inner = move("25,87! 85,78! 83,138! 58,156! 31,146! 25,87!;26,95 85,86", shift)
    sheet.stitch(
        pair(f"{inner};{move(yoke, dy=3)};{move(yoke, dy=6)}")
        + f";3,22 3,{rise};6,22 6,{rise - 6}",
        _thread(sheet),
    )


def _waistband(sheet: Sheet, back: bool, waist: int) -> None:
    dip = -2 if back else 8
    if not back:
        sheet.panel(whole(f"0,-9 50,-8 {waist - 2},-3! {waist - 2},14! 0,14!"), depth=0.45)
        sheet.label(-6)
    top = f"0,{dip} 50,{dip * 0.7 - 1:.0f} {waist - 2},-3!"
    outline = f"{top} {waist + 1},19! 50,{dip * 0.7 + 21:.0f} 0,{dip + 22}"
    sheet.panel(whole(outline), "-90,12 30,16 14 .7", lift=1)
    sheet.stitch(f"{move(across(top), dy=3)};{move(across(top), dy=19)}", _thread(sheet))
    loops = pair(
        ";".join(
            f"{x},{y}! {x + 7},{y}! {x + 8},{y + 30}! {x + 1},{y + 30}!"
            for x, y in ((waist - 12, -3), (waist - 58, dip - 3))[: 1 if back else 2]
        )
    )
    sheet.panel(loops + ";-4,-3! 4,-3! 4,28! -4,28!" * back, lift=1)
    if back:
        sheet.add(
            f'<path d="M{waist - 60} -1l42-1v25l-42 1z" fill="#a67c52" stroke="#7b5836"/>'
            f'<path d="M{waist - 49} 11h20" stroke="#6a4a2c" stroke-width="2" '
            'stroke-dasharray="2 1 1 1"/>'
        )
    else:
        sheet.seam("-4,8 -4,30")
        _rivets(sheet, [(6, 19)], 5.4)


def _jeans(
    sheet: Sheet, back: bool, waist: int, rise: int, outseam: str, inseam: str, drape: str
) -> None:
    """Draw a pair whose outseam runs from hip to hem, and whose inseam runs back up."""
    outseam = f"{waist + 1},18! {outseam}"
    hem = f"{outseam.split()[-1]} {inseam.split()[0]}"
    hips = (
        f"{waist + 26},20 {waist + 30},380 24 -.8; 62,60 70,440 40 1; 4,{rise - 40} 22,440 20 -.9;"
    )
    if back:
        hips += (
            f"0,{rise - 14} 46,{rise + 8} 104,{rise} 8 .8; "
            f"10,{rise + 14} 44,{rise + 34} 90,{rise + 38} 6 .5;"
        )
    else:
        hips += (
            f"4,{rise - 14} 44,{rise - 34} 104,{rise - 44} 5 .6;"
            f"4,{rise - 6} 46,{rise - 8} 104,{rise - 6} 5 .5;"
            f"6,{rise} 36,{rise + 22} 84,{rise + 40} 5 .5;"
        )
    legs = sheet.panel(whole(f"0,18! {outseam} {inseam} 0,{rise}!"), both(hips + drape), full=True)
    with sheet.within(legs):
        sheet.seam(pair(move(outseam, -4)))
        sheet.stitch(pair(f"{move(hem, dy=-11)};{move(f'{inseam} 0,{rise}', 4)}"), _thread(sheet))
        (_back if back else _front)(sheet, waist, rise)
    _waistband(sheet, back, waist)


def _knees(x: int, hem: int) -> str:
    """Soft breaks at the knee and ankle of a leg that is centred on x."""
    return (
        f"{x},380 {x + 2},{hem + 40} 26 .8; {x + 50},330 {x + 48},{hem + 90} 18 -.7;"
        f"{x - 46},400 {x - 10},424 {x + 40},420 7 .5; {x - 40},456 {x},456 {x + 44},436 6 .35;"
        f"{x - 26},450 {x - 16},560 {x - 18},{hem + 10} 9 .6;"
        f"{x - 42},{hem - 60} {x - 6},{hem - 40} {x + 44},{hem - 46} 6 .55"
    )


def straight(sheet: Sheet, back: bool) -> None:
    outseam = "114,80 123,170 124,290 123,430 123,570 124,700!"
    _jeans(sheet, back, 102, 192, outseam, "34,704! 29,570 23,430 12,290", _knees(76, 700))


def tapered(sheet: Sheet, back: bool) -> None:
    outseam = "115,80 125,170 126,280 120,420 114,560 106,692!"
    _jeans(sheet, back, 102, 196, outseam, "42,695! 33,560 25,420 12,290", _knees(72, 692))


def selvedge(sheet: Sheet, back: bool) -> None:
    outseam = "114,80 122,170 123,290 121,430 120,570 119,680!"
    _jeans(sheet, back, 102, 192, outseam, "36,683! 30,570 23,430 12,290", _knees(75, 660))
    # A turned cuff shows the pale side of the twill and the ticked edge of the cloth.
    with sheet.within(sheet.panel(pair("32,660! 78,661 122,657! 122,698! 78,702 34,701!"), lift=2)):
        sheet.stroke(pair("28,681 126,679"), "#dfe2e4", 50, 0.55)
        sheet.drape(both("124,630 124,730 18 -.6; 30,630 32,730 16 -.6"))
        sheet.stroke(pair("110,656 110,702"), "#f1ede3", 9)
        sheet.stroke(pair("107.5,656 107.5,702;112.5,656 112.5,702"), "#b03a34", 1)
        sheet.seam(pair("110,656 110,702;32,669 78,670 122,666"))
        sheet.stitch(pair("32,667 78,668 122,664"), TOBACCO)


def column(sheet: Sheet, back: bool) -> None:
    outseam = "101,70 117,150 120,270 116,430 115,570 116,706!"
    _jeans(sheet, back, 84, 204, outseam, "30,709! 26,570 21,430 10,290", _knees(71, 706))


def wide(sheet: Sheet, back: bool) -> None:
    drape = (
        "80,300 92,760 34; 136,300 170,780 22 -.7; 36,260 42,500 44,820 14 .8;"
        "104,240 122,500 138,820 13 .8; 66,110 78,420 92,860 4"
    )
    outseam = "101,70 119,150 132,280 145,430 157,570 168,700!"
    _jeans(sheet, back, 84, 208, outseam, "18,709! 15,570 11,430 6,300", drape)


def barrel(sheet: Sheet, back: bool) -> None:
    outseam = "102,70 122,150 142,280 150,410 142,540 122,664!"
    drape = _knees(88, 664) + ";110,170 124,330 120,520 11 .6"
    _jeans(sheet, back, 84, 208, outseam, "44,669! 31,550 21,420 10,300", drape)
    sheet.seam(pair("146,396 116,400;145,428 116,426;21,402 48,404;23,432 48,429"))
