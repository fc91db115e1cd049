"""The desk's summary, against the same figures added up from every row."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agentia.staff.merchandising import upkeep as desk_upkeep
from agentia.staff.merchandising.models import Rules
from agentia.staff.merchandising.services import summary
from agentia.staff.reports import upkeep as reports_upkeep
from catalog import changes
from catalog.models import Brand, Category, Product, Variant
from catalog.services import stock
from orders.models import Order, OrderLine, PaymentMethod, RefundLine
from orders.services import cancelling, fulfilment, paying, refunds
from shop import changelog
from shop.current import visit
from shop.models import Change, Shop
from shop.money import plain
from tests.helpers import BLOUSE, Agent
from tests.merchandising.desk import COWL, DESK, everything, ok, variants
from tests.orders.counter import buy, details
from webmcp.errors import Refusal

TAGS = ["silk", "Evening", " new in", "rare"]


def upkeep():
    with visit():
        reports_upkeep.run()
        desk_upkeep.run()


@pytest.fixture(autouse=True)
def _bank_transfers(demo):
    PaymentMethod.objects.create(code="BANK_TRANSFER", instructions="Sample bank, account 0000")
    upkeep()


class Trade:
    """Each of `STEPS` is something that happens in a shop."""

    STEPS = (
        *("sell", "sell", "sell", "cancel", "expire", "pay", "refund", "count", "edit_variant"),
        *("edit_product", "delete", "set_rules", "set_low_stock", "wait", "wait", "lose_the_log"),
    )

    def __init__(self, seed, monkeypatch):
        self.dice, self.ahead, now = random.Random(seed), timedelta(), timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + self.ahead)

    def any(self, rows):
        return self.dice.choice(list(rows.order_by("pk")))

    def order(self, *statuses):
        orders = Order.objects.filter(is_sample=False, status__in=statuses)
        return self.any(orders) if orders else self.sell()

    def sell(self):
        shopper = Agent()
        for _ in range(2):
            variant = self.any(Variant.objects.filter(product__published=True, stock__gte=4))
            item = {"productId": variant.product.slug, "size": variant.size}
            ok(shopper.call("add_to_cart", **item, quantity=self.dice.randint(1, 2)))
        method = self.dice.choice(["DEMO_CARD", "BANK_TRANSFER"])
        asked = details(paymentMethod=method, email=f"{self.dice.random()}@example.com")
        with patch.object(self, "ahead", timedelta()):  # new rows are stamped by the real clock
            result = ok(shopper.confirm("create_order", **asked, couponCode="WELCOME10"))
        return Order.objects.get(number=result["order"]["orderId"])

    def cancel(self):
        cancelling.cancel(self.order("PENDING", "PROCESSING"))

    def expire(self):
        cancelling.expire(self.order("PENDING"))

    def pay(self):
        paying.mark_paid(self.order("PENDING", "CANCELLED"))

    def refund(self):
        order = self.order("PROCESSING")
        units = {line.pk: line.left for line in order.lines.all()[: self.dice.randint(1, 2)]}
        refunds.by_line(order, units, restock=self.dice.random() < 0.5)

    def count(self):
        stock.count(self.any(Variant.objects).pk, stock=self.dice.choice([0, 2, 300, 70_000]))

    def edit_variant(self):
        variant = self.any(Variant.objects)
        variant.cost = self.dice.choice([None, self.dice.randrange(10**7)])
        variant.tracked = self.dice.random() < 0.7
        variant.save()

    def edit_product(self):
        product = self.any(Product.objects)
        product.published = self.dice.random() < 0.6
        product.tags = ",".join(self.dice.sample(TAGS, 2))
        product.brand, product.category = self.any(Brand.objects), self.any(Category.objects)
        product.save()

    def delete(self):
        line = OrderLine.objects.exclude(variant=None).latest("pk")
        self.dice.choice([line.product, line.variant, line.product.variants.all()]).delete()

    def set_rules(self):
        limits = {"weeks": self.dice.randint(1, 12), "slow_up_to": self.dice.randint(0, 5)}
        Rules.objects.update_or_create(pk=1, defaults=limits)

    def set_low_stock(self):
        shop = Shop.objects.get()
        shop.low_stock = self.dice.randint(0, 6)
        shop.save()

    def wait(self):
        self.ahead += timedelta(hours=self.dice.randint(1, 150))

    def lose_the_log(self):
        self.count()
        Change.objects.filter(revision__lt=changelog.latest()).delete()


def check(staff, dice):
    rules, sold, revenue = Rules.current(), Counter(), 0
    today = timezone.localtime(timezone=ZoneInfo(Shop.objects.get().time_zone))
    start = today.replace(hour=0, minute=0, second=0) - timedelta(weeks=rules.weeks, days=-1)
    paid = OrderLine.objects.filter(order__payments__accepted=True)
    for line in paid.filter(order__payments__received_at__gte=start):
        sold[line.product_id] += line.quantity
        revenue += line.amount - line.discount
    for part in RefundLine.objects.filter(refund__made_at__gte=start):  # each of a whole line
        sold[part.line.product_id] -= part.quantity
        revenue -= part.line.amount - part.line.discount
    published = Product.objects.filter(published=True).select_related("brand", "category")
    pieces = [piece for piece in published.prefetch_related("variants") if piece.variants.all()]
    held = [variant for piece in pieces for variant in piece.variants.all() if variant.tracked]

    def band(piece):
        units = sold[piece.pk]
        return "slow" if units <= rules.slow_up_to else "steady" if units < 16 else "strong"

    expected = {
        "products": len(pieces),
        "sellers": {"slow": 0, "steady": 0, "strong": 0} | Counter(map(band, pieces)),
        "unitsInStock": sum(variant.stock for variant in held),
        "stockAtCost": plain(sum(variant.stock * (variant.cost or 0) for variant in held)),
        "unitsSold": sold.total(),
        "revenue": plain(revenue),
    }
    result = staff.call("get_store_summary")
    assert {key: result[key] for key in expected} == expected

    def filing(piece):
        tags = [("tag", tag.strip().lower()) for tag in piece.tags.split(",")]
        groups = {"seller": band(piece), "brand": piece.brand.name, "category": piece.category.name}
        return [*tags, *groups.items()]

    wanted = dice.sample(filing(dice.choice(pieces)), dice.randint(0, 2))
    matching = [piece for piece in pieces if set(dict(wanted).items()) <= set(filing(piece))]
    matching.sort(key=lambda piece: (sold[piece.pk], piece.pk))
    listed = everything(staff, "list_products", "products", **dict(wanted))
    assert [(p["productId"], p["sold"]) for p in listed] == [(p.slug, sold[p.pk]) for p in matching]

    level = Shop.objects.get().low_stock
    low = sorted((v for v in held if v.stock <= level), key=lambda v: (v.stock, -v.sold, v.pk))
    assert staff.client.get("/admin/").context["low_stock"] == (len(low), low[:6])


@pytest.mark.parametrize("seed", range(3))
def test_figures_equal_a_plain_count_after_random_trade(staff, monkeypatch, seed):
    trade = Trade(seed, monkeypatch)
    for step in trade.dice.sample(Trade.STEPS * 2, len(Trade.STEPS) * 2):
        with suppress(Refusal):
            getattr(trade, step)()
        check(staff.sign_in("staff@example.com"), trade.dice)
        if trade.dice.random() < 0.4:
            upkeep()


def units_sold(staff):
    return staff.call("get_store_summary")["unitsSold"]


@pytest.mark.parametrize("gone", [None, Variant, Product])
def test_a_cancellation_that_moves_no_stock_still_leaves_the_sales(staff, gone):
    before, order = units_sold(staff), buy(Agent())
    line = order.lines.get()
    if gone:
        gone.objects.get(pk=line.variant_id if gone is Variant else line.product_id).delete()
    assert units_sold(staff) == before + 1
    refunds.by_line(order, {line.pk: 1}, restock=False)
    assert units_sold(staff) == before


def test_a_late_payment_brings_an_expired_sale_back(staff):
    before, order = units_sold(staff), buy(Agent(), paymentMethod="BANK_TRANSFER")
    cancelling.expire(order)
    assert units_sold(staff) == before
    paying.mark_paid(order)
    assert units_sold(staff) == before + 1


@pytest.mark.parametrize("block", [transaction.atomic, changes.changing])
def test_figures_read_in_a_transaction_go_when_it_is_rolled_back(staff, block):
    before, variant = staff.call("get_store_summary")["unitsInStock"], variants(COWL).first()
    with suppress(ZeroDivisionError), block():
        stock.move({variant.pk: 7}, reason="received")
        assert staff.call("get_store_summary")["unitsInStock"] == before + 7
        raise ZeroDivisionError
    assert staff.call("get_store_summary")["unitsInStock"] == before


def test_a_change_to_too_many_products_for_one_query_is_followed_too(staff, monkeypatch):
    staff.call("get_store_summary")
    monkeypatch.setattr(summary, "MAX_IDS", 3)
    monkeypatch.setattr(summary, "WRITE_BATCH", 25)
    Variant.objects.update(cost=100)
    changes.touch(Product.objects.values_list("pk", flat=True))
    check(staff, random.Random(0))
    upkeep()
    check(staff, random.Random(0))


def test_figures_hold_when_the_worker_stops_halfway_or_writes_during_a_read(staff, monkeypatch):
    def once(name, interruption):
        usual = getattr(summary, name)

        def interrupted(*arguments):
            monkeypatch.setattr(summary, name, usual)
            interruption()
            return usual(*arguments)

        monkeypatch.setattr(summary, name, interrupted)

    buy(Agent())
    once("_stored", upkeep)
    check(staff, random.Random(0))
    buy(Agent())
    Change.objects.filter(revision__lt=changelog.latest()).delete()
    once("_holds", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        upkeep()
    check(staff, random.Random(0))
    upkeep()
    check(staff, random.Random(0))


def test_a_visit_and_an_idle_round_write_nothing(staff):
    buy(Agent())
    with CaptureQueriesContext(connection) as visiting:
        staff.client.get(DESK)
    upkeep()
    with CaptureQueriesContext(connection) as idling:
        upkeep()
    verbs = {query["sql"].split()[0] for query in [*visiting, *idling]}
    assert "SELECT" in verbs and not verbs & {"INSERT", "UPDATE", "DELETE"}


def takings(staff):
    """Gives the shop's revenue in cents and its units, and the units of the blouse."""
    whole = staff.call("get_store_summary")
    [blouse] = staff.call("list_products", query=BLOUSE)["products"]
    return int(whole["revenue"].replace(".", "")), whole["unitsSold"], blouse["sold"]


def test_an_order_counts_once_it_is_paid_and_until_it_is_refunded(staff):
    revenue, units, sold = before = takings(staff)
    order = buy(Agent(), "MMM", paymentMethod="BANK_TRANSFER", couponCode="WELCOME10")
    upkeep()
    assert takings(staff) == before
    version = staff.client.get(f"{DESK}version/").text
    paying.mark_paid(order)
    assert takings(staff) == (revenue + 505_00, units + 3, sold + 3)
    assert staff.client.get(f"{DESK}version/").text != version
    upkeep()
    refunds.by_line(order, {order.lines.get().pk: 1}, restock=False)
    assert takings(staff) == (revenue + 336_67, units + 2, sold + 2)


def test_a_refund_of_an_amount_lowers_revenue_and_the_last_of_it_takes_the_units(staff):
    revenue, units, sold = before = takings(staff)
    payment = buy(Agent()).payments.get()
    fulfilment.ship(payment.order)  # or the last refund would cancel it
    half = payment.amount // 2
    upkeep()
    refunds.note_outside(payment, amount=half, reference="first")
    assert takings(staff) == (revenue + 92_50, units + 1, sold + 1)
    upkeep()
    last = refunds.note_outside(payment, amount=half, reference="second")
    assert takings(staff) == before
    upkeep()
    last.delete()  # as when a lost dispute is won after all
    assert takings(staff) == (revenue + 92_50, units + 1, sold + 1)


def test_a_visit_adds_up_only_the_products_that_changed(staff):
    def sums():
        with CaptureQueriesContext(connection) as queries:
            staff.client.get(DESK)
        return [query["sql"] for query in queries if "SUM(" in query["sql"]]

    sums()
    assert len(sums()) == 1  # the sales of the pieces on the page
    pk = buy(Agent()).lines.get().product_id
    again = sums()
    assert (len(again), sum(f'"product_id" IN ({pk})' in sql for sql in again)) == (3, 2)


def test_a_tag_is_offered_while_a_piece_on_sale_has_it(staff):
    piece = Product.objects.get(slug=COWL)
    piece.tags = "Rare"
    for piece.published in (True, False):
        piece.save()
        assert staff.call("list_products", tag="rare")["success"] is piece.published


@pytest.mark.parametrize(
    ("query", "slugs"),
    [("Blouses garnet BOW", [BLOUSE]), (COWL, [COWL]), ("obal cow", [COWL]), ("zebra", [])],
)
def test_pieces_are_found_by_words_slug_or_parts_of_words(staff, query, slugs):
    found = staff.call("list_products", query=query)["products"]
    assert [piece["productId"] for piece in found] == slugs
