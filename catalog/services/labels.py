"""What a shopper reads for a filter's value. The value itself is the same in every language."""

from django.utils.translation import gettext_lazy as _

GENDERS = {"Women": _("Women"), "Men": _("Men")}


def label_of(facet: str, value: str) -> str:
    if facet == "gender":
        return str(GENDERS.get(value, value))
    return value
