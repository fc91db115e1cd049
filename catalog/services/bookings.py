"""Booking a delivery, a count or a loss of many variants at once: all of it or none."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db.models import Max

from catalog import changes
from catalog.bulk import edits
from catalog.models import StockBooking, StockMove, Variant
from catalog.services import counting, stock
from shop import formats
from shop.actors import Actor
from webmcp import consent
from webmcp.errors import Refusal

Reason = stock.Reason
REASONS = (Reason.RECEIVED, Reason.COUNTED, Reason.DAMAGED)
MAX_LINES = 5000
SCREEN_USED = (
    "This screen has been booked already, with other figures. "
    "Clear those that are in before you send it again."
)


class Entry(NamedTuple):
    variant_id: int
    quantity: int
    #: For a count, the ledger's mark when counting began. Staff are asked about later moves.
    since: int | None = None


class Change(NamedTuple):
    variant: Variant
    before: int
    after: int


def mark() -> int:
    """Return how far the whole ledger has come."""
    return StockMove.objects.aggregate(last=Max("pk", default=0))["last"]


def marks(variant_ids: Collection[int]) -> dict[int, int]:
    """Return how far each variant's ledger has come. One with no move is left out."""
    moves = StockMove.objects.filter(variant__in=variant_ids).order_by()
    return dict(moves.values_list("variant").annotate(Max("pk")))


def plan(entries: Sequence[Entry], reason: str, answers: counting.Answers) -> list[Change]:
    """Return what the entries would make of the stock now. Those for one variant are added up."""
    totals: Counter[int] = Counter()
    for entry in entries:
        totals[entry.variant_id] += entry.quantity
    edits.fold_early(Variant, totals)
    rows = Variant.objects.select_related("product").defer("product__description")
    variants = rows.in_bulk(totals)
    if len(variants) < len(totals):
        raise Refusal("PRODUCT_NOT_FOUND", "One of these variants has been deleted meanwhile.")
    found = {variants[pk]: quantity for pk, quantity in totals.items()}
    counted = _counted(entries, found, answers) if reason == Reason.COUNTED else {}
    planned = []
    for variant, quantity in found.items():
        if reason == Reason.COUNTED:
            after = counted[variant.pk]
        else:
            after = variant.stock + (quantity if reason == Reason.RECEIVED else -quantity)
        if after < 0 and not variant.backorder:
            message = f"{variant.product}, {variant}: there are only {variant.stock} to take off."
            raise Refusal("INSUFFICIENT_STOCK", message)
        planned.append(Change(variant, variant.stock, after))
    return planned


def _counted(
    entries: Sequence[Entry], found: Mapping[Variant, int], answers: counting.Answers
) -> dict[int, int]:
    since = {entry.variant_id: entry.since for entry in entries if entry.since is not None}
    moves = counting.moves_since(since)
    counts = [counting.Count(each, units, moves[each.pk]) for each, units in found.items()]
    return counting.settle(counts, answers)


def resembling(amounts: Mapping[int, int], *, lines: int, note: str = "") -> StockBooking | None:
    """Return the last delivery that brought the same quantities for half of so many lines."""
    moves = StockMove.objects.filter(variant__in=amounts, booking__reason=Reason.RECEIVED)
    if note:
        moves = moves.filter(booking__note__iexact=note)
    rows = moves.values_list("booking", "variant", "change")
    alike = Counter(booking for booking, pk, change in rows if amounts[pk] == change)
    suspects = [booking for booking, same in alike.items() if 2 * same >= lines]
    return StockBooking.objects.get(pk=max(suspects)) if suspects else None


def repeated(earlier: StockBooking) -> Refusal:
    message = f"This looks like a delivery that was booked on {formats.moment(earlier.at)}"
    message += f" ({earlier.note})." if earlier.note else "."
    advice = "Nothing was booked. If the goods have really come twice, pass again: true."
    return Refusal("ALREADY_BOOKED", message, advice=advice)


def check_not_repeated(planned: list[Change], *, reason: str, note: str) -> None:
    """Refuse a delivery that has been booked under the same note."""
    amounts = {change.variant.pk: change.after - change.before for change in planned}
    amounts = {pk: units for pk, units in amounts.items() if units}
    is_named = reason == Reason.RECEIVED and note
    if is_named and (earlier := resembling(amounts, lines=len(amounts), note=note)):
        raise repeated(earlier)


def book(
    actor: Actor,
    entries: Sequence[Entry],
    *,
    reason: str,
    note: str = "",
    key: UUID | None = None,
    again: bool = False,
    answers: counting.Answers | None = None,
) -> StockBooking:
    """Write the entries to the stock and its ledger. One `key` books once.

    With `again`, a delivery is booked although its note has been seen with the same quantities.
    A count needs `answers` about whatever has moved since it began.
    """
    if not 0 < len(entries) <= MAX_LINES:
        raise Refusal("INVALID_INPUT", f"Enter a quantity for 1 to {MAX_LINES:,} variants.")
    digest, ids = consent.digest(reason, sorted(entries)), [each.variant_id for each in entries]
    with changes.changing():
        stock.lock(ids)
        if key and (earlier := StockBooking.objects.filter(key=key).first()):
            if earlier.digest != digest:
                raise Refusal("ALREADY_BOOKED", SCREEN_USED)
            return earlier
        planned = plan(entries, reason, answers or {})
        if not again:
            check_not_repeated(planned, reason=reason, note=note)
        amounts = {change.variant.pk: change.after - change.before for change in planned}
        booking = StockBooking.objects.create(
            key=key or uuid4(),
            digest=digest,
            reason=reason,
            note=note,
            changes={str(pk): units for pk, units in amounts.items()},
            by_id=actor.user.pk,
        )
        moved = {pk: units for pk, units in amounts.items() if units}
        stock.move(moved, reason=reason, note=note, by=actor.user, booking=booking)
    return booking


def outcome(booking: StockBooking) -> list[tuple[Variant, int]]:
    """Return each variant of a booking that the shop still has, as it is now, with its change."""
    rows = Variant.objects.filter(pk__in=booking.changes).select_related("product")
    ordered = rows.defer("product__description").order_by("product", "position", "pk")
    return [(variant, booking.changes[str(variant.pk)]) for variant in ordered]


def discrepancies() -> Iterator[str]:
    """Yield a sentence for each booking whose moves differ from what it says."""
    ledger: dict[int, Counter[int]] = defaultdict(Counter)
    moves = StockMove.objects.filter(booking__isnull=False)
    for booking_id, pk, change in moves.values_list("booking", "variant", "change").iterator():
        ledger[booking_id][pk] += change
    existing = set(Variant.objects.values_list("pk", flat=True))
    for booking in StockBooking.objects.iterator():
        said = {int(pk): units for pk, units in booking.changes.items() if int(pk) in existing}
        if Counter(said) != ledger[booking.pk]:
            yield f"Stock booking {booking.pk} ({booking}): its moves do not match it."
