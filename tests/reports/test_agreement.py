"""After any trade, every grouping agrees to the cent with the invoices and credit notes."""

import random
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest
from django.db.models import F, Sum
from django.utils import timezone

from agentia.operations import queue
from agentia.staff.reports import upkeep
from agentia.staff.reports.services.groupings import GROUPINGS
from cart.models import Coupon
from catalog import shelf
from catalog.models import TaxClass, Variant
from orders.models import Document, Order, OrderLine
from orders.services import editing, fulfilment, gestures, payment_links, refunds, returns
from orders.stripe import disputes
from shop import money
from shop.models import Market
from tests.giftcards.maison import holding
from tests.invoices.books import PARIS, ZURICH, exported
from tests.reports.boutique import EVER, ZONE, at, move_to
from webmcp.errors import Refusal

TOKYO = {"country": "JP", "zipCode": "100-0001", "city": "Tokyo"}
COLUMNS = ("Net sales", "Tax", "Refunds with tax")


class Trade:
    STEPS = (
        *("sell", "sell", "sell_abroad", "sell_abroad", "sell_with_card", "pay_by_card"),
        *("sell_at_counter", "add", "remove", "gesture", "gesture", "refund", "refund_outside"),
        *("send_back", "exchange", "change_terms"),
    )

    def __init__(self, shop, seed):
        self.shop, self.dice, self.now = shop, random.Random(seed), at("2020-03-24 09:00")
        children = TaxClass.objects.create(name="Children")
        shop.rate("FR", "5.5", tax_class=children.pk)
        self.slugs = [
            shop.stocked("Coat", "333.33", cost=120, brand="Alba", units=99),
            shop.stocked("Scarf", "19.99", brand="Brume", units=99),
            shop.stocked("Bonnet", "47.47", cost="9.99", units=99, tax_class=children),
        ]
        self.card = shop.card_product(50)
        Coupon.objects.create(code="SEVEN", percent=7)
        for country, currency, rate in (("CH", "CHF", "0.9371"), ("JP", "JPY", "163.27")):
            terms = {"currency": currency, "rate": Decimal(rate), "rounding": "0"}
            Market.objects.create(name=country, countries=[country], **terms)
        shop.rate("CH", "8.1")

    def take(self, step):
        """Take a step some hours after the last, and date what it wrote accordingly."""
        self.now += timedelta(hours=self.dice.randint(1, 20))
        since = timezone.now()
        with suppress(Refusal):
            getattr(self, step)()
        moved = Order.objects.filter(payments__received_at__gte=since)
        for order in (moved | Order.objects.filter(refunds__made_at__gte=since)).distinct():
            move_to(self.now, order, since)

    def items(self):
        slugs = self.dice.sample(self.slugs, self.dice.randint(1, 3))
        return [(slug, self.dice.choice("SM"), self.dice.randint(1, 3)) for slug in slugs]

    def line(self, *statuses):
        lines = OrderLine.objects.filter(order__status__in=statuses, refunded__lt=F("quantity"))
        lines = list(lines.filter(gift_card=False))
        return self.dice.choice(lines) if lines else self.sell().lines.first()

    def sell(self, *more, where=PARIS, **how):
        coupon = {"couponCode": "SEVEN"} if self.dice.random() < 0.6 else {}
        return self.shop.buy(*self.items(), *more, **where, **coupon, **how)

    def sell_abroad(self):
        self.sell(where=self.dice.choice([ZURICH, TOKYO]))

    def sell_with_card(self):
        self.sell(self.card)

    def pay_by_card(self):
        self.sell(shopper=holding(self.shop.issue(20)))

    def sell_at_counter(self):
        variant = self.dice.choice(list(Variant.objects.filter(tracked=True).order_by("pk")))
        sale = {"channel": "counter", "paymentMethod": "CASH"}
        items = [{"variantId": str(variant.pk), "quantity": 2}]
        assert self.shop.owner.confirm("sell_to_client", items=items, **sale)["success"]

    def add(self):
        [piece] = shelf.current().pieces([self.line("PROCESSING").product_id])
        added = editing.add(self.line("PROCESSING").order, piece, piece.items[0], 1)
        payment_links.pay_in_person(added, method="CASH")

    def remove(self):
        editing.remove(self.line("PROCESSING"), 1)

    def gesture(self):
        order = self.line("PROCESSING", "SHIPPED", "DELIVERED").order
        gestures.refund(order, self.dice.randint(1, 1 + gestures.most(order) // 3))

    def refund(self):
        line = self.line("PROCESSING", "SHIPPED", "DELIVERED")
        shipping = self.dice.random() < 0.5
        refunds.by_line(line.order, {line.pk: line.left}, shipping=shipping, restock=True)

    def refund_outside(self):
        payment = self.line("PROCESSING", "SHIPPED").order.payments.get()
        amount = self.dice.choice([payment.amount // 3, payment.amount])
        refunds.note_outside(payment, amount=amount, reference=f"at-{self.now}")

    def received(self):
        line = self.line("PROCESSING")
        fulfilment.ship(line.order)
        asked = returns.request(line, reason="Fit", quantity=1)
        returns.receive(asked, restock=True)
        return asked

    def send_back(self):
        returns.refund(self.received())

    def exchange(self):
        returns.replace(self.received(), size=self.dice.choice("SM"))

    def change_terms(self):
        Variant.objects.exclude(cost=None).update(cost=F("cost") + 7)
        for market in Market.objects.all():
            market.rate *= Decimal("1.1")
            market.save()


def in_euros(amount, order):
    euros = money.to_major(amount, order.currency) / order.exchange_rate
    return euros.quantize(Decimal("0.01"), ROUND_HALF_UP)


def documented(key):
    """Add up the issued documents, less the gift cards on them."""
    found = defaultdict(Counter)
    for document in Document.objects.select_related("order"):
        for rate in (rate for rate in document.content["rates"] if not rate.get("gift_cards")):
            net, tax = (in_euros(rate[name], document.order) for name in ("base", "tax"))
            amounts = (-net, -tax, net + tax) if document.is_credit else (net, tax, 0)
            found[key(document)].update(dict(zip(COLUMNS, amounts, strict=True)))
    return nonzero(found)


def reported(rows, key):
    found = defaultdict(Counter)
    for row in rows:
        found[key(row)].update({name: Decimal(row[name]) for name in COLUMNS})
    return nonzero(found)


def nonzero(groups):
    return {key: dict(sums) for key, sums in groups.items() if any(sums.values())}


@pytest.mark.parametrize(("seed", "tax_included"), [(1, True), (2, False)])
def test_reports_equal_the_documents_after_random_trade(shop, seed, tax_included):
    shop.change(prices_include_tax=tax_included)
    trade = Trade(shop, seed)
    for step in trade.dice.sample(Trade.STEPS, len(Trade.STEPS)):
        trade.take(step)
        if trade.dice.random() < 0.4:
            upkeep.run()
    queue.drain()

    sheets = {name: shop.sheet("/admin/reports/", **EVER, groupBy=name) for name in GROUPINGS}

    for name, rows in sheets.items():
        assert reported(rows, lambda row: "all") == documented(lambda document: "all"), name
    for name, key in {
        "day": lambda document: str(document.paid_at.astimezone(ZONE).date()),
        "country": lambda document: document.order.country.code,
        "channel": lambda document: document.order.channel,
    }.items():
        assert reported(sheets[name], lambda row: row["Key"]) == documented(key), name
    kept = OrderLine.objects.filter(order__payments__accepted=True).exclude(unit_cost=None)
    cost = kept.aggregate(sum=Sum((F("quantity") - F("refunded")) * F("unit_cost")))["sum"]
    assert sum(Decimal(row["Cost"]) for row in sheets["product"]) == money.to_major(cost, "EUR")
    upkeep.run()
    assert shop.sheet("/admin/reports/", **EVER, groupBy="size") == sheets["size"]


def test_a_refund_that_a_dispute_splits_is_converted_as_its_one_credit_note_is(shop):
    Market.objects.create(name="CH", countries=["CH"], currency="CHF", rate=3, rounding="0")
    order = shop.buy(shop.stocked("Scarf", 120), **ZURICH)
    gestures.refund(order, 2_00)
    lost = {"id": "dp_1", "status": "lost", "amount": 1_00}  # €0.33 twice, where the note has €0.67
    disputes.follow(order.payments.get(), lost)
    queue.drain()
    assert order.refunds.count() == 2 and shop.report()["refunds"] == "0.67"
    assert exported("payments", columns="Net in EUR")[1:] == ["-0.33", "-0.34"]


def test_each_product_has_the_sums_of_its_lines_on_the_documents(shop):
    trade = Trade(shop, 3)
    for step in ("sell", "sell", "send_back", "remove", "refund"):
        trade.take(step)
    queue.drain()
    lines = defaultdict(Counter)
    for document in Document.objects.all():
        for line in document.content["lines"]:
            net, tax = (money.to_major(line[name], "EUR") for name in ("net", "tax"))
            amounts = (-net, -tax, net + tax) if document.is_credit else (net, tax, 0)
            name = line.get("name", "Delivery charges")
            lines[name].update(dict(zip(COLUMNS, amounts, strict=True)))
    rows = shop.sheet("/admin/reports/", **EVER, groupBy="product")
    assert reported(rows, lambda row: row["Product"]) == nonzero(lines)
