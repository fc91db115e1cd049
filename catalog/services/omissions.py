"""The pieces on sale that lack something which consumer law asks for."""

from collections.abc import Callable

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from catalog.models import Category, PricePeriod, Product, Variant
from catalog.vocabulary import kinds

Products = QuerySet[Product]
NOT_TEXTILES = ("shoes", "bags", "jewelry", "accessories", "beauty", "home")
#: A composition gives percentages, or says that there is only one fibre.
COMPOSITION = r"%|^(pure|all|pur[oa]?|rein[e]?|tutt[oa]|tod[oa]) "


def without_brand(products: Products) -> Products:
    """Return the pieces that can show no maker."""
    return products.filter(published=True, brand=None)


def without_composition(products: Products) -> Products:
    """Return the pieces that name no fibres, except in a category that is plainly not clothing."""
    categories = Category.objects.values_list("pk", "name")
    exempt = [pk for pk, name in categories if kinds.department(kinds.named(name)) in NOT_TEXTILES]
    described = Q(fabric__iregex=COMPOSITION) | Q(category__in=exempt)
    return products.filter(published=True).exclude(described)


def with_unproven_reduction(products: Products) -> Products:
    """Return the pieces with a compare-at price, and no earlier price in their history."""
    earlier = PricePeriod.objects.filter(variant=OuterRef("pk"), ends__isnull=False)
    unproven = Variant.objects.filter(~Exists(earlier), compare_at__gt=F("price"))
    return products.filter(published=True, pk__in=unproven.values("product"))


#: By the value of the product list's filter: its name there, and what finds the pieces.
OMISSIONS: dict[str, tuple[str, Callable[[Products], Products]]] = {
    "brand": ("A brand, for its maker", without_brand),
    "fibres": ("Its fibre composition", without_composition),
    "proof": ("Proof of its compare-at price", with_unproven_reduction),
}
