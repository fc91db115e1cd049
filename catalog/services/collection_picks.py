"""Putting products in a collection by hand, ordering them and taking them out."""

from collections.abc import Iterable, Sequence

from django.db.models import Max, QuerySet

from catalog import changes
from catalog.bulk.batches import MAX_ROWS, batched
from catalog.models import Collection, CollectionPick, Product


def _lock(collection: Collection) -> None:
    list(Collection.objects.filter(pk=collection.pk).select_for_update(no_key=True).values("pk"))


def add(collection: Collection, product_ids: Iterable[int]) -> int:
    """Put the products last, in this order, and return how many were not there yet.

    Each batch is a transaction of its own, so that a long list holds up no order.
    """
    added = 0
    for batch in batched(list(dict.fromkeys(product_ids)), MAX_ROWS):
        with changes.changing():
            _lock(collection)
            held = set(collection.picks.filter(product__in=batch).values_list("product", flat=True))
            last = collection.picks.aggregate(last=Max("position", default=0))["last"]
            new = [pk for pk in batch if pk not in held]
            CollectionPick.objects.bulk_create(
                CollectionPick(collection=collection, product_id=pk, position=position)
                for position, pk in enumerate(new, last + 1)
            )
            changes.touch(settings=bool(new))
        added += len(new)
    return added


def remove(collection: Collection, products: QuerySet[Product] | Sequence[int]) -> int:
    """Take out those of the products that were picked, and return how many they were."""
    with changes.changing():
        count, _ = collection.picks.filter(product__in=products).delete()
        changes.touch(settings=bool(count))
    return count


def arrange(collection: Collection, product_ids: Sequence[int]) -> None:
    """Put these picks in this order, in the places that they hold. The others keep theirs."""
    with changes.changing():
        _lock(collection)
        picks = list(collection.picks.filter(product__in=product_ids))
        places = [pick.position for pick in picks]
        picks.sort(key=lambda pick: product_ids.index(pick.product_id))
        for pick, place in zip(picks, places, strict=True):
            pick.position = place
        CollectionPick.objects.bulk_update(picks, ["position"])
        changes.touch(settings=True)
