"""Several garments laid out on one ground, for the demo's pages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .sheet import HEIGHT, WIDTH

ID = re.compile(r'(id="|href="#|url\(#)')


class Laid(NamedTuple):
    drawing: str  # a whole SVG of one garment
    x: int  # of its centre
    y: int
    scale: float = 1
    turn: int = 0  # in degrees


def compose(width: int, height: int, ground: Sequence[str], garments: Sequence[Laid]) -> str:
    """Return an SVG of the garments. The ground fades from its first colour to its second."""
    light, shade = ground
    parts = []
    for n, laid in enumerate(garments):
        inner = laid.drawing.partition(">")[2].removesuffix("</svg>")
        own = ID.sub(rf"\g<1>g{n}", inner)  # every drawing uses the same few ids
        parts.append(
            f'<g transform="translate({laid.x} {laid.y}) rotate({laid.turn}) scale({laid.scale}) '
            f'translate({-WIDTH // 2} {-HEIGHT // 2})">{own}</g>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}"><radialGradient id="ground" cy=".3" r=".85">'
        f'<stop stop-color="{light}"/><stop offset="1" stop-color="{shade}"/></radialGradient>'
        f'<path d="M0 0h{width}v{height}H0z" fill="url(#ground)"/>{"".join(parts)}</svg>'
    )
