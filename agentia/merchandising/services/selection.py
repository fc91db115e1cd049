"""Which pieces on sale match the desk's filters, those that sold least first."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q
from pyroaring import BitMap

from agentia.backoffice.tally import Entry, Tally, among
from agentia.merchandising.models import Rules
from agentia.merchandising.services import sales
from catalog import shelf
from catalog.models import Product
from catalog.search.words import terms


@dataclass
class Selection:
    """Product ids, group after group. Only a slice is ever made into a list."""

    groups: list[BitMap]

    def __len__(self) -> int:
        return sum(map(len, self.groups))

    def __getitem__(self, wanted: slice) -> list[int]:
        start, stop, _ = wanted.indices(len(self))
        ids: list[int] = []
        for group in self.groups:
            ids += (group[n] for n in range(max(start, 0), min(stop, len(group))))
            start, stop = start - len(group), stop - len(group)
        return ids


class _Tags(Tally):
    def entries(self, ids: set[int] | None) -> Iterator[Entry]:
        products = Product.objects.filter(among(ids, "pk"))
        for pk, tags in products.values_list("pk", "tags").iterator():
            for tag in {tag.strip().casefold() for tag in tags.split(",")} - {""}:
                yield pk, "tag", tag


_tags = _Tags()


def on_sale(**keys: str) -> BitMap:
    """With a key for a field of the shelf's index, only the pieces that have it."""
    current = shelf.current()
    with current.lock:
        index = current.index
        ids = BitMap(index.everything)
        for field, key in keys.items():
            if key:
                ids &= index.get(field, key)
    return ids


def all_tags() -> list[str]:
    ids = on_sale()
    with _tags.current() as tags:
        return sorted(tag for tag, tagged in tags.postings["tag"].items() if tagged.intersect(ids))


def _named(query: str) -> BitMap:
    """By whole words or the whole slug. Only failing that is the catalogue scanned for parts."""
    ids = BitMap(Product.objects.filter(slug=query.lower()).values_list("pk", flat=True))
    if each := [on_sale(name=term) for term in terms(query)]:
        ids |= BitMap.intersection(*each)
    parts = (Q(name__icontains=word) | Q(slug__icontains=word) for word in query.split())
    return ids or BitMap(Product.objects.filter(*parts).values_list("pk", flat=True).iterator())


def select(
    rules: Rules,
    *,
    seller: str = "",
    tag: str = "",
    brand: str = "",
    category: str = "",
    query: str = "",
) -> Selection:
    ids = on_sale(brand=brand, category=category)
    if query:
        ids &= _named(query)
    if tag:
        with _tags.current() as tags:
            ids &= tags.postings["tag"].get(tag, BitMap())
    groups = sales.ranked(ids, rules).items()
    return Selection([ids for sold, ids in groups if seller in ("", sales.band_of(sold, rules))])
