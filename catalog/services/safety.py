"""Who made a piece and answers for it in the EU, and its warnings. They are its brand's."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django_countries import countries

from catalog.models import Brand, Product
from catalog.shelf import Piece
from catalog.translations import translated
from shop.consumer_law import EU
from shop.current import setting

PARTS = ("name", "address", "contact")
MAKER = [*(f"maker_{part}" for part in PARTS), "maker_country"]
REPRESENTATIVE = [f"representative_{part}" for part in PARTS]
FIELDS = [*MAKER, *REPRESENTATIVE, "warnings"]


class Safety(NamedTuple):
    identifier: str
    #: Each of these two is a name, the lines of a postal address, and an electronic one.
    maker: list[str]
    representative: list[str]
    warnings: str


def _blank(*names: str) -> Q:
    """Return the condition that any of the fields is empty."""
    return Q(*((name, "") for name in names), _connector=Q.OR)


@setting
def _described() -> dict[str, Brand]:
    brands = Brand.objects.exclude(**dict.fromkeys(FIELDS, ""))
    return {brand.name: brand for brand in brands}


def _lines(*parts: object) -> list[str]:
    return [line.strip() for part in parts for line in str(part).splitlines() if line.strip()]


def identifier(piece: Piece) -> str:
    """Return the SKU that all of a piece's variants share, or else its `productId`."""
    skus = {item.sku for item in piece.items}
    return (len(skus) == 1 and skus.pop()) or piece.slug


def of(piece: Piece) -> Safety | None:
    if not (brand := _described().get(piece.brand)):
        return None
    country = countries.name(str(brand.maker_country)) if brand.maker_name else ""
    return Safety(
        identifier(piece),
        _lines(brand.maker_name, brand.maker_address, country, brand.maker_contact),
        _lines(*(getattr(brand, name) for name in REPRESENTATIVE)),
        translated(brand.warnings),
    )


def lacking() -> Q:
    """Return the condition that a brand lacks a detail which EU law asks for."""
    return _blank(*MAKER) | (~Q(maker_country__in=sorted(EU)) & _blank(*REPRESENTATIVE))


def brands_lacking() -> QuerySet[Brand]:
    """Return the brands on sale whose details are incomplete."""
    on_sale = Product.objects.filter(published=True, brand=OuterRef("pk"))
    return Brand.objects.filter(lacking(), Exists(on_sale))


def inherit(keep: Brand, others: Iterable[Brand]) -> None:
    """Before a merge, give a brand the maker that it lacks, and every warning of the others."""
    for other in others:
        for names in (MAKER, REPRESENTATIVE):
            if not any(getattr(keep, name) for name in names):
                for name in names:
                    setattr(keep, name, getattr(other, name))
        if other.warnings not in keep.warnings:
            keep.warnings = f"{keep.warnings}\n{other.warnings}".strip()
    Brand.objects.filter(pk=keep.pk).update(**{name: getattr(keep, name) for name in FIELDS})
