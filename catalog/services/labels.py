"""What a shopper reads for a filter's value. The value itself is the same in every language."""

from functools import cache

from django.utils.translation import gettext_lazy as _

from catalog.translations import translated
from catalog.vocabulary import colors
from catalog.vocabulary.entries import Entry, load
from shop import languages

GENDERS = {"Women": _("Women"), "Men": _("Men")}
DETAIL_LABELS = {
    "fabric": _("Fabric"),
    "fit": _("Fit"),
    "collar": _("Collar"),
    "sleeve": _("Sleeve"),
    "care": _("Care"),
    "origin": _("Origin"),
}


@cache
def _in_vocabulary(facet: str) -> dict[str, Entry]:
    if facet == "color":
        return {family: load("colors")[family] for family in colors.FAMILIES}
    return {entry.label(): entry for entry in load("materials").values()}


def label_of(facet: str, value: str) -> str:
    """Return the merchant's translation, or else the vocabulary's for a colour or a material."""
    if facet == "gender":
        return str(GENDERS.get(value, value))
    if facet == "brand":
        return value
    label, language = translated(value), languages.active()
    if label != value or facet not in ("color", "material") or language == "en":
        return label
    if value == colors.OTHER:
        return str(_("Other"))
    entry = _in_vocabulary(facet).get(value)
    return entry.label(language) if entry else value
