"""Linen shirts."""

from .curves import across, flip, move, pair, whole
from .drape import both
from .parts import column, cuffs, inside, patch_pocket, placket, scoop
from .sheet import Sheet

# Linen remembers where it was bent: short creases that lie across the long folds.
CREASES = (
    "-112,330 -70,346 -20,342 5 .45; 24,384 66,380 116,358 5 .45; -100,410 -64,404 -26,420 4 .4;"
    "30,290 60,304 104,302 4 .35; 26,452 58,462 100,456 4 .35;"
)
OPEN_NECK = "0,104! 22,62 48,0!"


def _body(sheet: Sheet, back: bool, neck: str, side: str, half: int, hem: str) -> None:
    drape = CREASES + both(
        f"{half + 4},90 {half + 10},660 38 -.8; "
        f"{half - 4},170 {half - 24},290 {half - 26},470 12 .8;"
        f"{half - 4},130 {half - 14},180 {half - 36},224 6 .6; 60,14 140,48 18 .6"
    )
    drape += "-62,50 -56,330 54 .8; 68,60 62,260 42 .5; -62,270 -54,440 -62,660 15 .7;"
    drape += "56,310 62,460 70,640 13 .7"
    if not back:
        sheet.panel(whole("0,-24 24,-24 42,-22! 56,110! 0,110!"), "-70,10 70,10 26 -.7", depth=0.32)
        sheet.seam(across("0,2 26,1 46,-2"))
        sheet.label(10 if neck == OPEN_NECK else -15)
    body = sheet.panel(whole(f"{scoop(48, 6) if back else neck} {side} {hem}"), drape, full=True)
    with sheet.within(body):
        sheet.stitch(pair(move(hem, dy=-6)))
        if not back:
            sheet.seam(pair("46,14 180,70"))
            return
        sheet.drape("-14,20 -18,200 -26,420 8; 14,20 16,200 26,420 8")
        sheet.panel(
            whole(f"{scoop(48, 6)} {side.split('!')[0]}! {half},80! 0,82"), "-130,36 90,36 34 .7"
        )
        sheet.seam(pair("14,82 15,170"))
        sheet.stitch(across("0,78 90,77 180,76"))


def _back_collar(sheet: Sheet) -> None:
    sheet.panel(whole("0,-25 24,-25 43,-24! 58,12! 30,15 0,16"), "-60,-10 30,-10 16 .8", lift=2)
    sheet.stitch(across("0,12 30,11 55,8"))


def _leaves(sheet: Sheet, outline: str, stitching: str) -> None:
    sheet.panel(pair(outline), "-50,-20 -40,80 16 .9; 50,-20 44,80 14 .6", lift=3)
    sheet.stitch(pair(stitching))


def classic(sheet: Sheet, back: bool) -> None:
    sheet.panel(
        pair(
            "138,36! 161,64 178,136 200,270 217,390 221,460 213,496! 162,501! "
            "151,470 136,320 108,170!"
        ),
        both(
            "156,40 196,440 22 .8; 124,130 152,540 24 -.9; 138,150 162,240 172,350 9 .8;"
            "138,280 168,312 210,316 6 .7; 144,330 176,340 208,366 5 .5;"
            "184,390 188,470 184,550 7; 204,410 206,470 198,540 5 .8"
        ),
        full=True,
    )
    cuffs(sheet, "162,498! 188,498 213,493! 216,546! 192,551 166,551!", "204,524")
    sheet.stitch(pair("163,503 188,503 213,498"))
    side = "94,16 138,36! 127,106 127,180! 123,260 122,340 128,420"
    _body(sheet, back, scoop(48, 36), side, 127, "133,480! 112,492 84,516 46,530 0,533")
    if back:
        _back_collar(sheet)
        return
    placket(sheet, 36, 532)
    patch_pocket(sheet, 40, 136, 64, 76)
    sheet.panel(whole("0,20 26,8 42,-20! 46,10! 22,40 0,44"), depth=0.1)
    sheet.buttons(f"0,32 {column(90, 66, 7)}", colour="#ebe6db")
    _leaves(
        sheet, "42,-24! 53,-6 60,16 58,48 50,76! 26,52 4,22! 28,4", "56,10! 55,44 48,68! 28,49 9,22"
    )


def oversized(sheet: Sheet, back: bool) -> None:
    sheet.panel(
        pair(
            "172,62! 195,104 214,200 234,330 244,440 242,490 233,520! 178,526! "
            "166,490 152,360 130,220!"
        ),
        both(
            "190,70 222,470 22 .8; 152,170 172,570 24 -.9; 166,180 188,270 194,380 9 .8;"
            "160,320 194,350 238,350 6 .7; 166,440 200,470 246,466 7 .7;"
            "204,420 208,500 202,570 7; 170,378 200,388 232,410 5 .5"
        ),
        full=True,
    )
    cuffs(sheet, "178,522! 206,522 233,517! 236,578! 210,583 182,583!", "224,552")
    side = "110,27 172,62! 162,150 154,240! 155,340 158,440"
    _body(sheet, back, OPEN_NECK, side, 154, "161,530! 138,546 104,578 56,594 0,597")
    if back:
        _back_collar(sheet)
        return
    placket(sheet, 104, 596, 11)
    patch_pocket(sheet, 42, 160, 82, 98)
    patch_pocket(sheet, -124, 160, 82, 98)
    sheet.seam("-32,66! 11,128!;34,68 11,106")
    sheet.buttons(column(136, 78, 6), 5, "#ebe6db")
    _leaves(
        sheet,
        "42,-24! 56,-6 68,20 74,54 74,94! 48,70 24,54! 36,20",
        "65,20! 70,54 70,85! 49,66 28,52",
    )


def camp(sheet: Sheet, back: bool) -> None:
    sheet.panel(
        pair("150,44! 176,74 204,140 228,204! 186,226 140,234! 120,180!"),
        both("166,50 202,220 24 .8; 136,110 146,280 22 -1; 144,120 166,170 174,240 8 .8"),
        full=True,
    )
    sheet.panel(pair("222,183! 233,210! 190,232 142,241! 138,213! 182,204"), lift=1, full=True)
    side = "100,20 150,44! 139,120 139,200! 139,290 142,380"
    _body(sheet, back, OPEN_NECK, side, 139, "144,462! 74,468 0,469")
    sheet.stitch(across("0,449 74,448 143,442") + ";" + pair("137,410 139,460"))
    if back:
        _back_collar(sheet)
        return
    sheet.seam("0,104! 10,126! 10,469!")
    patch_pocket(sheet, 46, 164, 66, 76)
    sheet.buttons(column(146, 70, 5), 5.2, "#ebe6db")
    lapel = "34,34! 54,56! 80,80! 38,104 -2,128! 16,78"
    sheet.panel(lapel, "50,50 20,120 16 .6", lift=2)
    sheet.panel(flip(lapel), "-50,50 -20,120 16 .9", lift=2)
    sheet.stitch(pair("56,63! 73,79! 36,101 4,120"))
    _leaves(sheet, "42,-24! 62,-8 82,18 96,52! 54,58! 30,42! 38,10", "62,-2! 79,20 91,49! 55,54!")


def popover(sheet: Sheet, back: bool) -> None:
    sheet.panel(
        pair("146,42! 170,74 188,150 208,270 219,340 216,368! 146,378! 136,320 114,180!"),
        both(
            "164,50 196,360 24 .8; 130,130 146,420 22 -.9; 144,140 168,230 176,340 9 .8;"
            "142,310 178,338 222,330 7 .9; 146,280 178,296 212,290 5 .5"
        ),
        full=True,
    )
    sheet.panel(
        pair("144,364! 182,362 219,353! 223,374 222,396! 186,405 149,407! 144,386"),
        both("140,376 226,368 10; 138,388 184,388 228,372 5"),
        lift=2,
    )
    sheet.panel(pair("190,322! 196,313! 204,320! 212,400! 198,403!"), lift=1)
    sheet.buttons(pair("198,328"), 3.8, "#ebe6db")
    side = "98,19 146,42! 134,116 133,194! 132,290 138,400"
    neck = "0,130! 16,76 28,36! 48,0!"
    if not back:
        inside(sheet, 40, 0, 140, 10)
    _body(sheet, back, neck, side, 133, "146,510! 110,520 60,528 0,530")
    sheet.stitch(pair("140,446! 134,446! 140,510!"))
    if back:
        sheet.panel(whole("0,-17 24,-18 44,-21! 49,1! 26,5 0,7"), "-50,-8 20,-8 12", lift=2)
        return
    sheet.panel("27,34! 44,40! 32,84 11,150! -4,140! 15,78", lift=1)
    sheet.panel("-27,34! -15,78 11,146! 11,244! 0,254! -11,244! -11,156! -32,86 -44,40!", lift=1)
    sheet.stitch("-8,230! 8,230! 8,243! 0,250! -8,243! -8,156! -29,85 -40,44")
    sheet.panel(pair("42,-23! 51,0! 49,22 42,43! 25,38! 36,12"), "-46,-20 -34,50 10", lift=2)
    sheet.buttons("27,70 0,166 0,210", 4.6, "#ebe6db")
