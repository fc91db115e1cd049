"""What an inventory file would change: the stock of variants that the shop has, and no more."""

from catalog.models import Photo, Product, Variant
from catalog.transfer import customs
from catalog.transfer.entries import ProductEntry
from catalog.transfer.planning import Planner, apply, match


class CountPlanner(Planner):
    def _product(
        self, entry: ProductEntry, product: Product, held: list[Variant], photos: list[Photo]
    ) -> None:
        if not product.pk:
            message = f"The shop has no {entry.slug}, so it is left out. Import the products first."
            self.cells.adjusted(entry.row, "handle", message)
            return
        declared = {name: entry.fields[name] for name in customs.COLUMNS if name in entry.fields}
        self._record(product, product, apply(product, declared))
        for given, variant in match(entry.variants, held):
            if variant is None:
                message = f"{entry.slug} has no such variant, so it is left out."
                self.cells.adjusted(given.row, "", message)
            elif not variant.tracked:
                message = f"{entry.slug} in {variant} is not tracked, so its count is left out."
                self.cells.adjusted(given.row, "", message)
            else:
                self._record(product, variant, apply(variant, self._stock(given, variant)))
        self.counts["products_changed" if product.pk in self.changed_ids else "products_same"] += 1
