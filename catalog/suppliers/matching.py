"""Which of the shop's variants and products a supplier's lines mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from catalog import handles, normalize
from catalog.bulk import edits
from catalog.models import Product, Supplier, SupplierItem, Variant
from catalog.services import lookup
from catalog.services.spelling import COLOR, OPTION_NAMES, SIZE, options_of, role
from catalog.suppliers.columns import key
from catalog.suppliers.reading import Line
from catalog.vocabulary import colors

#: A shorter article code, such as 101, may be any supplier's, so the name must agree too.
MIN_TELLING_CODE = 5
SIZE_SYSTEM = re.compile(r"^[A-Z]{2} (?=\d)")


def sku_for(line: Line) -> str:
    """Return the SKU of a new variant: the sheet's own, or else one such as GC-101-BLU-42."""
    if line.sku or not line.article:
        return line.sku
    parts = (re.sub(r"[\s/]+", "-", part).upper() for part in (line.color, line.size) if part)
    return "-".join([line.article, *parts])[: handles.MAX_LENGTH]


def _likely_skus(line: Line) -> list[str]:
    if not line.article:
        return []
    return [sku_for(line), *(f"{line.article}{mark}{line.size}" for mark in "-_ "), line.article]


def slot(variant: Variant, kind: str) -> int | None:
    """Return which of a variant's options is its size or its colour."""
    named = zip(OPTION_NAMES, options_of(variant), strict=True)
    kinds = [role(getattr(variant.product, name), value) if value else "" for name, value in named]
    return kinds.index(kind) if kind in kinds else None


def _spelt(variant: Variant, kind: str) -> set[str]:
    n = slot(variant, kind)
    return set() if n is None else {getattr(variant, kind), options_of(variant)[n]}


def has_size(variant: Variant, size: str) -> bool:
    """Tell whether the sizes agree. 42 is IT 42, but FR 42 is not."""
    wanted = normalize.size_label(size or normalize.ONE_SIZE)
    for own in map(normalize.size_label, _spelt(variant, SIZE) or {normalize.ONE_SIZE}):
        bare = (SIZE_SYSTEM.sub("", own), SIZE_SYSTEM.sub("", wanted))
        if own.casefold() in (wanted.casefold(), bare[1]) or wanted == bare[0]:
            return True
    return False


def has_color(variant: Variant, color: str) -> bool:
    """Tell whether the colours agree. Nero is Black, but no colour of two words is translated."""
    shades = colors.shades(color) if color.isalpha() else ()
    return any(
        key(own) == key(color) or (shades and own.isalpha() and colors.shades(own) == shades)
        for own in _spelt(variant, COLOR)
    )


class Matcher:
    """Reads all that a sheet's lines may mean in a few queries, and then answers for each."""

    def __init__(self, lines: Sequence[Line], supplier: Supplier | None) -> None:
        self._supplier_id = supplier.pk if supplier else None
        self._colors_of = defaultdict(set)
        for line in lines:
            self._colors_of[line.piece].add(key(line.color))
        own = SupplierItem.objects.filter(supplier=self._supplier_id, article__in=self._colors_of)
        remembered = list(own.select_related("variant").order_by("pk"))
        codes = (code for line in lines for code in (line.barcode, line.sku, *_likely_skus(line)))
        coded = lookup.by_codes(codes)
        uncoded = {line.name for line in lines if not (line.article or line.sku or line.barcode)}
        named = list(Product.objects.filter(name__in=uncoded).values_list("pk", flat=True))
        variants = self._load(
            {item.variant.product_id for item in remembered}
            | {variant.product_id for found in coded.values() for variant in found}
            | set(named)
        )
        self._coded = {code: [variants[v.pk] for v in found] for code, found in coded.items()}
        self._items = {(i.article, i.color, i.size): variants[i.variant_id] for i in remembered}
        self._named = defaultdict(list)
        for held in filter(None, (self.variants_of[pk] for pk in named)):
            self._named[held[0].product.name].append(held[0])
        #: By piece, a known variant for each colour that the supplier has sent it in.
        self._relatives: dict[str, dict[str, Variant]] = defaultdict(dict)
        for (piece, color, _), variant in self._items.items():
            self._relatives[piece][color] = variant
        self._relate_by_code(lines)

    def _load(self, product_ids: set[int]) -> dict[int, Variant]:
        held = Variant.objects.filter(product__in=product_ids)
        edits.fold_early(Variant, list(held.values_list("pk", flat=True)))
        products = Product.objects.select_related("brand").in_bulk(product_ids)
        self.variants_of: dict[int, list[Variant]] = defaultdict(list)
        for variant in held:
            variant.product = products[variant.product_id]
            self.variants_of[variant.product_id].append(variant)
        others = SupplierItem.objects.filter(variant__product__in=product_ids)
        others = others.exclude(supplier=self._supplier_id or 0)
        self._of_others = set(others.values_list("variant__product", flat=True))
        return {variant.pk: variant for each in self.variants_of.values() for variant in each}

    def _relate_by_code(self, lines: Sequence[Line]) -> None:
        """Let the lines that a code names vouch for their piece's other lines."""
        for line in lines:  # a name alone is too little to tie new SKUs to an earlier season's
            if line.sku and not line.article:
                self._relatives.pop(line.piece, None)
        for line in lines:
            if len(found := self.exact(line)) == 1:
                self._relatives[line.piece][key(line.color)] = found[0]

    def exact(self, line: Line) -> list[Variant]:
        """Return the variants that a line names by its codes. More than one is a doubt."""
        for code in (line.barcode, line.sku):
            if found := self._coded.get(code):
                fitting = [variant for variant in found if self._fits(variant, line)]
                if len(found) == 1 or fitting:
                    return found if len(found) == 1 else fitting
        if variant := self._items.get(line.item):
            return [variant]
        for code in _likely_skus(line):
            if found := [v for v in self._trusted(code, line) if self._fits(v, line)]:
                return found
        return []

    def _trusted(self, code: str, line: Line) -> Iterable[Variant]:
        """Yield the variants with a code that was made of the article's, unless it is by chance."""
        for variant in self._coded.get(code, []):
            telling = len(line.piece) >= MIN_TELLING_CODE
            same_name = key(variant.product.name) == key(line.name)
            if same_name or (telling and variant.product_id not in self._of_others):
                yield variant

    def _fits(self, variant: Variant, line: Line) -> bool:
        return has_size(variant, line.size) and self._fits_color(variant, line)

    def _fits_color(self, variant: Variant, line: Line) -> bool:
        if slot(variant, COLOR) is None:  # the shop sells each colour as a product of its own
            return len(self._colors_of[line.piece]) == 1
        return not line.color or has_color(variant, line.color)

    def relative(self, line: Line) -> tuple[Variant, bool] | None:
        """Return a variant of the product that a line belongs to, and whether it has its colour."""
        known = self._relatives[line.piece]
        if variant := known.get(key(line.color)):
            return variant, True
        others = [
            *known.values(),
            *self._coded.get(line.sku, []),
            *self._trusted(line.article, line),
            *(v for v in self._named[line.name] if key(line.brand) in ("", _brand_key(v))),
        ]
        for other in others:
            held = self.variants_of[other.product_id]
            if slot(other, COLOR) is not None:
                same = next((v for v in held if line.color and has_color(v, line.color)), None)
                return same or other, bool(same)
            if not (line.color and known) and self._fits_color(other, line):
                return other, True
        return None


def _brand_key(variant: Variant) -> str:
    return key(variant.product.brand.name) if variant.product.brand else ""
