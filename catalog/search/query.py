"""What a shopper asks of the catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

SORTS = {
    "price_asc": _("Price, low to high"),
    "price_desc": _("Price, high to low"),
    "rating": _("Best rated"),
    "popularity": _("Most popular"),
    "newest": _("Newest"),
    "discount": _("Most reduced"),
}
LIST_FILTERS = ("category", "brand", "color", "size", "material", "exclude")


@dataclass(frozen=True)
class Query:
    """A piece must meet every filter, and of a filter's several values any one.

    Each of LIST_FILTERS may be given one value or several, and is kept as a tuple.
    """

    text: str = ""
    gender: str = ""
    category: Sequence[str] = ()
    brand: Sequence[str] = ()
    color: Sequence[str] = ()
    size: Sequence[str] = ()  # means: in stock in this size
    material: Sequence[str] = ()
    exclude: Sequence[str] = ()  # colours, categories, brands, materials or words
    min_price: int | None = None
    max_price: int | None = None
    min_rating: float | None = None
    in_stock_only: bool = False
    reduced: bool = False
    sort_by: str = ""
    # The slug of the page that it looks within, if any.
    collection: str = ""
    designer: str = ""

    def __post_init__(self) -> None:
        for name in LIST_FILTERS:
            if (given := getattr(self, name)) != ():
                listed = [given] if isinstance(given, str) else given
                object.__setattr__(self, name, tuple(dict.fromkeys(filter(None, listed))))
