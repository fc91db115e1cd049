"""Proof that orders agree with their lines, tax, coupons, payments, refunds and returns."""

from collections.abc import Iterator
from typing import Any

from django.db.models import (
    BigIntegerField,
    Case,
    Exists,
    F,
    FloatField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    When,
)
from django.db.models.functions import Abs, Coalesce

from cart.models import Coupon, CouponUse
from orders.models import (
    Method,
    Order,
    OrderLine,
    OrderTax,
    Payment,
    Refund,
    RefundLine,
    RefundTax,
    ReturnRequest,
    Withdrawal,
)
from orders.models.orders import COUNTER, IN_PERSON
from orders.models.taxes import rate_name
from orders.services.taxes import with_refunds
from shop import money
from shop.current import get_shop

Status = Order.Status


def discrepancies() -> Iterator[str]:
    yield from _totals()
    yield from _exchange_rates()
    yield from _taxes()
    yield from _rates()
    yield from _coupon_uses()
    yield from _reservations()
    yield from _payments()
    yield from _staff_sales()
    yield from _refunds()
    yield from _refunded_taxes()
    yield from _lines()
    yield from _withdrawals()


def _totals() -> Iterator[str]:
    added_tax = Case(When(tax_included=False, then=F("tax")), default=F("tax") * 0)
    orders = Order.objects.annotate(
        goods=Sum(F("lines__unit_price") * F("lines__quantity"), default=-1),
        off=Sum("lines__discount", default=0),
    )
    total = F("subtotal") - F("discount") + F("shipping") + added_tax
    right = Q(subtotal=F("goods"), discount=F("off"), total=total)
    for number in orders.exclude(right).values_list("number", flat=True):
        yield f"Order {number}: its lines do not add up to its totals."


def _exchange_rates() -> Iterator[str]:
    """Reports convert each order by its own rate, which is 1 in the shop's own currency."""
    wrong = Q(exchange_rate__lte=0) | Q(currency=get_shop().currency) & ~Q(exchange_rate=1)
    for order in Order.objects.filter(wrong):
        rate = f"{order.exchange_rate.normalize():f}"
        yield f"Order {order}: {rate} cannot be the exchange rate of {order.currency}."


def _taxes() -> Iterator[str]:
    rows, shipping = OrderTax.objects.all(), OrderTax.objects.filter(on_shipping=True)
    orders = Order.objects.annotate(
        all_base=sum_of(rows, "order", "base"),
        all_tax=sum_of(rows, "order", "tax"),
        shipping_base=sum_of(shipping, "order", "base"),
        shipping_tax=sum_of(shipping, "order", "tax"),
        line_tax=sum_of(OrderLine.objects.all(), "order", "tax"),
    )
    right = Q(tax_included=False, shipping=F("shipping_base"))
    right |= Q(tax_included=True, shipping=F("shipping_base") + F("shipping_tax"))
    right &= Q(total=F("all_base") + F("all_tax"), tax=F("all_tax"))
    right &= Q(tax=F("line_tax") + F("shipping_tax"))
    for number in orders.exclude(right).values_list("number", flat=True):
        yield f"Order {number}: its tax by rate does not add up to its totals."


def _rates() -> Iterator[str]:
    """Each rate's tax is that percentage of its base, to its rounding, and is on its lines."""
    known = OrderTax.objects.exclude(percent=None).order_by()
    gap = Abs(Sum(F("base") * F("percent") - F("tax") * 100, output_field=FloatField()))
    off = known.values("order", "percent").annotate(gap=gap).filter(gap__gt=100)
    for number, percent, currency, size in off.values_list(
        "order__number", "percent", "order__currency", "gap"
    ):
        if size > 100 * money.step_of(currency):
            yield f"Order {number}: its tax at {rate_name(percent)} is wrong."
    lines = OrderLine.objects.filter(tax_percent=OuterRef("percent"))
    goods = known.filter(on_shipping=False).annotate(
        on_lines=sum_of(lines, "order", "tax", "order")
    )
    for number, percent in goods.exclude(tax=F("on_lines")).values_list("order__number", "percent"):
        yield f"Order {number}: its tax at {rate_name(percent)} is wrong."


def _coupon_uses() -> Iterator[str]:
    discounted = Order.objects.exclude(coupon=None, automatic_discounts=[])
    fields = (
        "number",
        "status",
        "reserved",
        "discount",
        "coupon",
        "automatic_discounts",
        "shared_discounts",
    )
    existing, due = set(Coupon.objects.values_list("pk", flat=True)), set()
    for order in discounted.only(*fields).iterator():
        by_code = order.discount - sum(each["amount"] for each in order.automatic_discounts)
        if by_code < 0 or (by_code and not order.coupon_id):
            yield f"Order {order}: its discounts do not add up."
        if order.reserved and order.status != Status.CANCELLED:
            # An automatic discount can be deleted before a waiting order has taken its use.
            due |= {(order.number, pk) for pk in order.discount_ids if pk in existing}
    uses = CouponUse.objects.values_list("order_number", "coupon", "coupon__code", "coupon__name")
    recorded = {(number, pk): code or name for number, pk, code, name in uses}
    for number, _ in sorted(due - recorded.keys()):
        yield f"Order {number}: its coupon's use is not recorded."
    for use in sorted(recorded.keys() - due):
        yield f"Coupon use {recorded[use]} on {use[0]}: no such order stands."


def _reservations() -> Iterator[str]:
    paid = Order.objects.exclude(status__in=[Status.PENDING, Status.CANCELLED])
    for number in paid.filter(reserved=False).values_list("number", flat=True):
        yield f"Order {number}: it is paid, but has not taken its stock."


def sum_of(rows: QuerySet[Any], parent: str, field: Any = "amount", key: str = "pk") -> Coalesce:
    """A subquery, because sums over two joins would multiply each other."""
    own = rows.filter(**{parent: OuterRef(key)}).order_by().values(parent)
    total = Subquery(own.annotate(sum=Sum(field)).values("sum"))
    return Coalesce(total, 0, output_field=BigIntegerField())


def _shown(amount: int, order: Order) -> str:
    """Return an order's amount as it was charged, and in the shop's currency if that differs."""
    charged = money.display(amount, order.currency)
    if order.currency == (own := get_shop().currency) or order.exchange_rate <= 0:
        return charged
    return f"{charged} ({money.display(order.in_shop_currency(amount), own)})"


def _payments() -> Iterator[str]:
    orders = Order.objects.annotate(paid=sum_of(Payment.objects.filter(accepted=True), "order"))
    right = Q(paid=F("total") - F("prepaid")) & ~Q(status=Status.PENDING)
    right |= Q(paid=0, status__in=[Status.PENDING, Status.CANCELLED])
    for order in orders.exclude(right):
        paid, total = _shown(order.paid, order), _shown(order.due, order)
        yield f"Order {order}: {paid} was paid of {total}."


def _staff_sales() -> Iterator[str]:
    """A counter sale is paid and handed over at once, and a link is no way to pay."""
    at_once = Q(status=Status.DELIVERED, shipping=0, payment_method__in=IN_PERSON)
    at_once |= Q(status=Status.DELIVERED, shipping=0, payment_method=Method.GIFT_CARD)
    wrong = Order.objects.filter(channel=COUNTER).exclude(at_once)
    for number in wrong.values_list("number", flat=True):
        yield f"Order {number}: it was sold at the counter, but not paid and handed over there."
    split = Q(payment_method=Method.CASH_AND_CARD)
    right = split & Q(cash_part__gt=0, cash_part__lt=F("total") - F("prepaid"))
    wrong = Order.objects.filter(split | Q(cash_part__isnull=False)).exclude(right)
    for number in wrong.values_list("number", flat=True):
        yield f"Order {number}: its part in cash does not fit its payment."
    unchosen = Payment.objects.filter(method=Method.LINK, amount__gt=0)
    for number in unchosen.values_list("order__number", flat=True):
        yield f"Order {number}: its payment does not say how it was made."


def _refunds() -> Iterator[str]:
    kept = OrderLine.objects.filter(order=OuterRef("order"), refunded__lt=F("quantity"))
    owed = Q(accepted=False) | Q(order__status=Status.CANCELLED) | ~Exists(kept)
    wrong = Payment.objects.annotate(
        back=sum_of(Refund.objects.all(), "payment", F("amount") - F("to_cards")),
        spent=sum_of(
            OrderLine.objects.filter(gift_card=True),
            "order",
            F("unit_price") * F("refunded") - F("refunded_amount"),
            "order",
        ),
        surcharge=sum_of(Refund.objects.all(), "payment", "shipping_kept"),
    ).filter(
        Q(back__gt=F("amount")) | (owed & Q(back__lt=F("amount") - F("surcharge") - F("spent")))
    )
    for payment in wrong.select_related("order"):
        back, paid = (_shown(amount, payment.order) for amount in (payment.back, payment.amount))
        yield f"Order {payment.order}: {back} was refunded of a payment of {paid}."
    itemised = Refund.objects.annotate(goods=sum_of(RefundLine.objects.all(), "refund"))
    excess = itemised.filter(goods__gt=0, amount__gt=F("goods") + F("shipping"))
    for number in excess.values_list("order__number", flat=True):
        yield f"Order {number}: a refund is larger than its lines."
    failed = Refund.objects.filter(status=Refund.Status.FAILED)
    for number in failed.values_list("order__number", flat=True):
        yield f"Order {number}: a refund failed, so the shopper is still owed it."


def _refunded_taxes() -> Iterator[str]:
    rows = RefundTax.objects.all()
    refunds = Refund.objects.filter(payment__accepted=True).annotate(
        by_rate=sum_of(rows, "refund", "base") + sum_of(rows, "refund", "tax")
    )
    for number in refunds.exclude(amount=F("by_rate")).values_list("order__number", flat=True):
        yield f"Order {number}: a refund does not match its tax by rate."
    excess = Q(refunded_base__gt=F("base")) | Q(refunded_tax__gt=F("tax"))
    for row in with_refunds(OrderTax.objects.select_related("order")).filter(excess):
        yield f"Order {row.order}: more was refunded than was charged for {str(row).lower()}."


def _lines() -> Iterator[str]:
    returns = ReturnRequest.objects
    lines = OrderLine.objects.annotate(
        units=sum_of(RefundLine.objects.all(), "line", "quantity"),
        worth=sum_of(RefundLine.objects.all(), "line"),
        coming=sum_of(returns.filter(status__in=ReturnRequest.OPEN), "line", "quantity"),
        settled=sum_of(returns.filter(status=ReturnRequest.Status.REFUNDED), "line", "quantity"),
    )
    right = Q(refunded=F("units"), refunded_amount=F("worth"), settled__lte=F("refunded"))
    right &= Q(quantity__gte=F("refunded") + F("coming"))
    for number, name in lines.exclude(right).values_list("order__number", "name"):
        yield f"Order {number}: the refunds and returns of {name} do not match its line."


def _withdrawals() -> Iterator[str]:
    """What had left when it was withdrawn from is in returns, and no standard delivery is kept."""
    counted = Withdrawal.objects.annotate(
        units=Sum("lines__shipped"),
        returned=sum_of(ReturnRequest.objects.all(), "withdrawal", "quantity"),
    )
    wrong = counted.exclude(units=F("returned"))
    for number in wrong.values_list("order__number", flat=True):
        yield f"Order {number}: a withdrawal does not match its returns."
    standard = Q(withdrawal=None) | Q(order__standard_shipping__gte=F("order__shipping"))
    kept = Refund.objects.filter(standard, shipping_kept__gt=0)
    for number in kept.values_list("order__number", flat=True):
        yield f"Order {number}: a refund keeps back shipping that it should return."
