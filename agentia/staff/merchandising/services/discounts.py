"""The least that a piece can fetch under the discounts that could meet a change set."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import F, Min, Q

from agentia.staff.merchandising.models import ChangeSet
from agentia.staff.merchandising.services.lines import Move
from cart.discounts import combining, scope
from cart.models import Coupon
from catalog import shelf
from catalog.search import membership
from catalog.search.membership import Subject
from catalog.shelf import Piece

#: A piece can come to meet these rules of a collection through the change set, or by selling.
CHANGEABLE = (
    Subject.MIN_PRICE,
    Subject.MAX_PRICE,
    Subject.REDUCED,
    Subject.FEATURED,
    Subject.IN_STOCK,
)
TERMS = ("kind", "percent", "amount", "cap", "minimum", "excludes_reduced")


class Exposure:
    """Reads the discounts and the pieces once, so that a price costs no query."""

    def __init__(self, changeset: ChangeSet, starts: datetime) -> None:
        self._is_campaign = bool(changeset.campaign)
        self._coupons = _meanwhile(changeset, starts)
        self._pieces: dict[int, Piece] = {}
        if any(coupon.is_selective for coupon in self._coupons):
            ids = changeset.changes.values_list("product_id", flat=True)
            self._pieces = {piece.id: piece for piece in shelf.current().pieces(ids)}
        self._including: dict[int, tuple[Coupon, ...]] = {}
        self._cases: dict[tuple[tuple[Coupon, ...], int], tuple[int, Coupon | None]] = {}

    def worst_case(self, move: Move, price: int) -> tuple[int, Coupon | None]:
        """Return the least that the move's variants could fetch at a price, and under what."""
        coupons = self._for_product(move.piece.id)
        if any(coupon.excludes_reduced for coupon in coupons) and self._reduces(move, price):
            coupons = tuple(coupon for coupon in coupons if not coupon.excludes_reduced)
        if (coupons, price) not in self._cases:
            self._cases[coupons, price] = combining.worst_case(coupons, price)
        return self._cases[coupons, price]

    def _for_product(self, pk: int) -> tuple[Coupon, ...]:
        """A draft is not on the shelf, and is taken to be within every limit."""
        if pk not in self._including:
            piece = self._pieces.get(pk)
            self._including[pk] = tuple(
                coupon for coupon in self._coupons if not piece or _may_include(coupon, piece)
            )
        return self._including[pk]

    def _reduces(self, move: Move, price: int) -> bool:
        """Return whether every variant would count as reduced for as long as it has that price."""
        piece = self._pieces.get(move.piece.id)
        items = [piece and piece.item(sku.id) for sku in move.skus]
        terms = {"offer": price} if self._is_campaign else {"regular": price, "offer": None}
        return all(item and scope.is_reduced(item.basis._replace(**terms)) for item in items)


def _meanwhile(changeset: ChangeSet, starts: datetime) -> Collection[Coupon]:
    """Return the discounts that could be used while the set holds: of like ones, only one."""
    found = Coupon.objects.filter(active=True).exclude(ends__lte=starts)
    found = found.filter(Q(max_uses=None) | Q(uses__lt=F("max_uses")))
    found = found.exclude(kind=Coupon.Kind.SHIPPING)
    if changeset.campaign:
        found = found.exclude(starts__gte=changeset.campaign.ends)
    limited = Q(applies_to=Coupon.AppliesTo.CHOSEN)
    alike = found.exclude(limited).order_by().values(*TERMS).annotate(first=Min("pk"))
    return list(found.filter(limited | Q(pk__in=alike.values("first"))))


def _may_include(coupon: Coupon, piece: Piece) -> bool:
    if scope.includes(coupon, piece):
        return True
    return any(_may_join(pk, piece) for pk in scope.scope_of(coupon).collections)


def _may_join(collection_id: int, piece: Piece) -> bool:
    """Return whether only rules that it may come to meet keep a piece out of a collection."""
    wanted = membership.definition(collection_id)
    lasting = tuple(rule for rule in wanted.rules if rule.subject not in CHANGEABLE)
    if len(lasting) == len(wanted.rules):
        return False
    if not (lasting and wanted.needs_all):
        return True
    narrowed = wanted._replace(rules=lasting)
    return piece.id in shelf.look_up(narrowed, lambda index: membership.meeting(index, narrowed))
