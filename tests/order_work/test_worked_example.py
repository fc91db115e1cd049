"""Two orders that go through every job, with each figure worked out apart from the code."""

import csv
import io
from decimal import Decimal

from agentia.staff.reports.services.groupings import GROUPINGS
from cart.models import Coupon
from shop.models import Market
from tests.giftcards.maison import balances, holding
from tests.invoices.books import ZURICH, assert_says, numbers
from tests.order_work.bench import refunds
from tests.order_work.test_editing import add, pay_by_link
from tests.orders.counter import emails

EVER = {"from": "2000-01-01", "to": "2999-12-31"}


def reported(bench):
    """Return net, tax and refunds, which every grouping and its spreadsheet must add up to."""
    total = bench.tool("get_sales_report", **EVER)
    figures = [total[name] for name in ("net", "tax", "refunds")]
    for name in GROUPINGS:
        rows = bench.tool("get_sales_report", **EVER, groupBy=name)["rows"]
        sheet = bench.owner.client.get("/admin/reports/", EVER | {"groupBy": name, "csv": ""})
        saved = list(csv.DictReader(io.StringIO(sheet.getvalue().decode("utf-8-sig"))))
        for found, columns in (
            (rows, ("net", "tax", "refunds")),
            (saved, ("Net sales", "Tax", "Refunds with tax")),
        ):
            assert [str(sum(Decimal(row[c]) for row in found)) for c in columns] == figures, name
    return figures


def test_euros_with_a_code_and_a_gift_card(bench):
    Coupon.objects.create(code="TEN", percent=10)
    shopper = holding(bench.maison.issue(100))
    # 405 + 90 at 20%, 49.50 at 10%, and 12 of shipping: 10.91 at 20% and 1.09 at 10%.
    order = bench.order(bench.blouse, bench.scarf, bench.book, couponCode="TEN", shopper=shopper)
    assert (order.total, order.tax, order.due) == (55650, 8432 + 460, 45650)
    add(bench, order, bench.scarf)
    pay_by_link(bench, added := bench.addition(order))
    bench.ship(order, "A1", blouse=1)
    bench.tool("refund_order", order, amount="54.45")  # a tenth of each piece: 8.25 + 0.45 of tax
    bench.step(order, "remove_line", lineId=bench.line(order, bench.book).pk)  # 4.05 of tax
    assert (refunds(order), balances()) == ([5445, 4455], [9900])
    assert reported(bench) == ["456.33", "91.17", "99.00"]

    made = shopper.confirm("withdraw_from_order", orderId=order.number)["withdrawal"]
    assert made["refund"] == "547.50"
    bench.step(order, "settle_withdrawal", row=order.withdrawals.get().pk, restock="on")
    assert [total for _, total in numbers(order)] == [55650, 5445, 4455, 8100, 37650]
    assert [total for _, total in numbers(added)] == [9000, 9000]
    said = " ".join(sent.body for sent in emails(order.email))
    assert_says(said, "€54.45", "€44.55", "€457.50", "€90.00", "€376.50")
    assert (reported(bench), balances()) == (["0.00", "0.00", "646.50"], [10000])


def test_francs_with_a_code(bench):
    terms = {"currency": "CHF", "rate": Decimal("0.96"), "rounding": "0"}
    Market.objects.create(name="Switzerland", countries=["CH"], **terms)
    Coupon.objects.create(code="TEN", percent=10)
    # Without French tax the blouse is €375, or 360 francs.
    order = bench.order(bench.blouse, bench.blouse, couponCode="TEN", **ZURICH)
    assert (order.currency, order.total - order.shipping, order.tax) == ("CHF", 64800, 0)
    add(bench, order, bench.blouse)
    pay_by_link(bench, added := bench.addition(order))
    bench.ship(order)
    bench.tool("refund_order", order, amount=48)
    bench.tool("refund_order", order, lines=[{"lineId": str(order.lines.get().pk), "quantity": 1}])
    assert (added.total, refunds(order)) == (32400, [4800, 30000])
    shipping = (Decimal(order.shipping) / 96).quantize(Decimal("0.01"))
    assert reported(bench) == [str(650 + shipping), "0.00", "362.50"]
