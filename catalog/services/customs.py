"""A product's HS code and country of origin, with their defaults."""

from django.db.models import Q

from catalog.facts.origin import country_code
from catalog.models import Category, Product

#: The products that have nothing to go by, for each detail.
LACKING = {
    "hs_code": Q(hs_code="") & (Q(category=None) | Q(category__hs_code="")),
    "made_in": Q(made_in="", origin="") & (Q(category=None) | Q(category__made_in="")),
}


def hs_code(product: Product) -> str:
    return product.hs_code or (product.category or Category()).hs_code


def made_in(product: Product) -> str:
    """Return the country set for customs, else the one its details name, else its category's."""
    default = (product.category or Category()).made_in
    return product.made_in or country_code(product.origin) or default
