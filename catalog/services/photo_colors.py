"""The colours that a product's photos can belong to."""

from collections.abc import Iterator
from contextlib import contextmanager

from catalog import changes
from catalog.models import Product
from catalog.services.spelling import OPTIONS, written_color


def _by_variant(product: Product) -> dict[int, str]:
    variants = product.variants.only("product", *OPTIONS)
    return {variant.pk: written_color(product, variant) for variant in variants}


def offered(product: Product) -> list[str]:
    """Return the product's colours as its variants' option spells them."""
    return list(dict.fromkeys(filter(None, _by_variant(product).values())))


@contextmanager
def following_renames(product: Product) -> Iterator[None]:
    """Keep photos with their colour if the block gives all of its variants another name for it."""
    before = _by_variant(product)
    yield
    after = _by_variant(product)
    for old in set(before.values()) - {"", *after.values()}:
        names = {after[pk] for pk, color in before.items() if color == old and pk in after}
        if len(names) == 1 and product.photos.filter(color=old).update(color=names.pop()):
            changes.touch([product.pk], prices=False)
