"""The bar chart of how many times faster than Oscar each request is."""

from math import log10

WIDTH, LEFT, ROW, TOP = 720, 110, 34, 46
TICKS = (1, 3, 10, 30, 100, 300)


def _x(ratio: float) -> float:
    return LEFT + (WIDTH - LEFT - 60) * log10(max(ratio, 1)) / log10(TICKS[-1])


def _text(x: float, y: float, words: str, anchor: str = "start", color: str = "#111") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">{words}</text>'


def draw(ratios: dict[str, float]) -> str:
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<rect width="{WIDTH}" height="{bottom + 36}" fill="#fbfaf8"/>',
        _text(LEFT, 26, "Requests a second, as a multiple of django-oscar's (log scale)"),
    ]
    for tick in TICKS:
        color = "#8a1f2d" if tick == 10 else "#d8d3ca"
        parts.append(f'<path d="M{_x(tick):.0f} {TOP - 6}V{bottom}" stroke="{color}"/>')
        parts.append(_text(_x(tick), bottom + 20, f"{tick}×", "middle", "#68635b"))
    for row, (name, ratio) in enumerate(ratios.items()):
        y = TOP + ROW * row
        parts.append(_text(LEFT - 12, y + 17, name, "end"))
        parts.append(f'<rect x="{LEFT}" y="{y + 4}" width="{_x(ratio) - LEFT:.0f}" height="18"/>')
        parts.append(_text(_x(ratio) + 8, y + 17, f"{ratio:.1f}×"))
    frame = f'viewBox="0 0 {WIDTH} {bottom + 36}" font-family="sans-serif" font-size="13"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>\n' + "\n".join(parts) + "\n</svg>\n"
