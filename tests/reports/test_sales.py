"""Worked figures, through the tool, the page and its CSV."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agentia.staff.reports import upkeep
from agentia.staff.reports.models import Entry, EntryLine, PendingOrder
from agentia.staff.reports.services import journal
from agentia.staff.reports.services.groupings import GROUPINGS
from catalog.models import Brand, Product, StockMove, Variant
from catalog.services import stock
from orders.models import ReturnRequest
from orders.services import fulfilment, gestures, refunds, returns
from tests.giftcards.maison import holding
from tests.helpers import race
from tests.markets.milan import words
from tests.reports.boutique import EVER, at, move_to, pick

REPORTS = "/admin/reports/"
MONEY = ("net", "tax", "refunds")


def send_back(order, line, units=1, **wanted):
    fulfilment.ship(order)
    returns.request(line, reason="Fit", quantity=units, **wanted)
    asked = ReturnRequest.objects.latest("pk")
    returns.receive(asked, restock=True)
    return asked


@pytest.mark.parametrize("worker", [lambda: None, upkeep.run])
def test_every_figure_of_a_small_trade(shop, worker):
    coat = shop.stocked("Coat", 600, cost=200, brand="Alba")
    scarf = shop.stocked("Scarf", 120)
    order = shop.buy((coat, "M", 2), (scarf, "S", 1))
    shop.buy(scarf, paid=False)
    worker()
    Variant.objects.update(cost=1)
    returns.refund(send_back(order, order.lines.first()))
    worker()

    report = shop.report("product")

    totals = ("sales", *MONEY, "delivery", "margin", "marginPercent", "costUnknownFor")
    assert pick([report], *totals) == [
        ("1332.00", "610.00", "122.00", "600.00", "10.00", "300.00", 60.0, "100.00")
    ]
    assert pick([report], "orders", "units", "returned", "returnRate") == [(1, 2, 1, 33.3)]
    assert pick(report["rows"], "name", *MONEY, "margin", "costUnknownFor", "sellThrough") == [
        ("Coat", "500.00", "100.00", "600.00", "300.00", None, 5.0),
        ("Scarf", "100.00", "20.00", "0.00", None, "100.00", 5.3),
        ("Delivery charges", "10.00", "2.00", "0.00", None, None, None),
    ]
    assert pick(shop.report("brand")["rows"][:2], "brand", "net") == [
        ("Alba", "500.00"),
        ("", "100.00"),
    ]
    assert pick(shop.report("size")["rows"][:2], "size", "units", "returned") == [
        ("M", 1, 1),
        ("S", 1, 0),
    ]
    assert pick(shop.report("country")["rows"], "country", "net", "orders") == [("FR", "610.00", 1)]
    assert pick(shop.report("channel")["rows"], "channel", "net") == [("browser", "610.00")]
    page = words(shop.owner.client.get(REPORTS, {"groupBy": "product"}))
    assert (
        "The cost is unknown for €100.00" in page and "Scarf €100.00 €20.00 – Cost unknown" in page
    )


@pytest.mark.parametrize("worker", [lambda: None, upkeep.run])
def test_days_are_the_shops_own_when_its_clocks_or_its_zone_change(shop, worker):
    scarf = shop.stocked("Scarf", 108)
    times = ["03-28 23:59:59", "03-29 00:00", "03-29 23:59:59", "03-30 00:00", "10-25 23:30"]
    for time in times:
        move_to(at(f"2020-{time}"), shop.buy(scarf))
    worker()

    def days(group_by="day", **asked):
        return pick(shop.report(group_by, **asked)["rows"], group_by, "orders")

    assert days() == [("2020-03-28", 1), ("2020-03-29", 2), ("2020-03-30", 1), ("2020-10-25", 1)]
    assert days(**{"from": "2020-03-29", "to": "2020-03-29"}) == [("2020-03-29", 2)]
    assert days("week") == [("2020-03-23", 3), ("2020-03-30", 1), ("2020-10-19", 1)]
    assert days("month") == [("2020-03-01", 4), ("2020-10-01", 1)]
    shop.change(time_zone="Asia/Kathmandu")
    assert days() == [("2020-03-29", 2), ("2020-03-30", 2), ("2020-10-26", 1)]


def test_a_refund_counts_on_its_own_day_and_a_cancellation_is_no_return(shop):
    order = shop.buy(shop.stocked("Scarf", 108, cost=30))
    move_to(at("2020-05-04 12:00"), order)
    since = timezone.now()
    refunds.whole(order, restock=True)
    move_to(at("2020-05-06 12:00"), order, since)
    assert pick(shop.report()["rows"], "day", *MONEY, "margin", "units", "returned") == [
        ("2020-05-04", "100.00", "20.00", "0.00", "60.00", 1, 0),
        ("2020-05-06", "-100.00", "-20.00", "120.00", "-60.00", -1, 0),
    ]


def test_money_that_goes_back_without_its_piece_leaves_the_cost(shop):
    order = shop.buy(shop.stocked("Scarf", 108, cost=30))
    fulfilment.ship(order)
    refunds.note_outside(order.payments.get(), amount=order.total, reference="dashboard")
    assert pick([shop.report()], "net", "units", "returned", "margin") == [("0.00", 0, 0, "-30.00")]


def test_a_piece_that_is_not_back_in_stock_stays_a_cost(shop):
    order = shop.buy((shop.stocked("Scarf", 108, cost=30), "M", 5))
    fulfilment.ship(order)
    line = order.lines.get()
    refunds.by_line(order, {line.pk: 1}, restock=False)
    margins = [shop.report()["margin"]]
    for restock, settle in (
        (True, returns.refund),
        (False, returns.refund),
        (False, returns.replace),
    ):
        asked = returns.request(line, reason="Fit", quantity=1)
        returns.receive(asked, restock=restock)
        settle(asked)
        margins.append(shop.report()["margin"])
    assert margins == ["210.00", "150.00", "60.00", "30.00"]


def test_a_gesture_lowers_each_pieces_sales_and_margin_and_takes_no_unit(shop):
    order = shop.buy(shop.stocked("Coat", 1080, cost=300), shop.stocked("Scarf", 120, cost=40))
    gestures.refund(order, 120_00)
    assert pick(shop.report("product")["rows"][:2], *MONEY, "margin", "units") == [
        ("810.00", "162.00", "108.00", "510.00", 1),
        ("90.00", "18.00", "12.00", "50.00", 1),
    ]


def test_an_exchange_is_a_return_of_one_size_and_a_sale_of_the_other(shop):
    order = shop.buy((shop.stocked("Coat", 600), "M", 2))
    upkeep.run()
    returns.replace(send_back(order, order.lines.get(), exchange_size="S"))
    assert pick(shop.report("size")["rows"][:2], "size", "net", "units", "returned") == [
        ("M", "500.00", 1, 1),
        ("S", "500.00", 1, 0),
    ]


def test_a_gift_card_counts_when_it_is_spent(shop):
    shop.buy(shop.card_product(50))
    assert pick([shop.report("product")], "net", "giftCardsSold", "rows") == [("0.00", "50.00", [])]
    shop.buy(shop.stocked("Scarf", 108), shopper=holding(shop.issue(50)))
    assert shop.report()["sales"] == "120.00"


def test_sales_follow_a_corrected_brand_and_outlast_their_product(shop):
    slugs = [shop.stocked(name, 120, brand="Albaa") for name in ("Cape", "Coat")]
    shop.buy(*slugs)
    upkeep.run()
    Product.objects.get(name="Cape").delete()
    Product.objects.update(brand=Brand.objects.create(name="Alba"))
    assert pick(shop.report("product")["rows"][:2], "productId", "name") == [
        (slugs[1], "Coat"),
        (None, "Cape (deleted)"),
    ]
    assert pick(shop.report("brand")["rows"][:2], "brand") == [("Alba",), ("Albaa",)]


def test_sell_through_is_of_the_stock_that_the_period_had(shop):
    coat, service = shop.stocked("Coat", 600, units=2), shop.piece(60)
    order = shop.buy(coat, service)
    move_to(at("2020-05-04 12:00"), order)
    StockMove._base_manager.filter(reason="sold").update(at=at("2020-05-04 12:00"))
    stock.move({order.lines.first().variant_id: 96}, reason="received")
    then = shop.report("product", to="2020-05-31")
    assert [row.get("sellThrough") for row in (then, *then["rows"])] == [25.0, 25.0, None, None]
    assert shop.report("country")["rows"][0]["sellThrough"] == 1.0


def test_orders_from_before_there_were_reports_are_read_as_they_are_needed(shop, monkeypatch):
    scarf = shop.stocked("Scarf", 108)
    for day in (4, 5, 6, 7):
        move_to(at(f"2020-05-0{day} 12:00"), shop.buy(scarf))
    PendingOrder.objects.all().delete()
    monkeypatch.setattr(journal, "MAX_PENDING", 2)

    def net_and_stored(day):
        return shop.report(**{"from": f"2020-05-0{day}"})["net"], Entry.objects.count()

    assert [net_and_stored(day) for day in (6, 5, 4)] == [
        ("200.00", 0),
        ("300.00", 3),
        ("400.00", 3),
    ]


def test_two_workers_and_a_refund_at_once_count_everything_once(transactional_db, shop):
    order = shop.buy((shop.stocked("Scarf", 108), "M", 2))
    units = {order.lines.get().pk: 1}
    race(upkeep.run, upkeep.run, lambda: refunds.by_line(order, units, restock=True))
    assert shop.report()["net"] == "100.00"
    upkeep.run()
    assert (shop.report()["net"], Entry.objects.count(), journal.pending()) == ("100.00", 2, set())


def test_reading_writes_nothing_and_asks_no_more_for_more_orders(shop):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            for name in GROUPINGS:
                assert shop.owner.client.get(REPORTS, {"groupBy": name}).status_code == 200
        assert {query["sql"].lstrip("(").split()[0] for query in asked} == {"SELECT"}
        return len(asked)

    def trade(name):
        order = shop.buy(shop.stocked(name, 108, brand=name), shop.stocked(name, 60))
        refunds.by_line(order, {order.lines.first().pk: 1}, restock=True)

    trade("First")
    upkeep.run()
    trade("Second")
    few = queries()
    for name in ("Third", "Fourth"):
        trade(name)
    assert queries() <= few


@pytest.mark.parametrize(
    ("model", "field"), [(Entry, "net"), (Entry, "gift_cards"), (EntryLine, "tax")]
)
def test_reconcile_notices_a_wrong_report_and_a_command_repairs_it(shop, model, field):
    shop.buy(shop.stocked("Scarf", 108))
    upkeep.run()
    model.objects.update(**{field: F(field) + 1})
    with pytest.raises(CommandError):
        call_command("reconcile")
    call_command("rebuild_reports")


def test_names_stay_text_in_the_page_and_its_csv(shop):
    shop.buy(shop.stocked("=1+1<script>", 120, cost=40))
    asked = {**EVER, "groupBy": "product"}
    assert "1<script>" not in shop.owner.client.get(REPORTS, asked).text
    assert pick(shop.sheet(REPORTS, **asked), "Product", "Net sales", "Tax", "Margin") == [
        ("'=1+1<script>", "100.00", "20.00", "60.00"),
        ("Delivery charges", "10.00", "2.00", ""),
    ]


def test_the_chart_has_a_column_for_every_day_or_else_each_week_or_month(shop):
    move_to(at("2020-05-04 12:00"), shop.buy(shop.stocked("Scarf", 108)))

    def chart(days):
        last = at("2020-05-04").date()
        asked = {"from": last - timedelta(days=days - 1), "to": last}
        page = shop.owner.client.get(REPORTS, asked)
        columns = page.context["columns"]
        assert page.text.count("<rect") == len(columns.marks) and columns.summary in page.text
        return columns.title, len(columns.marks), columns.marks[-1].value, columns.marks[-1].length

    assert chart(1) == ("Net sales by day", 1, "€100.00", "100.000%")
    assert chart(30)[:2] == ("Net sales by day", 30)
    assert chart(365)[:2] == ("Net sales by week", 53)
    assert shop.owner.client.get(REPORTS, EVER).context["columns"].title == "Net sales by month"


def test_wrong_dates_are_explained_and_an_empty_period_is_no_error(shop):
    backwards = {"from": "2020-02-02", "to": "2020-02-01"}
    assert shop.owner.call("get_sales_report", **backwards)["fields"][0]["field"] == "to"
    assert "cannot come before" in words(shop.owner.client.get(REPORTS, backwards))
    assert "Enter a valid date" in words(shop.owner.client.get(REPORTS, {"to": "2020-02-30"}))
    assert pick([shop.report("size")], *MONEY, "rows") == [("0.00", "0.00", "0.00", [])]
    assert shop.report("product", to="0001-01-01")["rows"] == []
    assert "Nothing was sold" in words(shop.owner.client.get(REPORTS))
