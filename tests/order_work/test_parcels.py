"""An order that leaves in parts."""

from datetime import timedelta

from django.utils import timezone

from orders.models import Order, ReturnRequest, Shipment
from orders.services import withdrawal_rights
from tests.invoices.books import ZURICH, assert_says, numbers
from tests.order_work.bench import refunds, text_of
from tests.orders.counter import emails, refund, said


def test_each_parcel_has_its_lines_tracking_mail_and_slip(bench):
    order = bench.order(bench.blouse, bench.scarf, bench.scarf)
    assert bench.ship(order, "A1", blouse=1, scarf=1) == "Shipped a part."
    assert bench.ship(order, "A1", blouse=1, scarf=1) == "Shipped a part."  # sent twice
    assert "has 1 left to ship" in bench.ship(order, "B2", scarf=2)
    assert 'value="B2"' in bench.page(order).text
    assert "at least one piece" in bench.ship(order, "B2", scarf=0)
    assert_says(bench.her_page(order), "Partly shipped", "Parcel 1", "A1", "1 still to be sent")
    told = bench.shopper.call("get_order_details", orderId=order.number)["order"]
    assert (told["status"], told["partlyShipped"]) == ("PROCESSING", True)
    assert "Parcel 2" in (slip := text_of(bench.page(order, "slip/"))) and bench.blouse not in slip

    assert bench.step(order, "ship", trackingNumber="B2") == "Marked shipped."
    first, second = emails(order.email)[-2:]
    assert first.subject == f"Part of order {order} is on its way"
    assert_says(first.body, f"1 × {bench.blouse}", "tracking-id=A1", "The rest follows")
    assert "B2" in second.body and bench.blouse not in second.body
    told = bench.shopper.call("get_order_details", orderId=order.number)["order"]
    assert [(p["tracking"], len(p["lines"])) for p in told["parcels"]] == [("DHL A1", 2), ("B2", 1)]
    assert bench.blouse in text_of(bench.page(order, f"slip/?parcel={order.shipments.first().pk}"))
    assert bench.page(order, "slip/?parcel=0").status_code == 404
    assert (order.status, numbers(order)) == ("SHIPPED", [("INV-0001", 66200)])


def test_cancelling_a_partly_shipped_order_takes_only_the_rest(bench):
    order = bench.order(bench.blouse, bench.scarf, bench.scarf)
    bench.ship(order, scarf=1)
    reply = bench.shopper.reply("cancel_order", orderId=order.number)
    assert_says(reply["confirm"]["html"], "Cancel the rest", "€550.00")
    assert bench.shopper.click(reply["confirm"]["url"])["order"]["status"] == "SHIPPED"
    bench.shopper.client.post(f"{order.get_absolute_url()}cancel/")
    assert (refunds(order), bench.stock(bench.blouse), bench.stock(bench.scarf)) == ([55000], 5, 4)
    assert "Do not ship them" in "".join(sent.body for sent in emails("owner@example.com"))


def test_only_what_has_left_is_returned_and_only_the_rest_is_changed(bench):
    order = bench.order(bench.blouse, bench.scarf, bench.scarf)
    bench.ship(order, scarf=1)
    blouse, scarf = (str(line.pk) for line in order.lines.all())
    call = bench.shopper.call
    assert "not been shipped" in call("request_return", lineId=blouse, reason="Fit")["message"]
    assert "is shipped" in call("change_order_item", lineId=scarf, size="S")["message"]
    assert bench.shopper.confirm("change_order_item", lineId=blouse, size="S")["success"]
    asked = bench.shopper.confirm("request_return", lineId=scarf, reason="Fit", exchangeSize="S")
    assert asked["return"]["quantity"] == 1

    row = ReturnRequest.objects.get().pk
    bench.step(order, "receive", row=row, restock="on")
    bench.step(order, "replace", row=row, carrier="UPS", trackingNumber="1Z9")
    link = "https://www.ups.com/track?tracknum=1Z9"
    assert link in emails(order.email)[-1].body
    assert link in bench.shopper.client.get(order.get_absolute_url()).text
    assert [(line.size, line.to_send) for line in order.lines.all()] == [
        ("S", 1),
        ("M", 1),
        ("S", 0),
    ]


def test_a_withdrawal_refunds_what_has_not_left_and_expects_the_rest_back(bench):
    order = bench.order(bench.blouse, bench.scarf, bench.scarf)
    bench.ship(order, scarf=1)
    made = bench.shopper.confirm("withdraw_from_order", orderId=order.number)
    assert (made["withdrawal"]["refund"], made["order"]["status"]) == ("662.00", "SHIPPED")
    assert (refunds(order), ReturnRequest.objects.get().quantity) == ([55000], 1)
    bench.step(order, "settle_withdrawal", row=order.withdrawals.get().pk, restock="on")
    assert (refunds(order), bench.stock(bench.scarf)) == ([55000, 11200], 5)


def test_the_time_to_withdraw_runs_from_the_last_parcel(bench):
    order, long_ago = bench.order(bench.blouse, bench.scarf), timezone.now() - timedelta(days=400)
    bench.ship(order, scarf=1)
    bench.step(order, "deliver")
    Shipment.objects.update(shipped_at=long_ago, delivered_at=long_ago)
    Order.objects.update(shipped_at=long_ago)
    order.refresh_from_db()
    assert order.status == "PROCESSING" and withdrawal_rights.may_withdraw(order)
    bench.ship(order)
    assert (order.status, withdrawal_rights.last_day(order)) == ("SHIPPED", None)
    bench.step(order, "arrive", row=order.shipments.last().pk)
    assert order.status == "DELIVERED" and order.delivered_at == order.shipments.last().delivered_at


def test_refunding_all_restocks_what_has_not_left_and_asks_about_the_rest(bench):
    order = bench.order(bench.scarf, bench.scarf)
    bench.ship(order, scarf=1)
    assert "pieces that left back with you" in text_of(bench.page(order, "change/?ask=refund"))
    refund(bench.owner, order, whole="on", restock="false")
    assert (refunds(order), bench.stock(bench.scarf)) == ([21200], 4)


def test_each_parcel_has_a_customs_invoice_and_they_add_up(bench):
    order = bench.order(bench.blouse, bench.scarf, bench.scarf, **ZURICH)
    bench.ship(order, "A1", scarf=1)
    first, rest = (
        bench.page(order, f"customs/{query}").getvalue().decode()
        for query in (f"?parcel={order.shipments.get().pk}", "")
    )
    assert_says(first, f"{order}/1", "DHL A1", "('Total, EUR', '€95.33')")
    assert_says(rest, f"{order}/2", "('Shipping', '€0.00')", "('Total, EUR', '€458.33')")
    assert order.total == 9533 + 45833 and bench.blouse not in first


def test_the_list_ships_the_rest_and_an_older_tab_ships_nothing(bench):
    order = bench.order(bench.scarf, bench.scarf, bench.scarf)
    old = bench.revision(order)
    bench.ship(order, scarf=1)
    again = {f"line{order.lines.get().pk}": 1, "revision": old}
    assert "has changed since" in bench.step(order, "ship", **again)

    def act(action):
        chosen = {"action": action, "_selected_action": order.pk, "confirmed": "yes"}
        return said(bench.owner.client.post("/admin/orders/order/", chosen))

    assert "Left out" in act("cancel_orders")
    act("mark_shipped")
    act("mark_delivered")
    parcels = order.shipments.all()
    assert [(p.lines.get().quantity, bool(p.delivered_at)) for p in parcels] == [
        (1, True),
        (2, True),
    ]
