"""Contrast as WCAG 2 measures it, and the tones that follow from a shop's three colours."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

WHITE, BLACK = "#ffffff", "#000000"
#: The least contrast of text, and of a control's border, at level AA.
TEXT_CONTRAST, EDGE_CONTRAST = 4.5, 3.0
#: On a darker background than this, photographs get a light ground of their own.
MIN_PICTURE_LUMINANCE = 0.7
STEPS = 100


class Palette(NamedTuple):
    """Each field is a variable of the stylesheets."""

    canvas: str
    surface: str
    panel: str
    ink: str
    muted: str
    line: str
    rule: str
    edge: str
    alert: str
    accent: str
    accent_hover: str
    on_accent: str

    @property
    def is_dark(self) -> bool:
        return luminance(self.canvas) < luminance(self.ink)


#: As static/css/shop.css has it.
DEFAULT = Palette(
    canvas="#fbfaf8",
    surface=WHITE,
    panel="#f3f0ea",
    ink="#111111",
    muted="#68635b",
    line="#eae7e1",
    rule="#d9d4cb",
    edge="#948e84",
    alert="#8a1f2d",
    accent="#111111",
    accent_hover="#35322e",
    on_accent="#fbfaf8",
)
ALERT_ON_DARK = "#f2a0a0"


def luminance(color: str) -> float:
    shares = (channel / 255 for channel in bytes.fromhex(color[1:]))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def mix(color: str, other: str, share: float) -> str:
    """Return the colour with that share of the other in it."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _path(start: str, end: str) -> Iterator[str]:
    return (mix(start, end, step / STEPS) for step in range(STEPS + 1))


def _first(tones: Iterable[str], against: list[str], least: float = TEXT_CONTRAST) -> str:
    return next(t for t in tones if all(contrast(t, other) >= least for other in against))


def _opposite(color: str) -> str:
    """Return black or white, whichever stands out more. That is always enough for text."""
    return max(BLACK, WHITE, key=lambda extreme: contrast(extreme, color))


def legible(text: str, background: str) -> str:
    """Return the nearest darker or lighter tone of a text colour that passes on the background."""
    return _first(_path(text, _opposite(background)), [background])


def palette(canvas: str, ink: str, accent: str) -> Palette:
    """Return tones in which every text passes on every ground. The ink must pass on the canvas."""
    if (canvas, ink, accent) == (DEFAULT.canvas, DEFAULT.ink, DEFAULT.accent):
        return DEFAULT
    dark = luminance(canvas) < luminance(ink)
    raised = mix(canvas, ink, 0.04) if dark else mix(canvas, WHITE, 0.6)
    surface = _first(_path(raised, canvas), [ink])
    panel = _first(_path(mix(canvas, ink, 0.08 if dark else 0.04), canvas), [ink])
    grounds = [canvas, surface, panel]
    on_accent = _first([canvas, ink, _opposite(accent)], [accent])
    return Palette(
        canvas=canvas,
        surface=surface,
        panel=panel,
        ink=ink,
        muted=_first(_path(mix(ink, canvas, 0.34), ink), grounds),
        line=mix(canvas, ink, 0.15 if dark else 0.09),
        rule=mix(canvas, ink, 0.28 if dark else 0.17),
        edge=_first(_path(mix(ink, canvas, 0.55), ink), grounds, EDGE_CONTRAST),
        alert=_first(_path(ALERT_ON_DARK if dark else DEFAULT.alert, ink), grounds),
        accent=accent,
        accent_hover=_first(_path(mix(accent, on_accent, 0.15), accent), [on_accent]),
        on_accent=on_accent,
    )


def of_pictures(page: Palette) -> Palette:
    """Return the tones behind and over a photograph, whose white takes the colour of its ground."""
    return page if luminance(page.canvas) >= MIN_PICTURE_LUMINANCE else DEFAULT
