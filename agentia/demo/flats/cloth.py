"""What a piece is made of: the tones that come from its colour, and the grain of its surface."""

import re
from colorsys import hls_to_rgb, rgb_to_hls
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Cloth:
    sheen: float
    grain: str = ""


def _slubs() -> str:
    """Uneven threads in both directions, as in a plain weave of flax."""
    chance = Random(3)

    def threads(direction: str) -> str:
        starts = [(chance.randint(-30, 50), at + chance.randint(0, 1)) for at in range(1, 60, 3)]
        return "".join(
            (f"M{along} {at}" if direction == "h" else f"M{at} {along}")
            + f"{direction}{chance.randint(30, 70)}"
            for along, at in starts
        )

    return (
        'width="61" height="61"><g stroke-width=".7">'
        f'<path d="{threads("h")}{threads("v")}" stroke="{{light}}" opacity=".13"/>'
        f'<path d="{threads("h")}{threads("v")}" stroke="{{shade}}" opacity=".06"/></g>'
    )


SILK = Cloth(1)
JERSEY = Cloth(0.58)
LINEN = Cloth(0.55, _slubs())
KNIT = Cloth(
    0.45,
    'width="5" height="4"><g fill="none" stroke-width=".8">'
    '<path d="M0 0l2.5 3.5L5 0" stroke="{shade}" opacity=".24"/>'
    '<path d="M1 3l.7 1M4 3l-.7 1" stroke="{light}" opacity=".2"/></g>',
)
DENIM = Cloth(
    0.6,
    'width="40" height="2.4" patternTransform="rotate(-58)">'
    '<path d="M0 .6h40" stroke="{light}" stroke-width=".7" stroke-dasharray="9 2 4 1" '
    'opacity=".16"/><path d="M0 1.8h40" stroke="{shade}" stroke-width=".7" opacity=".14"/>',
)


class Tones:
    """Shadows and highlights keep the piece's hue, so that nothing is drawn in grey or black."""

    def __init__(self, colour: str) -> None:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
            raise ValueError(f"{colour!r} is not a colour like #8a1f2d.")
        rgb = [channel / 255 for channel in bytes.fromhex(colour[1:])]
        self._hue, level, saturation = rgb_to_hls(*rgb)
        self.pale = level > 0.82
        self.base = colour
        if self.pale:
            saturation = min(saturation, 0.7 * (max(rgb) - min(rgb)) + 0.05)
            self._hue = self._hue if level < 0.9 else 0.11
            self.shade = self._tone(level * 0.6, saturation)
            self.light = "#fff"
            self.line = self._tone(level * 0.64, saturation)
        else:
            self.shade = self._tone(level * (0.16 + level * 0.55), saturation * (1.15 - level / 2))
            self.light = self._tone(level + 0.27, saturation * 0.92)
            self.line = self._tone(level * (0.45 + level * 0.33), saturation * (1 - level / 3))
        # Thread has to be lighter than dark cloth to be seen at all.
        self.thread = self._tone(level + 0.15, saturation * 0.8) if level < 0.42 else self.line
        self.button = self._tone(min(level + 0.08, 0.97), saturation * 0.9)

    def _tone(self, level: float, saturation: float) -> str:
        rgb = hls_to_rgb(self._hue, min(level, 1), min(saturation, 1))
        return "#" + bytes(round(channel * 255) for channel in rgb).hex()
