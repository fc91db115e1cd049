"""The demo shop's pictures: a drawing of each cut, in any colour."""

from collections.abc import Callable
from typing import NamedTuple

from . import blouses, jeans, shirts, tees, vests
from .cloth import DENIM, JERSEY, KNIT, LINEN, SILK, Cloth
from .sheet import Sheet

__all__ = ["CUTS", "VIEWS", "draw"]


class Cut(NamedTuple):
    pattern: Callable[[Sheet, bool], None]
    cloth: Cloth
    # The centre x, top and width of the close view.
    detail: tuple[int, int, int] = (24, -64, 260)


HIP = (42, -44, 200)
VIEWS = ("front", "back", "detail")
CUTS = {
    "bow-blouse": Cut(blouses.bow, SILK, (0, -60, 280)),
    "band-blouse": Cut(blouses.band, SILK),
    "wrap-blouse": Cut(blouses.wrap, SILK, (50, 150, 270)),
    "bishop-blouse": Cut(blouses.bishop, SILK, (150, 290, 230)),
    "cowl-blouse": Cut(blouses.cowl, SILK, (0, -50, 270)),
    "shell-blouse": Cut(blouses.shell, SILK, (36, -24, 250)),
    "classic-shirt": Cut(shirts.classic, LINEN),
    "oversized-shirt": Cut(shirts.oversized, LINEN),
    "camp-shirt": Cut(shirts.camp, LINEN),
    "popover-shirt": Cut(shirts.popover, LINEN),
    "v-vest": Cut(vests.v_neck, KNIT),
    "button-vest": Cut(vests.buttoned, KNIT, (40, 180, 250)),
    "cable-vest": Cut(vests.cable, KNIT, (24, -84, 260)),
    "boxy-tee": Cut(tees.boxy, JERSEY),
    "pocket-tee": Cut(tees.pocket, JERSEY),
    "slim-tee": Cut(tees.slim, JERSEY),
    "long-tee": Cut(tees.long_sleeved, JERSEY),
    "henley-tee": Cut(tees.henley, JERSEY),
    "raglan-tee": Cut(tees.raglan, JERSEY),
    "straight-jeans": Cut(jeans.straight, DENIM, HIP),
    "tapered-jeans": Cut(jeans.tapered, DENIM, HIP),
    "selvedge-jeans": Cut(jeans.selvedge, DENIM, (70, 520, 160)),
    "column-jeans": Cut(jeans.column, DENIM, HIP),
    "wide-jeans": Cut(jeans.wide, DENIM, HIP),
    "barrel-jeans": Cut(jeans.barrel, DENIM, HIP),
}


def draw(cut: str, hex: str, view: str) -> str:
    """A standalone 3:4 SVG of one of `CUTS`, in a colour like "#8a1f2d", from one of `VIEWS`."""
    if cut not in CUTS:
        raise ValueError(f"{cut!r} is not a cut. Choose from {', '.join(CUTS)}.")
    if view not in VIEWS:
        raise ValueError(f"{view!r} is not a view. Choose from {', '.join(VIEWS)}.")
    pattern, cloth, detail = CUTS[cut]
    sheet = Sheet(hex, cloth)
    pattern(sheet, view == "back")
    return sheet.svg(detail if view == "detail" else None)
