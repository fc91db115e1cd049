"""Every change of stock: a conditional update and a ledger row, together."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import F, Q, Sum
from django.db.models.functions import Coalesce, Greatest
from django.utils.translation import gettext as _

from catalog import changes
from catalog.bulk import edits
from catalog.models import StockBooking, StockMove, Variant
from catalog.translations import translated
from webmcp.errors import Refusal

Reason = StockMove.Reason
MAX_UNITS = 1_000_000  # that staff may enter at once
SALES = {Reason.SOLD, Reason.CANCELLED, Reason.RETURNED, Reason.EXCHANGED}


def lock(variant_ids: Collection[int]) -> None:
    """Lock variants in id order, with any live job's edits written in. Call it in a transaction."""
    edits.fold(Variant, variant_ids)


def move(
    amounts: Mapping[int, int],
    *,
    reason: str,
    note: str = "",
    by: Any = None,
    booking: StockBooking | None = None,
) -> None:
    """Change the stock of several variants, by id, or of none.

    Rows are updated in id order, so two orders cannot deadlock. A sale or its reversal also moves
    the sales counter, and leaves untracked stock alone. A `booking` must have locked its variants.
    """
    sale = reason in SALES
    with changes.changing():
        edits.fold_early(Variant, amounts)
        variants = Variant.objects.filter(pk__in=amounts).order_by("pk")
        rows = list(variants.values_list("pk", "product_id", "tracked"))
        if any(amounts[pk] < 0 for pk in set(amounts) - {row[0] for row in rows}):
            raise Refusal("INSUFFICIENT_STOCK", _("A piece is no longer on sale."), available=0)
        ledger, entry = [], {"reason": reason, "note": note, "by": by, "booking": booking}
        added = _add_together(amounts) if booking else set()
        for pk, _product, tracked in rows:
            change = amounts[pk] if tracked or not sale else 0
            if pk not in added:
                _update(pk, change, sold=-amounts[pk] if sale else 0)
            if change:
                ledger.append(StockMove(variant_id=pk, change=change, **entry))
        StockMove.objects.bulk_create(ledger)
        changes.stock_changed.send(Variant, variant_ids=[row.variant_id for row in ledger])
        changes.touch((row[1] for row in rows), prices=False)


def _update(pk: int, change: int, *, sold: int) -> None:
    enough = Variant.objects.filter(Q(stock__gte=-change) | Q(backorder=True), pk=pk)
    if not enough.update(stock=F("stock") + change, sold=Greatest(F("sold") + sold, 0)):
        raise _shortage(Variant.objects.select_related("product").get(pk=pk))


def _add_together(amounts: Mapping[int, int]) -> set[int]:
    """Add to variants that are locked, by one update for each quantity, and return their ids."""
    alike = defaultdict(list)
    for pk, units in amounts.items():
        if units > 0:
            alike[units].append(pk)
    for units, ids in alike.items():
        Variant.objects.filter(pk__in=ids).update(stock=F("stock") + units)
    return {pk for ids in alike.values() for pk in ids}


def count(variant_id: int, *, stock: int, note: str = "", by: Any = None) -> None:
    """Set a variant's stock to what was counted."""
    with changes.changing():
        edits.fold_early(Variant, [variant_id])
        held = Variant.objects.select_for_update().get(pk=variant_id).stock
        move({variant_id: stock - held}, reason=Reason.COUNTED, note=note, by=by)


def _shortage(variant: Variant) -> Refusal:
    if variant.stock > 0:
        message = _("%(piece)s in %(option)s has only %(left)s left.")
    else:
        message = _("%(piece)s in %(option)s has sold out.")
    option = translated(variant.size or variant)
    message %= {"piece": variant.product, "option": option, "left": variant.stock}
    return Refusal("INSUFFICIENT_STOCK", message, available=max(variant.stock, 0))


def discrepancies() -> Iterator[str]:
    totals = Variant.objects.annotate(ledger=Coalesce(Sum("moves__change"), 0))
    wrong = totals.exclude(stock=F("ledger")).values_list("pk", "product__slug", "stock", "ledger")
    for pk, slug, stock, ledger in wrong:
        yield f"Variant {pk} of {slug}: stock is {stock}, but its ledger adds up to {ledger}."
