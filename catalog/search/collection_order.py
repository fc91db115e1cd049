"""The order that staff chose for a collection."""

from pyroaring import BitMap

from catalog import shelf
from catalog.search import filters, membership
from catalog.shelf.index import Index


def page(index: Index, collection_id: int, ids: BitMap, offset: int, limit: int) -> list[int]:
    """Return one page of those of a collection's products that are in `ids`."""
    if sort_by := membership.definition(collection_id).sort_by:
        return filters.page(index, ids, sort_by, offset, limit)
    return filters.page_led_by(index, ids, membership.picked(collection_id), offset, limit)


def first(collection_id: int, limit: int) -> list[int]:
    """Return the products that lead a collection, whether it is published or not."""
    return shelf.look_up(
        ("first of", collection_id, limit),
        lambda index: page(index, collection_id, membership.members(collection_id), 0, limit),
    )
