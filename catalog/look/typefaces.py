"""The pairings of type. Each face is a WOFF2 file in static/fonts/, beside its licence."""

from typing import NamedTuple

from django.templatetags.static import static

SERIF = 'Georgia, "Times New Roman", serif'
SANS = '"Helvetica Neue", Arial, sans-serif'


class Face(NamedTuple):
    name: str
    fallback: str
    #: In percent. The stylesheets' sizes suit Cormorant and Inter; this brings a face into line.
    scale: int = 100

    @property
    def url(self) -> str:
        return static(f"fonts/{self.name.lower().replace(' ', '-')}.woff2")

    @property
    def stack(self) -> str:
        return f'"{self.name}", {self.fallback}'


class Pairing(NamedTuple):
    name: str
    headings: Face
    text: Face

    def __str__(self) -> str:
        return f"{self.name}: {self.headings.name} with {self.text.name}"


INTER, DM_SANS = Face("Inter", SANS), Face("DM Sans", SANS, 103)
DEFAULT = "classic"
PAIRINGS = {
    DEFAULT: Pairing("Classic", Face("Cormorant Garamond", SERIF), INTER),
    "couture": Pairing("Couture", Face("Bodoni Moda", SERIF, 88), Face("Jost", SANS, 110)),
    "editorial": Pairing("Editorial", Face("Playfair Display", SERIF, 86), DM_SANS),
    "literary": Pairing(
        "Literary", Face("EB Garamond", SERIF, 98), Face("Instrument Sans", SANS, 103)
    ),
    "modern": Pairing("Modern", Face("Jost", SANS, 84), INTER),
}


def choices() -> list[tuple[str, str]]:
    return [(key, str(pairing)) for key, pairing in PAIRINGS.items()]
