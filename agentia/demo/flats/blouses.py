"""Silk blouses."""

from .curves import across, flip, move, pair, whole
from .drape import both, gathers
from .parts import back_band, column, cuffs, inside, neckband, placket, scoop
from .sheet import Sheet

SIDE = "92,15 134,34! 123,104 123,176! 120,250 119,330 126,420 135,486! 104,499 56,511 0,515"
FLANKS = both(
    "128,90 134,620 36 -.85; 118,170 100,280 98,440 12 .9; 56,10 136,46 16 .7;"
    "120,130 108,176 84,214 7 .6"
)
FALL = (
    "-66,190 -60,400 -70,620 13 .85; 58,220 62,400 80,610 15; -22,330 -28,460 -24,600 10 .6;"
    "30,380 34,480 32,590 9 .6; -104,380 -104,470 -116,560 9 .7; 108,390 106,470 114,550 8 .7;"
)
BUST = "-66,50 -58,270 48 .9; 68,60 62,250 40 .6; -88,260 -84,560 16 .5;"


def _sleeves(sheet: Sheet) -> None:
    sheet.panel(
        pair(
            "134,34! 157,60 174,130 196,260 217,380 226,446 222,480 209,500! 163,504! 150,484 "
            "142,430 132,310 104,170!"
        ),
        both(
            "152,40 196,420 20 1; 122,130 148,540 26 -.9; 140,110 160,270 170,470 10;"
            "180,230 202,360 204,500 9 .9; 134,250 156,300 196,332 7 .45;"
            + gathers("163,504 209,500", "146,420 226,414", 4)
        ),
        full=True,
    )
    cuffs(sheet, "163,501! 186,502 209,497! 211,545! 189,550 167,549!", "201,514 202,533")


def _yoke(sheet: Sheet, body: str) -> None:
    sheet.define("y", '<clipPath id="y"><path d="M-122 82h244v300h-244z"/></clipPath>')
    with sheet.within(body):
        sheet.add('<g clip-path="url(#y)">')
        sheet.drape(gathers("-56,82 56,82", "-84,330 84,330", 8, 8))
        sheet.add("</g>")
        sheet.seam(across("0,82 70,82 128,80"))


def _collared(sheet: Sheet, back: bool) -> None:
    """The body, sleeves and standing collar that the bow and band blouses share."""
    _sleeves(sheet)
    if back:
        _yoke(sheet, sheet.panel(whole(f"{scoop(48, 6)} {SIDE}"), FLANKS + BUST + FALL, full=True))
        sheet.panel(whole("0,-19 24,-20 43,-24! 48,0! 26,4 0,6"), "-50,-8 20,-8 12", lift=2)
        return
    sheet.panel(whole("0,-21 24,-22 43,-24! 46,30! 0,30!"), "-60,8 60,8 20 -.8", depth=0.3)
    sheet.label(-10)
    sheet.panel(whole(f"{scoop(48, 36)} {SIDE}"), FLANKS + BUST + FALL, full=True)


def _stand(sheet: Sheet) -> None:
    outline = whole("0,14 21,9 37,-6 43,-24! 49,1! 41,19 23,33 0,37")
    sheet.panel(outline, "-50,0 0,30 12; 56,-10 30,40 12 -.7", lift=2)


def bow(sheet: Sheet, back: bool) -> None:
    _collared(sheet, back)
    if back:
        return
    sheet.seam("8,40 8,515")
    sheet.buttons(column(150, 66, 6), 4.2)
    _stand(sheet)
    sheet.panel(
        "2,38! 12,36! 30,96 46,180 62,266! 40,286 20,312! 17,220 9,120!",
        "20,60 44,300 12; 6,30 24,170 34,330 7",
        lift=3,
    )
    sheet.panel(
        "-11,36! 0,38! -5,120 -9,230 -15,352! -36,328 -58,310! -45,200 -27,100",
        "-18,60 -42,330 13; -5,30 -22,190 -28,380 7",
        lift=3,
    )
    sheet.panel(
        "-6,24! -36,22 -72,36 -94,66 -92,102 -72,116 -44,90 -7,44!;"
        "6,24! 38,19 74,28 98,54 100,88 82,104 50,84 7,44!",
        "-20,24 -96,70 15; 20,22 98,56 14; 10,28 -44,46 -86,96 7; -10,28 46,42 92,82 7;"
        "0,34 -40,70 -64,116 5; 0,34 44,66 74,104 5; -40,34 40,34 22 -.9",
        lift=3,
    )
    sheet.panel(
        "-88,106! -72,84 -40,62! -60,90 -75,113;96,93! 78,74 44,58! 68,82 85,101", depth=0.42
    )
    sheet.panel(
        "-11,20! 0,18 12,20! 14,34 10,49! 0,51 -10,49! -14,34",
        "-4,12 -5,52 8; 2,10 6,34 1,60 4",
        lift=2,
    )


def band(sheet: Sheet, back: bool) -> None:
    _collared(sheet, back)
    if back:
        return
    tucks = pair(
        ";".join(f"{20 + n * 9},{35 - n * 7} {20 + n * 9},{250 - n * n * 2}" for n in range(5))
    )
    sheet.stroke(move(tucks, -2.5), sheet.tones.light, 3, 0.16)
    sheet.seam(tucks)
    sheet.seam(across("0,255 22,252 44,240 57,218"))
    placket(sheet, 36, 514, 9)
    _stand(sheet)
    sheet.seam("7,14 10,25 7,36")
    sheet.buttons(f"0,25 {column(78, 62, 7)}", 4.4, "#e6e0d4")


def bishop(sheet: Sheet, back: bool) -> None:
    sheet.panel(
        pair(
            "128,32! 153,52 172,120 202,250 234,370 243,430 232,468 206,484! 164,486! 142,468 "
            "130,420 124,310 100,170!"
        ),
        both(
            "150,40 212,440 22; 118,130 138,540 28 -.9; 138,70 156,270 160,500 12;"
            "160,130 192,310 192,510 12; 196,260 226,390 214,490 9; 130,478 240,474 18 -.6;"
            + gathers("164,486 206,484", "130,400 244,396", 5)
        ),
        full=True,
    )
    cuffs(sheet, "164,482! 185,484 206,480! 210,552! 189,556 168,555!", "199,498 200,517 201,536")
    drop = 12 if back else 50
    if not back:
        inside(sheet, 52, -2, 60, 16)
        back_band(sheet, 54, 8, ribbed=False)
    side = (
        "92,14 128,32! 119,104 120,176! 124,290 134,400 146,488! 118,496 92,507 60,506 30,514 0,511"
    )
    sheet.panel(
        whole(f"{scoop(54, drop)} {side}"),
        BUST
        + both(
            "126,90 146,620 34 -.85; 50,60 92,300 118,600 13; 26,90 52,340 62,640 15;"
            f"{gathers(f'4,{drop} 52,{drop / 3}', '10,230 128,160', 6, 6)}"
        )
        + "-4,200 2,400 -2,620 12 .8",
        full=True,
    )
    if back:
        sheet.panel("0,12! 7,50 6,76 0,86 -6,76 -7,50", depth=0.6)
    neckband(sheet, 54, drop, 8, ribbed=False)
    if back:
        sheet.buttons("0,9", 4)


def wrap(sheet: Sheet, back: bool) -> None:
    sleeves = sheet.panel(
        pair(
            "132,34! 154,60 170,130 188,270 206,400 236,526! 212,540 184,538 150,546! 148,420 "
            "134,300 104,170!"
        ),
        both(
            "150,40 190,440 18; 120,130 148,520 22 -.9; 166,330 178,460 182,620 11;"
            "186,350 202,460 220,590 8; 132,150 154,240 162,340 8 .7; 136,276 160,304 196,312 6 .5"
        ),
        full=True,
    )
    with sheet.within(sleeves):
        sheet.stitch(pair("236,521 212,535 184,533 150,541"))
    sheet.panel(
        whole("0,340! 100,340! 122,400 140,478! 112,492 80,492 44,504 0,502"),
        both("110,330 146,520 22 -.7; 66,310 88,420 102,560 12; 26,310 38,430 42,570 13"),
        full=True,
    )
    side = "92,15 132,34! 121,104 121,176! 116,250 110,316 100,346!"
    flank = "126,90 112,420 30 -.85; 56,10 136,46 16 .7;"
    if back:
        drape = both(flank + gathers("10,346 96,346", "14,200 116,210", 4, 9))
        sheet.panel(whole(f"{scoop(52, 12)} {side} 0,346!"), BUST + drape, full=True)
        sheet.stitch(across(scoop(56, 17, 1)))
    else:
        sheet.seam("74,356 62,430 40,504")
        inside(sheet, 52, 0, 200, 22)
        sheet.panel(
            f"52,0! {side} -60,346! -30,226 16,134 42,60",
            flank + "76,50 62,270 38 .8; 96,40 70,170 10,280 11; 116,170 96,250 60,320 9",
            full=True,
        )
        sheet.panel(
            flip(f"52,0! {side} -96,346! -96,326! -40,248 12,146 41,62"),
            "-126,90 -112,420 30 -.85; -74,40 -46,280 44; -76,20 -26,190 104,346 11;"
            "-108,90 -36,256 110,350 13; -118,220 -30,310 110,346 11; -112,300 -40,336 60,344 6",
            lift=2,
            full=True,
        )
        sheet.stitch("-56,2 -45,63 -16,148 36,251 92,329")
    sheet.panel(
        whole("0,336 56,335 103,330! 105,356! 56,361 0,362"),
        "-120,342 40,344 9; -120,340 0,350 120,340 5",
        lift=2,
    )
    if back:
        return
    sheet.panel(
        "84,346! 94,344! 114,410 130,520! 104,548! 98,440;"
        "78,346! 88,348! 84,450 80,590! 52,566! 62,450",
        "98,360 118,540 10; 74,370 64,580 10; 84,330 74,460 70,610 5; 88,330 106,440 116,560 5",
        lift=3,
    )
    sheet.panel(
        "82,338! 56,328 28,334 22,354 40,368 62,362 82,352!",
        "20,340 80,336 10; 100,346 60,344 24,358 5",
        lift=2,
    )
    sheet.panel(
        "76,333! 88,330 98,335! 100,347 95,359! 85,361 77,357! 74,345", "82,324 84,364 8", lift=2
    )


def cowl(sheet: Sheet, back: bool) -> None:
    side = (
        "88,6 112,18! 110,90 118,146 134,180! 128,250 119,330 128,420 144,496! 104,508 54,519 0,520"
    )
    drape = both("138,110 132,620 38 -.85; 126,200 104,310 110,470 10 .7") + (
        "110,270 20,400 -84,560 20 .8; 116,370 66,450 24,570 14 .8; -80,250 -50,520 36 .7;"
        "-96,370 -98,460 -116,560 9 .7;"
    )
    if back:
        sheet.panel(whole(f"{scoop(66, 22)} {side}"), drape + BUST, full=True)
        sheet.stitch(across(scoop(70, 27, 1)))
        sheet.seam("0,22 0,520")
        return
    inside(sheet, 66, 0, 130, 24)
    sheet.panel(
        whole(f"{scoop(66, 120)} {side}"), drape + "-120,170 0,256 120,170 20 .8", full=True
    )
    for outline, fold in (
        ("104,14! 96,100 62,184 4,220 -58,188 -96,102 -104,14!", "-96,130 0,200 96,130 17"),
        ("91,8! 82,84 50,148 -4,174 -54,144 -83,80 -91,8!", "-84,100 0,158 84,100 14"),
        ("78,3! 70,62 44,112 3,131 -42,114 -70,62 -78,3!", "-70,74 0,118 70,74 11"),
    ):
        light = "-92,20 -60,170 14 .9; 92,20 66,160 12 .6;"
        sheet.panel(f"-66,0! -56,46 -34,84 0,98 34,84 56,46 66,0! {outline}", light + fold, lift=3)


def shell(sheet: Sheet, back: bool) -> None:
    side = "126,178! 123,240 118,320 128,410 148,490! 112,502 78,503 40,514 0,513"
    straps = "74,110 73,40 76,0"
    sheet.include(straps)
    sheet.stroke(pair("76,0 68,60 62,168"), sheet.tones.line, 3.4)
    if not back:
        sheet.panel(whole("0,152 62,151 98,156! 100,220! 0,220!"), depth=0.4)
        sheet.label(157)
    top = "0,182! 34,152 74,104! 94,148"
    drape = both("132,130 138,620 38 -.85; 122,210 102,310 110,470 10 .7") + (
        "-66,120 -60,290 40; 70,120 66,280 32 .7; -60,230 -58,380 -82,600 17;"
        "70,240 58,390 76,590 16; 40,250 6,400 -12,600 14 .6; 108,380 112,460 128,550 8;"
    )
    if back:
        sheet.stroke(pair("76,0 80,50 84,130"), sheet.tones.line, 3.4)
        sheet.panel(whole(f"{top} 126,178! 0,220!"), depth=0.4)
        top, straps = "0,180 62,176", "62,178 68,60 76,0"
    body = sheet.panel(whole(f"{top} {side}"), drape, full=True)
    sheet.stroke(pair(straps), sheet.tones.line, 4.6)
    sheet.stroke(pair(straps), sheet.tones.base, 3.2)
    with sheet.within(body):
        sheet.stitch(across("0,508 40,509 78,498 112,497 148,485"))
        sheet.stitch(move(across(f"{top} 126,178"), dy=6))
        if not back:
            sheet.seam(pair("124,236 100,226 78,212"))
