"""What a product file would change, worked out without writing to the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from django.db.models import Model

from catalog import normalize
from catalog.bulk.edits import Edit
from catalog.models import Brand, Category, Photo, Product, Variant
from catalog.photos import LAST_POSITION
from catalog.services import details
from catalog.services.groupings import Finder
from catalog.services.spelling import OPTION_NAMES, OPTIONS, Speller, options_of, written_color
from catalog.transfer import market_columns, picture_colors, wording
from catalog.transfer.cells import Cells
from catalog.transfer.entries import (
    Options,
    ProductEntry,
    VariantEntry,
    clean_description,
    clean_tags,
)
from catalog.transfer.remarks import quoted

MAX_LISTED = 500
CLASH = "Two variants would have the same options. Include every option column in the file."
CLEANERS = {"description": clean_description, "tags": clean_tags}
SPELLING_DEPENDS_ON = {*OPTION_NAMES, "brand", "category"}


@dataclass
class Plan:
    """What one batch of products adds and changes."""

    #: Each comes after the new row that it refers to.
    added: list[Model] = field(default_factory=list)
    edits: dict[Model, Edit] = field(default_factory=dict)


class Planner:
    def __init__(self, cells: Cells, *, update_stock: bool, fetch_pictures: bool) -> None:
        self.cells, self.update_stock, self.fetch_pictures = cells, update_stock, fetch_pictures
        self.speller = Speller()
        self.finders = {"brand": Finder(Brand), "category": Finder(Category)}
        self.counts: Counter[str] = Counter()
        #: The first changes, as (slug, what).
        self.listed: list[tuple[str, str]] = []
        self.changed_ids: set[int] = set()
        self.has_counts = False
        self._respelt: set[tuple[str, str]] = set()
        self._sku_rows: dict[str, int] = {}
        self._plan = Plan()

    def meet(self, entries: list[ProductEntry]) -> list[Model]:
        """Return the file's new brands and categories. Of their spellings, the usual one wins."""
        self.has_counts = any(v.stock is not None for entry in entries for v in entry.variants)
        for name, finder in self.finders.items():
            for written, _ in Counter(getattr(entry, name) for entry in entries).most_common():
                finder.find(written or "")
        return [row for finder in self.finders.values() for row in finder.new]

    def plan(self, entries: Sequence[ProductEntry]) -> Plan:
        """Return what these entries add to the shop and change in it."""
        self._plan = Plan()
        found = Product.objects.filter(slug__in=[entry.slug for entry in entries])
        products = {product.slug: product for product in found.select_related("brand", "category")}
        variants, photos = defaultdict(list), defaultdict(list)
        for variant in Variant.objects.filter(product__in=products.values()):
            variants[variant.product_id].append(variant)
        for photo in Photo.objects.filter(product__in=products.values()):
            photos[photo.product_id].append(photo)
        for entry in entries:
            product = products.get(entry.slug) or Product(slug=entry.slug, option1_name="")
            self._product(entry, product, variants[product.pk], photos[product.pk])
        return self._plan

    def _product(
        self, entry: ProductEntry, product: Product, held: list[Variant], photos: list[Photo]
    ) -> None:
        if not product.pk:
            self._plan.added.append(product)
            if "name" not in entry.fields:
                heading = "title" if self.cells.has("handle") else "name"
                self.cells.refuse(entry.row, heading, f"{entry.slug} is new, so it needs a title.")
            elif not entry.variants:
                self._needs_price(entry.row)
        was_published = product.published
        edit = apply(product, self._product_values(entry, product))
        respell = bool(SPELLING_DEPENDS_ON & set(edit))
        variants = self._variants(entry, product, held, respell=respell)
        if any(variant.price == 0 for variant in variants) and (
            product.published or not product.pk
        ):
            row = next((v.row for v in entry.variants if v.fields.get("price") == 0), entry.row)
            self.cells.adjusted(
                row, self._price, f"{entry.slug} is priced at zero, so it is a draft."
            )
            product.published = False
            edit.pop("published", None)
            edit |= {"published": (True, False)} if was_published else {}
        self._record(product, product, edit)
        self._photos(entry, product, photos, variants)
        if not product.pk:
            self._list(product, wording.new_product(product, variants))
        state = "new" if not product.pk else "changed" if product.pk in self.changed_ids else "same"
        self.counts[f"products_{state}"] += 1

    def _product_values(self, entry: ProductEntry, product: Product) -> dict[str, Any]:
        empty = {name: text for name, text in entry.defaults.items() if not getattr(product, name)}
        values: dict[str, Any] = empty | entry.fields
        for name, clean in CLEANERS.items():
            old = getattr(product, name)
            if old and values.get(name, old) != old and clean(old) == values[name]:
                del values[name]
        for name in sorted(details.corrected(product) & values.keys()):
            if values.pop(name) not in ("", getattr(product, name)):
                message = f"{entry.slug} keeps the {name} that staff gave it."
                self.cells.adjusted(entry.row, name if self.cells.has(name) else "", message)
        values |= details.following(product, values)
        if product.keep_filing:
            return values
        for name, column in (("brand", "vendor"), ("category", "type")):
            if (written := getattr(entry, name)) is not None:
                values[name] = self.finders[name].find(written)
                if ">" not in written:
                    column = column if self.cells.has("handle") else ""
                    self._note_spelling(entry.row, column, written, str(values[name] or ""))
        return values | ({} if entry.gender is None else {"gender": entry.gender})

    def _note_spelling(self, row: int, column: str, written: str, shown: str) -> None:
        if shown and written != shown and (written, shown) not in self._respelt:
            self._respelt.add((written, shown))
            self.cells.adjusted(row, column, f"{quoted(written)} is shown as {quoted(shown)}.")

    @property
    def _price(self) -> str:
        return "price" if self.cells.has("price") else "regular_price"

    def _needs_price(self, row: int) -> None:
        if not any(p.row == row and "price" in p.column.lower() for p in self.cells.problems):
            self.cells.refuse(row, self._price, "A new variant needs a price.")

    def _variants(
        self, entry: ProductEntry, product: Product, held: list[Variant], *, respell: bool
    ) -> list[Variant]:
        """Return the variants that the product ends up with."""
        pairs = match(self._distinct(entry), held)
        added, former = [], {options_of(variant): variant for variant in held}
        matched = {variant.pk for _, variant in pairs if variant}
        absent = [variant for variant in held if variant.pk not in matched]
        last = max((variant.position for variant in held), default=0)
        pictured = defaultdict(set)
        for n, (given, old) in enumerate(pairs, 1):
            if not (old or given.may_be_new):
                continue
            if old is None and given.options is None and (held or n > 1):
                self.cells.refuse(given.row, "sku", f"No SKU or option tells which {entry.slug}.")
                continue
            variant = old or Variant(product=product, position=last + n)
            said = zip(given.options or (None,) * 3, options_of(variant), strict=True)
            options = tuple(kept if value is None else value for value, kept in said)
            values = given.fields | dict(zip(OPTIONS, options, strict=True))
            if respell or not old or options != options_of(variant):
                values |= self._derive(given, product, options)
            values |= self._stock(given, variant)
            values |= market_columns.merged(given.fields, variant.market_prices)
            self._record(product, variant, apply(variant, values))
            self._check_sku(given)
            for url in given.pictures:
                pictured[url].add(written_color(product, variant))
            self.counts["untaxed"] += given.fields.get("taxable") is False
            if not old:
                added.append(variant)
                self.counts["variants_new"] += 1
                if product.pk:
                    self._list(product, wording.new_variant(variant))
                if "price" not in given.fields:
                    self._needs_price(given.row)
        for url, colors in pictured.items():
            if not entry.picture_colors.get(url):
                entry.picture_colors[url] = picture_colors.stated(colors)
        if not held:
            order_by_size(added)
        self._plan.added += added
        self._check_options(entry, held + added, former)
        if absent and pairs and pairs[0][0].options is not None:
            names = ", ".join(map(str, absent[:10]))
            self.cells.adjusted(entry.row, "", f"{entry.slug} keeps what the file lacks: {names}.")
        return held + added

    def _check_options(
        self, entry: ProductEntry, variants: list[Variant], former: dict[Any, Variant]
    ) -> None:
        """Refuse options that another of the product's variants has, or has until this import."""
        if any(former.setdefault(options_of(v), v) is not v for v in variants):
            self.cells.refuse(entry.row, "", CLASH)

    def _distinct(self, entry: ProductEntry) -> list[VariantEntry]:
        seen: dict[Any, VariantEntry] = {}
        for given in entry.variants:
            first = seen.setdefault(given.options or given.fields.get("sku"), given)
            if first is given:
                continue
            column = "option1" if self.cells.has("option1") else "values1"
            if (first.fields, first.stock) == (given.fields, given.stock):
                self.cells.adjusted(given.row, "", f"It repeats row {first.row}, and is left out.")
            else:
                self.cells.refuse(given.row, column, f"Row {first.row} has the same options.")
        return list(seen.values())

    def _derive(self, given: VariantEntry, product: Product, options: tuple[str, ...]) -> dict:
        derived = self.speller.derive(product, options)
        for column, written in zip(OPTIONS, options, strict=True):
            for shown, tidied in (
                (derived["size"], normalize.size_label),
                (derived["color"], normalize.titled),
            ):
                if tidied(written) == shown:
                    self._note_spelling(given.row, column, written, shown)
        return derived

    def _stock(self, given: VariantEntry, variant: Variant) -> dict[str, Any]:
        values: dict[str, Any] = {}
        stock, backorder = given.stock, given.fields.get("backorder", variant.backorder)
        if given.fields.get("tracked") is False:
            self.cells.adjusted(given.row, "stock", "Stock is not tracked, so it never sells out.")
        elif stock is None and not variant.pk:
            self.counts["uncounted"] += 1
            if self.has_counts:
                self.cells.adjusted(given.row, "stock", "No stock is given, so it starts at 0.")
        if stock is not None and stock < 0:
            outcome = "is kept, as backorders" if backorder else "is taken as 0"
            self.cells.adjusted(given.row, "stock", f"Negative stock ({stock}) {outcome}.")
            stock = stock if backorder else 0
        if stock is not None and (self.update_stock or not variant.pk):
            values["stock"] = stock
        elif stock not in (None, variant.stock):
            self.counts["stock_kept"] += 1
        if values.get("stock", variant.stock) < 0 and not backorder:
            values["backorder"] = True
            self.cells.adjusted(given.row, "policy", "Backorders stay on while some are owed.")
        return values

    def _check_sku(self, given: VariantEntry) -> None:
        sku = given.fields.get("sku")
        if sku == "":
            self.cells.adjusted(given.row, "sku", "The variant has no SKU, and needs none.")
        elif sku and (first := self._sku_rows.setdefault(sku, given.row)) != given.row:
            self.cells.adjusted(given.row, "sku", f"{sku} is also on row {first}. Both keep it.")

    def _photos(
        self, entry: ProductEntry, product: Product, held: list[Photo], variants: list[Variant]
    ) -> None:
        inferred = {}
        if entry.picture_colors:
            colors = {written_color(product, variant) for variant in variants} - {""}
            inferred = picture_colors.inferred(list(entry.pictures), entry.picture_colors, colors)
        is_sorted = any(photo.color for photo in held)  # so staff may have corrected a guess
        position = max((photo.position for photo in held), default=0)
        by_source = {photo.source_url: photo for photo in held}
        for url, alt in entry.pictures.items():
            # The shop's own export gives the address of the shop's own copy.
            own = (p for p in held if p.file.name and unquote(url).endswith(f"/{p.file.name}"))
            photo = by_source.get(url) or next(own, None)
            said = entry.picture_colors.get(url, None if photo and is_sorted else inferred.get(url))
            color = {} if said is None else {"color": said}
            if photo:
                self._record(product, photo, apply(photo, ({"alt": alt} if alt else {}) | color))
                if self.fetch_pictures and not (photo.file.name or photo.waiting or photo.problem):
                    self._plan.edits.setdefault(photo, {})["waiting"] = (False, True)
                    self.counts["pictures_waiting"] += 1
                continue
            position = min(position + 1, LAST_POSITION)
            photo = Photo(
                product=product, source_url=url, alt=alt or "", position=position, **color
            )
            photo.waiting = self.fetch_pictures
            self._plan.added.append(photo)
            self.counts["pictures_new"] += 1
            self.counts["pictures_waiting"] += photo.waiting
            if product.pk:
                self._list(product, "new picture")

    def _record(self, product: Product, row: Any, edit: Edit) -> None:
        if not (row.pk and edit):
            return
        self._plan.edits.setdefault(row, {}).update(edit)
        self.counts["variants_changed"] += isinstance(row, Variant)
        self._list(product, wording.edit(row, edit) if len(self.listed) < MAX_LISTED else "")

    def _list(self, product: Product, what: str) -> None:
        self.counts["changes"] += 1
        if product.pk:
            self.changed_ids.add(product.pk)
        if len(self.listed) < MAX_LISTED:
            self.listed.append((product.slug, what))


def order_by_size(variants: list[Variant]) -> None:
    """Files list a size that was added later last. Sizes of no known scale keep their order."""
    if all(normalize.is_on_scale(variant.size) for variant in variants):
        looks = {
            look: n for n, look in enumerate(dict.fromkeys((v.color, v.style) for v in variants))
        }
        variants.sort(key=lambda v: (looks[v.color, v.style], normalize.size_order(v.size)))
        for position, variant in enumerate(variants, 1):
            variant.position = position


def apply(row: Any, values: dict[str, Any]) -> Edit:
    """Set the values, and return the old and new of those that differ."""
    edit = {name: (old, new) for name, new in values.items() if (old := getattr(row, name)) != new}
    for name, (_, new) in edit.items():
        setattr(row, name, new)
    return edit


def match(
    entries: list[VariantEntry], held: list[Variant]
) -> list[tuple[VariantEntry, Variant | None]]:
    """By options; then by the same options in another order or spelling; then by SKU."""

    def exact(options: Options | None) -> Any:
        return options and tuple(value or "" for value in options)

    def meaning(options: Options | None) -> Any:
        return options and tuple(sorted(normalize.size_label(v).casefold() for v in exact(options)))

    if len(entries) == len(held) == 1 and entries[0].options is None:
        return [(entries[0], held[0])]
    found: dict[int, Variant] = {}
    free = {variant.pk: variant for variant in held}
    for key in (lambda o, sku: exact(o), lambda o, sku: meaning(o), lambda o, sku: sku):
        candidates = defaultdict(list)
        for variant in free.values():
            candidates[key(options_of(variant), variant.sku)].append(variant)
        for n, given in enumerate(entries):
            wanted = free and n not in found and key(given.options, given.fields.get("sku"))
            if wanted and len(alike := candidates.pop(wanted, [])) == 1:
                found[n] = free.pop(alike[0].pk)
    return [(given, found.get(n)) for n, given in enumerate(entries)]
