"""The sheet a garment is drawn on, one panel of cloth over another."""

from collections.abc import Iterator
from contextlib import contextmanager

from .cloth import Cloth, Tones
from .curves import numbers, points, trace
from .drape import Drape

WIDTH, HEIGHT = 600, 800
# The largest a garment may be drawn, which gives a listing even margins.
ROOM = (486, 680)
GROUND_SHADOW = "#4a3f2e"


def _halo(name: str, colour: str, opacity: float, widths: range, extra: str = "") -> str:
    """Stacked faint strokes stand in for a blur."""
    strokes = "".join(f'<use href="#{name}" stroke-width="{width}"/>' for width in widths)
    return f'<g stroke="{colour}" stroke-opacity="{opacity}"{extra}>{strokes}</g>'


class Sheet:
    def __init__(self, colour: str, cloth: Cloth) -> None:
        self.tones = Tones(colour)
        self._cloth = cloth
        self._drape = Drape(self.tones, cloth.sheen)
        self._definitions: dict[str, str] = {}
        self._marks: list[str] = []
        self._panels: list[str] = []
        self._outlines = ""

    def add(self, markup: str) -> None:
        self._marks.append(markup)

    def define(self, name: str, markup: str) -> None:
        self._definitions[name] = markup

    def include(self, curves: str) -> None:
        """Count something that is not a panel, such as a strap, when centring the garment."""
        self._outlines += f";{curves}"

    def panel(
        self, outline: str, drape: str = "", *, lift: int = 0, depth: float = 0, full: bool = False
    ) -> str:
        """Lay a piece of cloth, and return its name for `within`.

        `lift` is how far it stands off what is beneath, `depth` how much of it is in shadow, and
        `full` rounds its edges as if it were worn.
        """
        name, tones = f"p{len(self._panels)}", self.tones
        self._panels.append(name)
        self._outlines += f";{outline}"
        self.define(name, f'<path id="{name}" d="{trace(outline, closed=True)}"/>')
        if lift:
            widths, shift = range(lift, lift * 4, lift), f' transform="translate(1 {lift})"'
            shadow = _halo(name, tones.shade, 0.11, widths, shift)
            self.add(f'<g clip-path="url(#c)">{shadow}</g>')
        self.add(f'<use href="#{name}" fill="{tones.base}"/>')
        if self._cloth.grain:
            self.add(f'<use href="#{name}" fill="url(#w)"/>')
        if depth:
            self.add(f'<use href="#{name}" fill="{tones.shade}" opacity="{depth}"/>')
        if drape or full:
            with self.within(name):
                if full:
                    self.add(_halo(name, tones.shade, 0.025, range(5, 30, 7)))
                self.drape(drape)
        self.add(f'<use href="#{name}" stroke="{tones.line}"/>')
        return name

    @contextmanager
    def within(self, panel: str) -> Iterator[None]:
        self.define(f"c{panel}", f'<clipPath id="c{panel}"><use href="#{panel}"/></clipPath>')
        self.add(f'<g clip-path="url(#c{panel})">')
        yield
        self.add("</g>")

    def drape(self, drape: str) -> None:
        self.add(self._drape.paint(drape))

    def stroke(
        self, curves: str, colour: str, width: float, opacity: float = 1, dashes: str = ""
    ) -> None:
        extra = f' opacity="{opacity}"' * (opacity != 1)
        extra += f' stroke-dasharray="{dashes}"' * bool(dashes)
        self.add(f'<path d="{trace(curves)}" stroke="{colour}" stroke-width="{width}"{extra}/>')

    def seam(self, curves: str) -> None:
        """A groove, with light on its far edge."""
        name = f"e{len(self._marks)}"
        self.define(name, f'<path id="{name}" d="{trace(curves)}"/>')
        self.add(
            f'<use href="#{name}" x="1" y="1" stroke="{self.tones.light}" opacity=".3"/>'
            f'<use href="#{name}" stroke="{self.tones.line}" opacity=".85"/>'
        )

    def stitch(self, curves: str, colour: str = "") -> None:
        self.stroke(curves, colour or self.tones.thread, 0.7, 0.8, "2.4 1.5")

    def rib(self, panel: str, curves: str, width: int, gauge: float = 1.4) -> None:
        """Ribbing that follows the curves: the dashes of a wide stroke fan out round a bend."""
        with self.within(panel):
            self.stroke(curves, self.tones.light, width, 0.1)
            self.stroke(curves, self.tones.shade, width, 0.3, f"{gauge} {gauge * 1.5:.1f}")

    def buttons(self, places: str, radius: float = 4.6, colour: str = "") -> None:
        tones = self.tones
        self.define(
            "b",
            f'<g id="b"><circle cx=".5" cy="1.2" r="5.4" fill="{tones.shade}" opacity=".4"/>'
            f'<circle r="5" fill="{colour or tones.button}" stroke="{tones.line}" '
            f'stroke-width=".6"/><circle r="3.4" stroke="{tones.shade}" stroke-width=".5" '
            'opacity=".4"/><path d="M-4-1a4 4 0 0 1 4-3" stroke="#fff" opacity=".4"/>'
            f'<path d="M-1.2-1.2l2.4 2.4m0-2.4l-2.4 2.4" stroke="{tones.shade}" '
            'stroke-width=".7"/></g>',
        )
        size = radius / 5
        for x, y, _ in points(places):
            self.add(f'<use href="#b" transform="matrix({numbers(size, 0, 0, size, x, y)})"/>')

    def label(self, y: float) -> None:
        self.add(
            f'<g transform="translate(0 {y})"><path d="M-14 0h28v11h-28z" fill="#ece6d9"/>'
            '<path d="M-8 5.5h16" stroke="#57503f" stroke-width="1.8" '
            'stroke-dasharray="1.6 .8 1 .8"/>'
            '<path d="M-12 1v9M12 1v9" stroke="#b5ac98" stroke-width=".5"/></g>'
        )

    def svg(self, crop: tuple[int, int, int] | None = None) -> str:
        """The whole garment, centred, or the close view whose centre x, top and width are given."""
        if crop:
            x, top, width = crop
            scale = WIDTH / width
            place = (WIDTH / 2 - x * scale, -top * scale)
        else:
            xs, ys, _ = zip(*points(self._outlines), strict=True)
            scale = min(1.1, ROOM[0] / (max(xs) - min(xs)), ROOM[1] / (max(ys) - min(ys)))
            place = (WIDTH / 2, (HEIGHT - (max(ys) + min(ys)) * scale) / 2)
        panels = "".join(f'<use href="#{name}"/>' for name in self._panels)
        grain = self._cloth.grain.format(light=self.tones.light, shade=self.tones.shade)
        pattern = f'<pattern id="w" patternUnits="userSpaceOnUse" {grain}</pattern>' * bool(grain)
        ground = _halo("a", GROUND_SHADOW, 0.014, range(2, 20, 4), ' transform="translate(2 5)"')
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            f'width="{WIDTH}" height="{HEIGHT}"><defs>{self._drape.definitions()}{pattern}'
            f'{"".join(self._definitions.values())}<clipPath id="c">{panels}</clipPath>'
            f'<g id="a">{panels}</g></defs><g fill="none" stroke-width=".8" '
            'stroke-linejoin="round" '
            f'transform="matrix({numbers(scale, 0, 0, scale, *place, places=2)})">'
            f"{ground}{''.join(self._marks)}</g></svg>"
        )
