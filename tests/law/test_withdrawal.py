from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch

import pytest
from django.test import Client
from django.utils import timezone

from cart.models import Coupon
from catalog.models import Variant
from orders.models import Order, ReturnRequest, Withdrawal
from shop import formats, money
from tests.helpers import Agent
from tests.law.boutique import BERLIN, EMAIL, LONDON, NEW_YORK, words
from tests.orders.counter import emails, refund, state, work
from tests.tax.house import refunded_by_rate

HERE = "Withdraw from contract here"


def statement(order, **more):
    return {"name": "Sample Shopper", "order": order.number, "email": EMAIL} | more


def withdraw(order, *quantities, key="form"):
    """Confirm as someone who holds no link to the order, and return the page that follows."""
    lines = zip(order.lines.all(), quantities, strict=False)
    data = statement(order, key=key, **{f"line{line.pk}": units for line, units in lines})
    return words(Client().post("/withdraw/confirm/", data, follow=True).text)


def settle(shop, order):
    for withdrawal in order.withdrawals.all():
        if withdrawal.awaits_refund:
            work(shop.owner, order, "settle_withdrawal", row=withdrawal.pk, restock="on")


def refunds(order):
    return list(order.refunds.order_by("pk").values_list("amount", "shipping"))


def test_a_guest_withdraws_and_gets_the_standard_delivery_back(milan, client):
    order = milan.order((450, 1), (100, 2), shippingMethod="Express")
    assert HERE in words(client.get("/").text)
    assert HERE in words(milan.shopper.client.get(order.get_absolute_url()).text)
    typed = statement(order, email=" Guest@Example.com ")
    typed["order"] = f"#{order.number.lower().replace('-', ' ')}"
    page = words(client.post("/withdraw/", typed).text)
    assert "Shipping €12.00 Refund €662.00" in page and "Confirm withdrawal" in page
    assert "€18.00 that you paid above standard" in page and "Example Street" not in page
    assert not Withdrawal.objects.exists()

    for _ in "twice":
        assert "Refund €662.00" in withdraw(order, 1, 2)
    made = Withdrawal.objects.get()
    (sent,) = [mail.body for mail in emails() if "withdrawal" in mail.subject]
    for fact in (formats.moment(made.made_at), "Sample Shopper", "2 × piece-1, M", "€662.00"):
        assert fact in sent
    deadline = timezone.localdate() + timedelta(days=14)
    staff_page = milan.owner.client.get(f"/admin/orders/order/{order.pk}/change/").text
    assert f"Refund by {formats.date(deadline)}" in staff_page
    assert "Withdrawals to refund" in milan.owner.client.get("/admin/").text

    settle(milan, order)
    assert refunds(order) == [(66200, 1200)]
    assert refunded_by_rate(order) == {22: ("542.63", "119.37")}
    owed = "/admin/orders/withdrawal/?waiting=refund"
    assert order.number in milan.owner.client.get(owed).text
    work(milan.owner, order, "paid_back", row=order.refunds.get().pk)
    assert order.number not in milan.owner.client.get(owed).text
    assert refund(milan.owner, order, shipping="on") == "Refunded €18.00."


def test_a_withdrawal_in_two_steps_refunds_delivery_and_its_added_tax_with_the_second(new_york):
    order = new_york.order((33.33, 3), to=BERLIN, shippingMethod="Express")
    assert "Refund $39.99" in withdraw(order, 1)
    assert "at most 2" in withdraw(order, 3, key="second")
    assert "Refund $94.40" in withdraw(order, 2, key="second")
    assert "already withdrawn" in withdraw(order, key="third")
    for asked in ReturnRequest.objects.order_by("pk"):
        work(new_york.owner, order, "receive", row=asked.pk)
        assert "owed a refund" in work(new_york.owner, order, "replace", row=asked.pk)
        work(new_york.owner, order, "refund_return", row=asked.pk)
    assert refunds(order) == [(3999, 0), (9440, 1440)]


def test_before_shipping_a_withdrawal_is_refunded_at_once_with_all_its_delivery(milan):
    order = milan.order((100, 2), steps=["mark_paid"], shippingMethod="Express")
    withdraw(order, 1)
    assert (state(order), refunds(order)) == ("PROCESSING", [(10000, 0)])
    assert "Do not ship these pieces" in "".join(m.body for m in emails("shop@example.com"))
    assert "Refund €130.00" in withdraw(order, key="second")
    assert (state(order), refunds(order)[1]) == ("CANCELLED", (13000, 3000))


def test_an_unpaid_order_is_cancelled_or_costs_only_what_she_keeps(milan):
    whole, part = (milan.order((450, 1), (100, 3), steps=[]) for _ in range(2))
    coat = part.lines.first()
    Variant.objects.filter(pk=coat.variant_id).update(tracked=True)
    withdraw(whole)
    assert (state(whole), refunds(whole)) == ("CANCELLED", [])
    sent = statement(part, key="form", **{f"line{line.pk}": 1 for line in part.lines.all()})
    assert "Left to pay €212.00" in words(Client().post("/withdraw/", sent).text)
    for _ in "twice":
        page = Client().post("/withdraw/confirm/", sent, follow=True).text
        assert "Its total is now €212.00" in words(page) and coat.name in page
    mail = [mail.body for mail in emails() if "withdrawal" in mail.subject][-1]
    assert "Left to pay: €212.00" in mail and "send the pieces back" not in mail
    assert Variant.objects.get(pk=coat.variant_id).stock == 1
    work(milan.owner, part, "mark_paid")
    assert (state(part), refunds(part), part.payments.get().amount) == ("PROCESSING", [], 21200)
    assert list(part.taxes.values_list("base", "tax")) == [(16393, 3607), (984, 216)]


def test_what_is_left_of_an_unpaid_order_keeps_its_discount_and_adds_its_tax(new_york):
    Coupon.objects.create(code="TEN", kind=Coupon.Kind.PERCENT, percent=10)
    order = new_york.order((33.33, 3), (50, 1), to=BERLIN, steps=[], couponCode="TEN")
    assert "Its total is now $140.39" in withdraw(order, 1, 0)
    assert "Its total is now $50.39" in withdraw(order, 1, 1, key="second")


def test_pieces_that_were_to_be_exchanged_can_still_be_withdrawn_from(milan):
    order = milan.order((100, 3))
    wanted = {"lineId": str(order.lines.get().pk), "reason": "Small", "exchangeSize": "S"}
    assert milan.shopper.confirm("request_return", quantity=2, **wanted)["success"]
    withdraw(order, 2)
    left = ReturnRequest.objects.values_list("quantity", "exchange_size")
    assert sorted(left) == [(1, ""), (1, ""), (1, "S")]
    settle(milan, order)
    assert refunds(order) == [(20000, 0)]


@pytest.mark.parametrize(("received", "last"), [(6, 20), (2, 18)], ids=["weekday", "weekend"])
def test_the_14_days_run_from_receipt(milan, received, last):
    order = milan.order((100, 3))
    milan.change(return_days=0)
    moment = datetime(2027, 1, received, 9, tzinfo=UTC)
    long_before = moment - timedelta(days=40)
    Order.objects.update(placed_at=long_before, shipped_at=long_before, delivered_at=moment)
    with patch("django.utils.timezone.now", return_value=moment.replace(day=last, hour=23)):
        assert "We have your withdrawal" in withdraw(order, 1)
    with patch("django.utils.timezone.now", return_value=moment.replace(day=last + 1, hour=0)):
        assert "We have your withdrawal" in withdraw(order, 1, key="after a holiday")
        assert list(order.withdrawals.values_list("late", flat=True)) == [False, True]
        staff_page = milan.owner.client.get(f"/admin/orders/order/{order.pk}/change/").text
        assert staff_page.count("It came just after the last day") == 1
    with patch("django.utils.timezone.now", return_value=moment.replace(day=last + 7, hour=0)):
        assert f"ended on {last} January 2027" in withdraw(order, 1, key="late")
        by_post = {f"line{order.lines.get().pk}": 1, "received": "2027-01-10T12:00"}
        assert "Recorded" in work(milan.owner, order, "record_withdrawal", **by_post)
    assert order.withdrawals.last().due == date(2027, 1, 24)


def test_a_guess_learns_nothing_and_guessing_is_limited(milan, client):
    order = milan.order((100, 1))

    def answer(**wrong):
        response = client.post("/withdraw/confirm/", statement(order) | wrong)
        return response.status_code, words(response.text)

    assert answer(email="other@example.com") == answer(order="AAAAA-AAAAA")
    assert "We found no order" in answer(order="AAAAA-AAAAA")[1]
    assert "piece-0" not in client.get(f"/withdraw/?order={order.number}").text
    for _ in range(7):
        answer(order="AAAAA-AAAAA")
    assert "Too many tries" in answer()[1]
    assert client.get("/withdraw/done/").url == "/withdraw/"
    assert "Confirm withdrawal" in milan.shopper.client.get(f"/withdraw/?order={order}").text
    assert "Choose at least one piece" in withdraw(order, 0)
    assert not Withdrawal.objects.exists()


def test_the_right_follows_the_shops_or_the_buyers_country(new_york, client):
    order = new_york.order((100, 1), to=NEW_YORK)
    assert "for orders in the EU and the UK" in withdraw(order)
    assert HERE in client.get("/").text  # it ships to the EU too
    zone = new_york.zone
    zone.countries = ["US"]
    zone.save()
    assert HERE not in client.get("/").text


def test_a_member_in_london_finds_her_order_and_is_told_who_pays_for_the_return(
    milan, django_user_model
):
    order = milan.order((122, 1), to=LONDON)
    member = django_user_model.objects.create_user(EMAIL, name="Sample Member")
    Order.objects.update(user=member)
    client = Agent().sign_in(EMAIL).client
    assert f"?order={order.number}" in client.get("/withdraw/").text
    page = words(client.get(f"/withdraw/?order={order.number}").text)
    assert f"Refund {money.display(order.total)}" in page and "You bear the direct cost" in page


def test_the_tool_asks_first_and_agrees_with_the_page(milan):
    order = milan.order((450, 1), (100, 2), shippingMethod="Express")
    agent, line_id = milan.shopper, str(order.lines.last().pk)
    assert agent.call("get_order_details", orderId=order.number)["order"]["withdrawable"]
    wrong = agent.call("withdraw_from_order", orderId=order.number, lines=[{"lineId": "0"}])
    assert wrong["error"] == "INVALID_INPUT"
    one = [{"lineId": line_id, "quantity": 1}]
    result = agent.confirm("withdraw_from_order", orderId=order.number, lines=one)
    assert result["withdrawal"]["refund"] == "100.00"

    dialog = agent.reply("withdraw_from_order", orderId=order.number)["confirm"]
    assert "Refund €562.00 Decline Confirm withdrawal" in words(dialog["html"])
    assert order.withdrawals.count() == 1
    assert agent.click(dialog["url"])["withdrawal"]["refund"] == "562.00"
    assert not agent.call("get_order_details", orderId=order.number)["order"]["withdrawable"]
    settle(milan, order)
    assert refunds(order) == [(10000, 0), (56200, 1200)]
