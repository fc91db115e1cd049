"""Men's T-shirts."""

from .curves import across, move, pair, whole
from .drape import both
from .parts import back_band, inside, neckband, patch_pocket, scoop
from .sheet import Sheet

NECK, DROP = 62, 62


def _drape(half: int, back: bool) -> str:
    """Light on the chest, and long folds from under the arms, for a body this wide."""
    sides = both(
        f"{half + 4},90 {half + 4},640 42 -.75; "
        f"{half - 4},170 {half - 26},290 {half - 36},440 13 .7;"
        f"{half - 8},130 {half - 16},190 {half - 38},250 7 .55; 70,14 150,52 20 .7"
    )
    hem = "-70,220 -72,440 -92,660 22 .55; 50,280 72,460 76,640 18 .5; 0,340 -6,500 -22,640 18 .3;"
    if back:
        return sides + hem + "-66,40 -60,300 60 .7; 66,40 62,280 52 .5; 0,80 0,520 30 -.22"
    return (
        sides + hem + "-56,50 -46,380 78 .8; 70,70 62,260 48 .45; -60,74 0,96 60,74 10 .35;"
        f"{half - 20},330 30,440 -70,490 20 .18"
    )


def _body(sheet: Sheet, back: bool, side: str, half: int, hem: int, band: int) -> None:
    drop = band + 1 if back else DROP
    if not back:
        inside(sheet, NECK - 6, 0, 80, band + 9)
        back_band(sheet, NECK, band, ribbed=True)
    edge = f"0,{hem + 5} {half / 2},{hem + 5} {half},{hem}!"
    outline = f"{scoop(NECK, drop)} {side} {half},{hem}! {half / 2},{hem + 5} 0,{hem + 5}"
    body = sheet.panel(whole(outline), _drape(half, back), full=True)
    with sheet.within(body):
        sheet.stitch(f"{move(across(edge), dy=-17)};{move(across(edge), dy=-21)}")
        sheet.stitch(across(scoop(NECK + 5, drop + 5, 1)))
    neckband(sheet, NECK, drop, band, ribbed=True)


def _short_sleeves(sheet: Sheet, outline: str, hem: str, drape: str) -> None:
    with sheet.within(sheet.panel(pair(outline), both(drape), full=True)):
        sheet.stitch(pair(f"{hem};{move(hem, -1.5, -3.7)}"))


def _long_sleeves(sheet: Sheet) -> None:
    cuff = sheet.panel(pair("176,516! 227,512! 224,566! 202,570 181,569!"), full=True)
    sheet.rib(cuff, pair("170,544 232,539"), 70, 1.2)
    sheet.panel(
        pair(
            "156,38! 181,68 199,140 218,270 232,380 236,470 235,502 229,520! 202,526 174,523! "
            "166,500 159,420 146,310 120,180! 126,60!"
        ),
        both(
            "176,50 212,470 26 .8; 140,150 166,540 26 -.9; 150,190 176,250 190,340 9 .7;"
            "156,300 186,330 226,334 7 .6; 162,346 190,358 222,384 6 .45;"
            "166,470 200,492 240,484 6 .9; 170,506 196,508 232,496 5 .6; "
            "222,360 222,430 210,500 8 .5"
        ),
        full=True,
        lift=1,
    )


def boxy(sheet: Sheet, back: bool) -> None:
    _short_sleeves(
        sheet,
        "182,54! 208,88 238,166 264,244! 218,266 166,278! 140,200!",
        "268,224 214,247 160,259",
        "196,60 236,260 28 .8; 164,140 174,320 26 -1; 178,150 196,210 202,290 10 .8",
    )
    _body(sheet, back, "122,24 182,54! 174,140 164,226! 164,320 166,430", 165, 520, 18)


def pocket(sheet: Sheet, back: bool) -> None:
    _short_sleeves(
        sheet,
        "162,42! 190,72 220,140 247,208! 204,231 156,243! 130,180!",
        "250,189 200,212 150,225",
        "178,50 218,230 26 .8; 148,110 162,290 24 -1; 156,130 180,180 190,250 9 .8",
    )
    _body(sheet, back, "112,19 162,42! 149,120 151,200! 149,310 150,430", 154, 536, 13)
    if not back:
        patch_pocket(sheet, 42, 128, 72, 86)


def slim(sheet: Sheet, back: bool) -> None:
    _short_sleeves(
        sheet,
        "154,38! 181,64 205,124 224,186! 186,206 142,214! 118,170! 124,60!",
        "228,169 183,190 138,198",
        "170,40 200,210 22 1; 138,100 148,260 22 -1; 146,120 166,166 172,224 8 .8",
    )
    _body(sheet, back, "108,17 154,38! 139,112 142,186! 136,290 133,390 137,480", 141, 540, 12)


def long_sleeved(sheet: Sheet, back: bool) -> None:
    _long_sleeves(sheet)
    _body(sheet, back, "108,17 156,38! 141,112 142,190! 137,290 135,390 138,480", 142, 536, 12)


def henley(sheet: Sheet, back: bool) -> None:
    long_sleeved(sheet, back)
    if back:
        sheet.stitch(across("0,104 58,84 90,12"))
        return
    sheet.panel("-13,49! 0,50 13,49! 13,206! -13,206!", "-4,30 -4,220 12 .6", lift=1)
    sheet.stitch("-10,52! -10,203! 10,203! 10,52!;-10,184! 10,184! -10,203!;-10,184 10,203")
    sheet.buttons("0,66 0,112 0,158", 6, "#e4dac6")


def raglan(sheet: Sheet, back: bool) -> None:
    _short_sleeves(
        sheet,
        "62,0! 116,21 166,52 202,106 246,222! 204,243 156,254! 110,190! 48,40!",
        "250,203 200,224 150,236",
        "80,14 190,84 20 .8; 170,60 220,240 28 .8; 148,130 162,300 24 -1;"
        "146,130 176,184 190,262 9 .8; 110,70 146,122 160,190 8 .4",
    )
    _body(sheet, back, "57,22! 92,72 126,138 152,212! 152,320 154,430", 155, 530, 15)
    sheet.stitch(pair("60,19 95,70 129,136 154,205;55,27 89,74 123,140 150,217"))
    if not back:
        sheet.seam("-23,58! 0,94! 23,58!")
        sheet.stitch("-27,58! 0,100! 27,58!")
