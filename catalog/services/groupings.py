"""Brands and categories: finding the one that a file means, renaming and merging."""

from collections.abc import Collection
from functools import cache, cached_property

from catalog import bulk, changes, normalize
from catalog.handles import slug_for_name
from catalog.models import Brand, Category, Product, Spelling, Variant
from catalog.services import safety, slugs
from catalog.services.spelling import Speller, option_spellings, options_of

Grouping = Brand | Category


def _kind(model: type[Grouping]) -> str:
    return "brand" if model is Brand else "category"


class Finder:
    """The shop's brands or categories by any spelling. Those it lacks go, unsaved, in `new`."""

    def __init__(self, model: type[Grouping]) -> None:
        self.model = model
        self.new: list[Grouping] = []
        self._key = normalize.name_key if model is Brand else normalize.category_key
        self._exact: dict[str, Grouping] = {row.name: row for row in model.objects.all()}
        self._near = {self._key(name): row for name, row in self._exact.items()}
        self.find = cache(self._find)
        self._renamed = {
            self._key(spelling.written): spelling.meaning
            for spelling in Spelling.objects.filter(kind=_kind(model)).order_by("pk")
        }

    def _find(self, written: str) -> Grouping | None:
        if written in self._exact:
            return self._exact[written]
        name = (
            " ".join(written.split()) if self.model is Brand else normalize.category_name(written)
        )
        name = self._renamed.get(self._key(written)) or self._renamed.get(self._key(name), name)
        if not name:
            return None
        if self._key(name) not in self._near:
            self.new.append(self._made(name))
            self._near[self._key(name)] = self.new[-1]
        return self._exact.get(name) or self._near[self._key(name)]

    @cached_property
    def _slugs(self) -> set[str]:
        return set(Brand._base_manager.values_list("slug", flat=True))

    def _made(self, name: str) -> Grouping:
        if self.model is Category:
            return Category(name=name)
        slug = slug_for_name(name, self._slugs.__contains__)
        self._slugs.add(slug)
        return Brand(name=name, slug=slug)


def remember_names(row: Grouping, old_names: Collection[str]) -> None:
    """From now on, a file that says one of the old names means this brand or category."""
    spellings = Spelling.objects.filter(kind=_kind(type(row)))
    spellings.filter(written__in=[row.name, *old_names]).delete()
    spellings.filter(meaning__in=old_names).update(meaning=row.name)
    Spelling.objects.bulk_create(
        Spelling(kind=_kind(type(row)), written=name, meaning=row.name) for name in old_names
    )


def merge(*, keep: Grouping, others: Collection[Grouping]) -> None:
    """Give `keep` the others' products, size charts and all else, and delete them."""
    kind = _kind(type(keep))
    others = [other for other in others if other != keep]
    speller = _merged_speller(keep, others)
    variants = Variant.objects.filter(**{f"product__{kind}__in": [keep, *others]})
    with bulk.Job(f"Merging into {keep}") as job:
        for product in bulk.in_batches(Product.objects.filter(**{f"{kind}__in": others}), kind):
            job.set(product, **{kind: keep})
        for variant in bulk.in_batches(variants, "product"):
            setattr(variant.product, kind, keep)
            job.set(variant, **speller.derive(variant.product, options_of(variant)))
        for other in others:
            job.delete(other)
        with changes.changing():
            _hand_over(keep, others)
            speller.save()
            job.go_live()


def _merged_speller(keep: Grouping, others: Collection[Grouping]) -> Speller:
    """Return a speller for which the others' own spellings are already those of `keep`."""
    column, ids = f"{_kind(type(keep))}_id", {other.pk for other in others}
    spellings = option_spellings()
    for spelling in spellings:
        if getattr(spelling, column) in ids:
            setattr(spelling, column, keep.pk)
    return Speller(spellings)


def _hand_over(keep: Grouping, others: Collection[Grouping]) -> None:
    """Give `keep` the others' names, and all that refers to them except products."""
    for relation in keep._meta.related_objects:
        if relation.related_model is not Product:
            name = relation.field.name
            rows = relation.related_model._base_manager.filter(**{f"{name}__in": others})
            if relation.many_to_many:
                getattr(keep, str(relation.accessor_name)).add(*rows)
            else:
                rows.update(**{name: keep})
    if isinstance(keep, Brand):
        brands = [other for other in others if isinstance(other, Brand)]
        safety.inherit(keep, brands)
        _inherit_page(keep, brands)
    remember_names(keep, [other.name for other in others])
    changes.touch(settings=True)


def _inherit_page(keep: Brand, others: Collection[Brand]) -> None:
    """Lead the others' addresses to `keep`, which also takes what its own page lacks."""
    for other in others:
        slugs.record_change(keep, former=other.slug)
        keep.description = keep.description or other.description
        keep.picture = keep.picture or other.picture
    Brand.objects.filter(pk=keep.pk).update(description=keep.description, picture=keep.picture)
