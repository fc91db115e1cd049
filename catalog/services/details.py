"""Keeping a product's fabric, fit, care, origin and size system in step with its description."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from django_tasks import task

from catalog import bulk
from catalog.bulk import batches, edits
from catalog.facts.reading import READERS, read
from catalog.models import Product

BATCH = 200


def corrected(product: Product) -> set[str]:
    """Return the names of the details that staff have set, which no import changes."""
    return set(product.corrected_details.split())


def note_corrections(product: Product, names: Collection[str]) -> None:
    product.corrected_details = " ".join(sorted(corrected(product).union(names)))


def following(product: Product, changes: Mapping[str, Any]) -> dict[str, str]:
    """Return the details that follow from the description, once `changes` are made to a product.

    A detail follows the description unless staff have corrected it, or it was given outright,
    in `changes` or earlier.
    """
    description = changes.get("description", product.description)
    is_new = description != product.description or product.details_unread
    found = {}
    for name in sorted(READERS.keys() - corrected(product)):
        held = getattr(product, name)
        if name in changes:
            follows = not changes[name]
        else:
            follows = is_new and held in ("", _stated(product.description, name))
        if follows:
            found[name] = _stated(description, name)
    return found


def _stated(description: str, name: str) -> str:
    """Return a detail, unless it is too long for its field: half a composition would mislead."""
    value, field = read(description)[name], Product._meta.get_field(name)
    return value if len(value) <= getattr(field, "max_length", 0) else ""


def queue_unread() -> None:
    """Have the descriptions read of the products that are older than the reading itself."""
    if Product.objects.filter(details_unread=True).exists():
        read_unread.enqueue()


@task(priority=-40)
def read_unread() -> None:
    """Fill in the empty details of a batch of unread products, and queue the next batch.

    It gives way to any other large job, after which the upkeep starts it again.
    """
    is_more = False
    with suppress(bulk.Busy), bulk.turn(wait=False):
        products = list(Product.objects.filter(details_unread=True).order_by("-pk")[:BATCH])
        planned = {
            product.pk: edit
            for product in products
            if (edit := {n: ("", v) for n, v in following(product, {}).items() if v})
        }
        with batches.short_transaction():
            edits.write(Product, planned, by_id=None)
            Product.objects.filter(pk__in=[p.pk for p in products]).update(details_unread=False)
        is_more = len(products) == BATCH
    if is_more:
        read_unread.enqueue()
