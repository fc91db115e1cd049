"""The bar chart of how many times a peer's requests we answer, with each target."""

from math import log10
from typing import NamedTuple

WIDTH, LEFT, RIGHT, ROW, TOP = 720, 190, 110, 26, 40
TICKS = (1, 3, 10, 30, 100, 300)
INK, FAINT, RULE, RED = "#111", "#68635b", "#d8d3ca", "#8a1f2d"


class Bar(NamedTuple):
    name: str
    ratio: float
    target: int  # 0 for none

    @property
    def is_missed(self) -> bool:
        return self.ratio < self.target


def _x(ratio: float) -> float:
    shown = min(max(ratio, 1), TICKS[-1])
    return LEFT + (WIDTH - LEFT - RIGHT) * log10(shown) / log10(TICKS[-1])


def _text(x: float, y: float, words: str, anchor: str = "start", color: str = INK) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">{words}</text>'


def _bar(bar: Bar, y: int) -> list[str]:
    color, words = (RED, ", missed") if bar.is_missed else (INK, "")
    width = _x(bar.ratio) - LEFT
    parts = [
        _text(LEFT - 12, y + 17, bar.name, "end"),
        f'<rect x="{LEFT}" y="{y + 5}" width="{width:.0f}" height="16" fill="{color}"/>',
        _text(_x(max(bar.ratio, bar.target)) + 8, y + 17, f"{bar.ratio:.1f}×{words}", color=color),
    ]
    mark = f'<path d="M{_x(bar.target):.0f} {y + 2}v22" stroke="#b08d57" stroke-width="3"/>'
    return [*parts, mark] if bar.target else parts


def draw(groups: dict[str, list[Bar]]) -> str:
    parts, y = [], TOP
    for peer, bars in groups.items():
        parts.append(f'<g font-weight="bold">{_text(LEFT - 12, y + 17, peer, "end")}</g>')
        for bar in bars:
            parts += _bar(bar, y := y + ROW)
        y += ROW
    title = "Requests a second, as a multiple of the peer's (log scale; gold marks a target)"
    ground = [f'<rect width="{WIDTH}" height="{y + 36}" fill="#fbfaf8"/>', _text(LEFT, 26, title)]
    for tick in TICKS:
        ground.append(f'<path d="M{_x(tick):.0f} {TOP}V{y + 4}" stroke="{RULE}"/>')
        ground.append(_text(_x(tick), y + 22, f"{tick}×", "middle", FAINT))
    frame = f'viewBox="0 0 {WIDTH} {y + 36}" font-family="sans-serif" font-size="13"'
    body = "\n".join([*ground, *parts])
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>\n{body}\n</svg>\n'
