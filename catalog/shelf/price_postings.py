"""Products by their price in a market.

The index holds products by `Basis`, which no rate changes. A market's postings are worked out from
those when first asked for, one sum for each distinct basis, and then follow the index's edits. Only
the postings last used are kept, so many markets take no more memory than a few.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from cachetools import LRUCache
from pyroaring import BitMap

from catalog.shelf.pricing import Basis, Pricing, percent_off

#: The field that holds each product by the bases of the variants that its card may show.
SHOWN = "shown"
#: The fields that are worked out from it. ("price", tier) is worked out from ("basis", tier).
OF_THE_CARD = ("shown_price", "percent_off")
MAX_KEYS, MIN_WEIGHT = 40_000, 500

Postings = dict[int, BitMap]
Edits = Mapping[tuple[Any, Any], list[int]]  # product ids, by field and key


def source_of(field: Any) -> Any:
    return SHOWN if field in OF_THE_CARD else ("basis", field[1])


def _key(pricing: Pricing, field: Any, held_by: Any) -> int:
    if isinstance(held_by, Basis):
        return pricing.prices(held_by)[0]
    price, was = min(map(pricing.prices, held_by), key=lambda prices: prices[0])
    return price if field == "shown_price" else percent_off(price, was)


def _joined(parts: list[BitMap]) -> BitMap:
    """Return a union that takes no spare room. `BitMap.union` would leave kilobytes with each."""
    joined = parts[0].copy()
    for part in parts[1:]:
        joined |= part
    return joined


def _weight(postings: Postings) -> int:
    """Return the room that postings count for. The few that one listing reads always fit."""
    return min(max(len(postings), MIN_WEIGHT), MAX_KEYS // 5)


class PricePostings:
    def __init__(self) -> None:
        self._kept: LRUCache[tuple[Pricing, Any], Postings] = LRUCache(MAX_KEYS, _weight)

    def get(self, pricing: Pricing, field: Any, source: Mapping[Any, BitMap]) -> Postings:
        """Return a field's postings, given those of its source."""
        if (postings := self._kept.get((pricing, field))) is None:
            parts = defaultdict(list)
            for held_by, ids in source.items():
                parts[_key(pricing, field, held_by)].append(ids)
            postings = {key: _joined(ids) for key, ids in parts.items()}
            self._kept[pricing, field] = postings
        return postings

    def follow(self, removed: Edits, added: Edits) -> None:
        """Make the edits that the index has just made to the sources."""
        for (pricing, field), postings in list(self._kept.items()):
            source = source_of(field)
            for (edited, held_by), ids in removed.items():
                if edited == source:
                    key = _key(pricing, field, held_by)
                    postings[key] -= BitMap(ids)
                    if not postings[key]:
                        del postings[key]
            for (edited, held_by), ids in added.items():
                if edited == source:
                    postings.setdefault(_key(pricing, field, held_by), BitMap()).update(ids)
