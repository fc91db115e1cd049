"""What a supplier's lines would add to the shop, worked out without writing to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Model

from catalog import handles, normalize
from catalog.models import Brand, Category, FormerSlug, Product, StockBooking, Supplier, Variant
from catalog.services import bookings, details
from catalog.services.groupings import Finder
from catalog.services.spelling import COLOR, OPTION_NAMES, OPTIONS, SIZE, Speller, options_of
from catalog.suppliers import matching
from catalog.suppliers.columns import key
from catalog.suppliers.reading import Line
from catalog.transfer.entries import clean_description
from catalog.transfer.planning import order_by_size
from catalog.transfer.remarks import Remark
from shop import money
from webmcp import consent

OPTION_TITLES = {SIZE: "Size", COLOR: "Colour"}
#: What a new size or colour takes from its product's others, so that no sheet sets a live price.
INHERITED = ("price", "compare_at", "market_prices", "cost", "taxable", "grams", "tracked")


@dataclass
class Arrival:
    """What a sheet brings of one variant."""

    variant: Variant
    is_new: bool
    lines: list[Line] = field(default_factory=list)

    @property
    def quantity(self) -> int:
        return sum(line.quantity for line in self.lines)


@dataclass
class Piece:
    product: Product
    is_new: bool
    #: All of the product's variants, with those that the sheet adds.
    variants: list[Variant]
    arrivals: dict[tuple[str, ...], Arrival] = field(default_factory=dict)  # by options

    @property
    def units(self) -> int:
        return sum(arrival.quantity for arrival in self.arrivals.values())

    @property
    def called(self) -> str:
        """What the sheet calls it."""
        line = next(iter(self.arrivals.values())).lines[0]
        return " ".join(dict.fromkeys(filter(None, [line.article, line.title])))


class Plan:
    """New pieces as drafts, and the rest as variants that the shop has or gains."""

    def __init__(self, lines: Sequence[Line], supplier: Supplier | None = None) -> None:
        self.speller = Speller()
        self.problems: list[Remark] = []
        self.remarks: list[Remark] = []
        #: The barcodes and costs that known variants lack, and the sheet gives.
        self.edits: dict[Variant, dict[str, Any]] = {}
        self._finders = {"brand": Finder(Brand), "category": Finder(Category)}
        self._matcher = matching.Matcher(lines, supplier)
        self._pieces: dict[int | str, Piece] = {}
        self._said: set[str] = set()
        self._kinds = {(x.piece, kind) for x in lines for kind in OPTION_TITLES if getattr(x, kind)}
        for line in lines:
            self._place(line)
        self.pieces = list(self._pieces.values())
        self.drafts = [piece.product for piece in self.pieces if piece.is_new]
        self.arrivals = [each for piece in self.pieces for each in piece.arrivals.values()]
        self.units = sum(piece.units for piece in self.pieces)
        self._finish_drafts()

    @property
    def added(self) -> list[Model]:
        """Return the new rows, each after those that it refers to."""
        groupings = [row for finder in self._finders.values() for row in finder.new]
        return [*groupings, *self.drafts, *(a.variant for a in self.arrivals if a.is_new)]

    @property
    def new_variants(self) -> int:
        return sum(arrival.is_new for arrival in self.arrivals)

    @property
    def going_on_sale(self) -> list[Variant]:
        """Return the new sizes and colours of published pieces."""
        return [a.variant for a in self.arrivals if a.is_new and a.variant.product.published]

    @cached_property
    def digest(self) -> str:
        """Return what must be the same at the import as it was in the preview."""
        return consent.digest(
            [
                (a.variant.product.name, a.variant.pk, str(a.variant), a.quantity, a.variant.price)
                for a in self.arrivals
            ],
            len(self.going_on_sale),
        )

    @cached_property
    def earlier(self) -> StockBooking | None:
        """Return a delivery so like this one that it may be the same."""
        brought = [arrival for arrival in self.arrivals if arrival.quantity]
        known = {a.variant.pk: a.quantity for a in brought if not a.is_new}
        return bookings.resembling(known, lines=len(brought))

    def _say(self, line: Line, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.remarks.append(Remark(line.row, "", message))

    def _refuse(self, line: Line, message: str) -> None:
        self.problems.append(Remark(line.row, "", message))

    def _place(self, line: Line) -> None:
        found = self._matcher.exact(line)
        if not found and (related := self._matcher.relative(line)):
            found = self._in_product(line, *related)
        elif not found:
            found = self._in_draft(line)
        if len(found) > 1:
            names = "; ".join(f"{variant.product}, {variant}" for variant in found[:3])
            self._refuse(line, f"It could be {names}. Give it a barcode or a SKU of its own.")
        elif found:
            self._arrive(line, found[0])

    def _piece_of(self, variant: Variant, line: Line) -> Piece:
        if not (pk := variant.product.pk):
            return self._pieces[line.piece]
        known = Piece(variant.product, False, list(self._matcher.variants_of[pk]))
        return self._pieces.setdefault(pk, known)

    def _arrive(self, line: Line, variant: Variant) -> None:
        arrivals = self._piece_of(variant, line).arrivals
        arrival = arrivals.setdefault(options_of(variant), Arrival(variant, not variant.pk))
        if first := next(iter(arrival.lines), None):
            if arrival.is_new and (first.sku, first.barcode) != (line.sku, line.barcode):
                message = f"Row {first.row} has the same colour and size, under another code."
                self._refuse(line, message)
            self._say(line, f"{variant.product}, {variant} is on row {first.row} too. Both count.")
        arrival.lines.append(line)
        if variant.pk:
            self._compare(line, variant)

    def _compare(self, line: Line, variant: Variant) -> None:
        """Fill in what a known variant lacks, and say where it differs from the sheet."""
        for name in ("barcode", "cost"):
            if getattr(line, name) and getattr(variant, name) in ("", None):
                self.edits.setdefault(variant, {})[name] = getattr(line, name)
        for name in ("price", "cost"):
            self._keep(line, variant, name)
        if variant.ships_on and not variant.backorder and line.quantity:
            message = f"{variant.product} is on pre-order, so its stock may count these already."
            self._say(line, message)

    def _keep(self, line: Line, variant: Variant, name: str) -> None:
        own, given = getattr(variant, name), getattr(line, name)
        if None not in (own, given) and own != given:
            own, given = money.display(own), money.display(given)
            self._say(line, f"{variant.product} keeps its {name} of {own}. The sheet says {given}.")

    def _in_product(self, line: Line, relative: Variant, same_color: bool) -> list[Variant]:
        """Return a known product's variants in the line's colour and size, or else a new one."""
        piece, options = self._piece_of(relative, line), list(options_of(relative))
        color = relative.color if same_color else line.color
        alike = [v for v in piece.variants if not color or _is_color(v, color, same_color)]
        if found := [v for v in alike if matching.has_size(v, line.size)]:
            return found
        for kind, value in ((SIZE, line.size), (COLOR, line.color)):
            if kind == COLOR and same_color:
                continue
            if (n := matching.slot(relative, kind)) is not None and value:
                options[n] = value
            elif n is not None or value:
                lacks = "The shop's has none" if value else "The row has none"
                what = OPTION_TITLES[kind].lower()
                self._refuse(line, f"It is {piece.product}, but in which {what}? {lacks}.")
                return []
        variant = self._new_variant(line, piece, options)
        for name in INHERITED:
            setattr(variant, name, getattr(relative, name))
        variant.cost = line.cost or relative.cost
        self._keep(line, variant, "price")
        return [variant]

    def _in_draft(self, line: Line) -> list[Variant]:
        if not (line.name or line.price):
            self._refuse(line, f"The shop has no {line.title}, and a new piece needs a name.")
            return []
        kinds = [kind for kind in OPTION_TITLES if (line.piece, kind) in self._kinds]
        if line.piece not in self._pieces:
            self._pieces[line.piece] = Piece(self._new_product(line, kinds), True, [])
        piece = self._pieces[line.piece]
        spelt = {key(each.color): each.color for each in piece.variants}
        given = {SIZE: line.size, COLOR: spelt.get(key(line.color), line.color)}
        options = [*(given[kind] for kind in kinds), "", "", ""][:3]
        same = [
            v for v in piece.variants if _meaning(options_of(v), kinds) == _meaning(options, kinds)
        ]
        for kind in kinds:
            if not getattr(line, kind):
                lacking = OPTION_TITLES[kind].lower()
                self._say(line, f"This row has no {lacking}, though others of {piece.product} do.")
        if not line.price:
            self._say(line, f"{piece.product} has no selling price. Give it one to publish it.")
        return same or [self._new_variant(line, piece, options)]

    def _new_product(self, line: Line, kinds: list[str]) -> Product:
        titles = [*(OPTION_TITLES[kind] for kind in kinds), "", "", ""]
        said = (normalize.gender(text) for text in (line.gender, line.category, line.name))
        product = Product(name=line.title, published=False, gender=next(filter(None, said), ""))
        values: dict[str, Any] = {"description": clean_description(line.description)}
        values |= {"fabric": line.fabric} if line.fabric else {}
        values |= details.following(product, values)
        values |= dict(zip(OPTION_NAMES, titles, strict=False))
        values["brand"] = self._finders["brand"].find(line.brand)
        category = line.category or normalize.garment(line.name)
        values["category"] = self._finders["category"].find(category)
        for name, value in values.items():
            setattr(product, name, value)
        return product

    def _new_variant(self, line: Line, piece: Piece, options: list[str]) -> Variant:
        variant = Variant(
            product=piece.product,
            position=max((each.position for each in piece.variants), default=0) + 1,
            sku=matching.sku_for(line),
            barcode=line.barcode,
            price=line.price or 0,
            cost=line.cost,
            **dict(zip(OPTIONS, options, strict=True)),
            **self.speller.derive(piece.product, options),
        )
        piece.variants.append(variant)
        return variant

    def _finish_drafts(self) -> None:
        """Put their sizes in order, and give each a free slug."""
        new = [piece for piece in self.pieces if piece.is_new]
        stems = {name: _stem(name) for piece in new for name in (piece.product.name, piece.called)}
        looked_up = set(stems.values())
        taken = _slugs_in_use(looked_up) | {"compare"}

        def is_taken(slug: str) -> bool:
            return slug in taken or (slug not in looked_up and bool(_slugs_in_use({slug})))

        for piece in new:
            order_by_size(piece.variants)
            name = piece.called if stems[piece.product.name] in taken else piece.product.name
            piece.product.slug = handles.slug_for_name(name, is_taken)
            taken.add(piece.product.slug)


def _stem(name: str) -> str:
    return handles.slug_for_name(name, lambda slug: False)


def _is_color(variant: Variant, color: str, as_the_shop_names_it: bool) -> bool:
    return variant.color == color if as_the_shop_names_it else matching.has_color(variant, color)


def _meaning(options: Sequence[str], kinds: list[str]) -> list[str]:
    """Return a new product's options as they are compared: "BLU" is "Blu"."""
    named = zip(kinds, options, strict=False)
    return [v.casefold() if kind == SIZE else key(v) for kind, v in named]


def _slugs_in_use(slugs: set[str]) -> set[str]:
    tables = (Product._base_manager, FormerSlug.objects.exclude(product=None))
    return {
        s for rows in tables for s in rows.filter(slug__in=slugs).values_list("slug", flat=True)
    }
