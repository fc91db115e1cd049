"""Folds and soft light, without filters: a few graded shapes, stretched into place.

Drape is written as entries separated by ";". Three points and a width make a fold, two points and
a width a wash. A last number sets the strength; a wash is light above zero and shadow below.
"""

from math import dist
from random import Random

from .cloth import Tones
from .curves import numbers, points

# How far a stock fold bows, in multiples of its width.
BOWS = (0, 0.5, 1, 2, 4)
LAYERS = 6


def _entries(drape: str) -> list[tuple[str, list[float]]]:
    entries = [entry.split() for entry in drape.split(";") if entry.strip()]
    return [
        (" ".join(w for w in words if "," in w), [float(w) for w in words if "," not in w])
        for words in entries
    ]


def both(drape: str) -> str:
    """The drape on each side, varied a little, since cloth never falls the same way twice."""
    chance = Random(drape)
    mirrored = ""
    for curve, sizes in _entries(drape):
        drop, sway = chance.uniform(-9, 9), chance.uniform(-2, 2)
        moved = [
            f"{sway - x:.0f},{y + drop + chance.uniform(-3, 3):.0f}" for x, y, _ in points(curve)
        ]
        mirrored += " ".join([*moved, *map(str, sizes)]) + ";"
    return f"{drape};{mirrored}"


def gathers(seam: str, ends: str, count: int, width: float = 5) -> str:
    """Small folds of uneven length that fan from one straight line towards another."""
    chance = Random(seam)
    (a, b), (c, d) = points(seam), points(ends)
    drape = ""
    for index in range(count):
        at = (index + chance.uniform(0.3, 0.7)) / count
        reach = chance.uniform(0.8, 1) if index % 2 else chance.uniform(0.4, 0.65)
        x, y = a.x + (b.x - a.x) * at, a.y + (b.y - a.y) * at
        dx, dy = (c.x + (d.x - c.x) * at - x) * reach, (c.y + (d.y - c.y) * at - y) * reach
        # Folds fade at both ends, so each starts behind the seam to be at its deepest there.
        knots = [f"{x + dx * t:.0f},{y + dy * t:.0f}" for t in (-0.4, 0.3, 1)]
        drape += f"{' '.join(knots)} {width * (0.5 + reach * 0.7):.1f};"
    return drape


class Drape:
    def __init__(self, tones: Tones, sheen: float) -> None:
        self._tones = tones
        self._sheen = 1.2 if tones.pale else sheen
        self._bows: set[int] = set()

    def paint(self, drape: str) -> str:
        marks = []
        for curve, (width, *rest) in _entries(drape):
            start, *middle, end = points(curve)
            strength = rest[0] if rest else 1
            length = dist(start[:2], end[:2])
            dx, dy = (end.x - start.x) / length, (end.y - start.y) / length
            x, y = (start.x + end.x) / 2, (start.y + end.y) / 2
            name = "l" if strength > 0 else "s"
            if middle:
                bow = (middle[0].y - y) * dx - (middle[0].x - x) * dy
                stock = min(range(len(BOWS)), key=lambda i: abs(BOWS[i] - abs(bow) / width))
                width = bow / BOWS[stock] if stock else width
                name = f"f{stock}"
                self._bows.add(stock)
            axes = (dx * length / 100, dy * length / 100, -dy * width / 10, dx * width / 10)
            matrix = numbers(*axes, round(x), round(y), places=2)
            opacity = f' opacity="{numbers(abs(strength), places=2)}"' * (abs(strength) != 1)
            marks.append(f'<use href="#{name}" transform="matrix({matrix})"{opacity}/>')
        return "".join(marks)

    def definitions(self) -> str:
        parts = []
        for name, colour, power in (
            ("s", self._tones.shade, 1),
            ("l", self._tones.light, self._sheen),
        ):

            def stops(*steps: tuple[float, float], colour: str = colour) -> str:
                return "".join(
                    f'<stop offset="{numbers(at, places=2)}" stop-color="{colour}" '
                    f'stop-opacity="{numbers(opacity, places=2)}"/>'
                    for at, opacity in steps
                )

            wash = stops((0, 0.5 * power), (0.3, 0.39 * power), (0.7, 0.1 * power), (1, 0))
            fade = stops((0, 0), (0.5, (0.1 if name == "s" else 0.12) * power), (1, 0))
            parts.append(
                f'<radialGradient id="{name}r">{wash}</radialGradient>'
                f'<ellipse id="{name}" rx="50" ry="10" fill="url(#{name}r)"/>'
                f'<linearGradient id="{name}g">{fade}</linearGradient>'
            )
        for stock in sorted(self._bows):
            arc = BOWS[stock] * 20
            shadow = "".join(_lens(arc - i * 0.9, arc + 3 + i * 4) for i in range(LAYERS))
            ridge = "".join(_lens(arc - 8 + i * 1.3, arc - 12 - i * 3.6) for i in range(LAYERS - 1))
            parts.append(
                f'<g id="f{stock}"><g fill="url(#lg)">{ridge}</g>'
                f'<g fill="url(#sg)">{shadow}</g></g>'
            )
        return "".join(parts)


def _lens(near: float, far: float) -> str:
    return f'<path d="M-50 0Q{numbers(0, near, 50, 0, 0, far, -50, 0)}"/>'
