"""Outlines, written as the points they pass through.

"0,40 30,28 44,0!" is a smooth curve through three points, where "!" marks a corner, and ";"
separates curves. x runs from the centre line and y down from the top of the garment.
"""

from math import dist
from typing import NamedTuple


class Point(NamedTuple):
    x: float
    y: float
    corner: bool = False

    def __str__(self) -> str:
        return f"{self.x:g},{self.y:g}{'!' * self.corner}"


def points(curve: str) -> list[Point]:
    found = []
    for word in curve.replace(";", " ").split():
        x, y = word.rstrip("!").split(",")
        found.append(Point(float(x), float(y), word.endswith("!")))
    return found


def move(curves: str, dx: float = 0, dy: float = 0, stretch: float = 1) -> str:
    return ";".join(
        " ".join(str(Point(x * stretch + dx, y + dy, corner)) for x, y, corner in points(curve))
        for curve in curves.split(";")
    )


def flip(curves: str) -> str:
    return move(curves, stretch=-1)


def reverse(curve: str) -> str:
    return " ".join(reversed(curve.split()))


def pair(curves: str) -> str:
    """The curves and their mirror images."""
    return f"{curves};{flip(curves)}"


def whole(half: str) -> str:
    """A closed outline from its right half, which starts and ends on the centre line."""
    return " ".join([half, *reverse(flip(half)).split()[1:-1]])


def across(half: str) -> str:
    """An open curve from its right half, which starts on the centre line."""
    return " ".join([*reverse(flip(half)).split()[:-1], half])


def numbers(*values: float, places: int = 1) -> str:
    """The shortest way SVG allows these to be written."""
    text = " ".join(f"{round(value, places) + 0:g}" for value in values)
    return f" {text}".replace(" 0.", " .").replace("-0.", "-.").replace(" -", "-").lstrip()


def _handle(before: Point, at: Point, towards: Point) -> tuple[float, float]:
    """The Bézier handle that leaves `at`, sized to its own span so that curves never overshoot."""
    behind, ahead = dist(before[:2], at[:2]) or 1, dist(at[:2], towards[:2]) or 1
    dx = (at.x - before.x) / behind + (towards.x - at.x) / ahead
    dy = (at.y - before.y) / behind + (towards.y - at.y) / ahead
    reach = ahead * 0.34 / (dist((0, 0), (dx, dy)) or 1)
    return dx * reach, dy * reach


def _trace(curve: str, closed: bool) -> str:
    knots = points(curve)
    count = len(knots)
    if not closed:
        knots[0], knots[-1] = knots[0]._replace(corner=True), knots[-1]._replace(corner=True)
    data = f"M{numbers(*knots[0][:2])}"
    for index in range(count if closed else count - 1):
        before, start, end, after = (knots[(index + step) % count] for step in (-1, 0, 1, 2))
        dx, dy = end.x - start.x, end.y - start.y
        leave, arrive = _handle(before, start, end), _handle(after, end, start)
        if start.corner and end.corner:
            data += f"l{numbers(dx, dy)}"
        elif start.corner:
            data += f"q{numbers(dx + arrive[0] * 1.4, dy + arrive[1] * 1.4, dx, dy)}"
        elif end.corner:
            data += f"q{numbers(leave[0] * 1.4, leave[1] * 1.4, dx, dy)}"
        else:
            data += f"c{numbers(*leave, dx + arrive[0], dy + arrive[1], dx, dy)}"
    return data + "z" * closed


def trace(curves: str, closed: bool = False) -> str:
    """SVG path data for the curves."""
    return "".join(_trace(curve, closed) for curve in curves.split(";"))
