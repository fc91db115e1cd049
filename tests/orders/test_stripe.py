"""The real SDK, against a loopback server that stands in for Stripe."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from agentia.operations import queue, scheduler
from orders.documents import recording
from orders.models import Order, Refund
from orders.payments import gateway
from orders.services import taxes
from tests.helpers import BLOUSE, Agent, race
from tests.orders.counter import (
    buy,
    details,
    emails,
    left,
    let_time_run_out,
    refund,
    said,
    set_stock,
    state,
    work,
)
from tests.orders.stripe_server import COMPLETED, deliver


def test_the_tool_holds_the_stock_then_sends_the_page_on_to_pay(stripe, agent):
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    url = agent.reply("create_order", **details(couponCode="WELCOME10"))["confirm"]["url"]
    reply = agent.client.post(url).json()
    assert (reply["result"]["order"]["status"], left("M"), stripe.calls) == ("PENDING", 4, [])
    assert {agent.client.get(reply["leave"]).url for _ in "12"} == {f"{stripe.url}/pay/cs_0"}
    assert [s["amount_total"] for s in stripe.sessions.values()] == [17982]
    assert Agent().client.get(reply["leave"]).url.startswith("/account/login/")
    assert not emails()


def test_an_htmx_checkout_leaves_by_a_full_navigation(stripe, agent):
    agent.call("add_to_cart", productId=BLOUSE, size="M")
    hidden = re.findall(r'name="(bag|shown)" value="([^"]+)"', agent.client.get("/checkout/").text)
    response = agent.client.post(
        "/checkout/", details(**dict(hidden)), headers={"HX-Request": "true"}
    )
    assert agent.client.get(response["HX-Redirect"]).url.startswith(stripe.url)


def test_an_outage_keeps_the_order_and_a_hiccup_is_retried_under_one_key(stripe, agent):
    pay = f"{buy(agent).get_absolute_url()}pay/"
    stripe.trouble = [503, 500]
    assert "Your order is kept" in said(agent.client.get(pay))
    assert agent.client.get(pay).url == f"{stripe.url}/pay/cs_1"
    assert stripe.calls[1][3] == stripe.calls[2][3] is not None


def test_only_a_fresh_signature_counts(stripe, order, client):
    session = stripe.pay()
    assert (
        deliver(COMPLETED, session, secret="other") == deliver(COMPLETED, session, age=600) == 400
    )
    assert client.post("/payments/stripe/", b"\xff", "application/json").status_code == 400
    assert deliver(COMPLETED, session | {"client_reference_id": None}) == 200
    assert deliver("customer.created", {}) == 200
    assert state(order) == "PENDING"


def test_webhooks_at_once_and_out_of_order_pay_once(stripe, order):
    unpaid, session = stripe.sessions["cs_0"] | {"status": "complete"}, stripe.pay()
    assert set(race(*[lambda: deliver(COMPLETED, session)] * 4)) == {200}
    deliver(COMPLETED, unpaid)
    deliver("checkout.session.expired", unpaid | {"status": "expired"})
    assert (state(order), order.payments.count(), left("M")) == ("PROCESSING", 1, 4)
    assert len(emails()) == len(emails("owner@example.com")) == 1


def test_coming_back_asks_stripe_and_proves_nothing_itself(stripe, order, agent):
    agent.client.get(stripe.calls[0][2]["success_url"])
    assert state(order) == "PENDING"
    stripe.pay()
    agent.client.get(stripe.calls[0][2]["success_url"])
    assert state(order) == "PROCESSING"


def test_a_slow_payment_holds_the_order_until_it_fails(stripe, order, agent):
    session = stripe.sessions["cs_0"] | {"status": "complete"}
    deliver(COMPLETED, session)
    assert state(order) == "PENDING" and order.pay_by > timezone.now() + timedelta(days=13)
    assert "on its way" in agent.client.get(f"{order.get_absolute_url()}pay/", follow=True).text
    deliver("checkout.session.async_payment_failed", session)
    assert (state(order), left("M")) == ("CANCELLED", 5)


def test_a_paid_order_whose_webhook_was_lost_does_not_expire(stripe, order):
    stripe.pay()
    let_time_run_out()
    assert state(order) == "PROCESSING"


@pytest.mark.parametrize(
    ("stock", "outcome", "refunded"), [(1, "PROCESSING", []), (0, "CANCELLED", [17982])]
)
def test_a_late_payment_revives_the_order_or_is_refunded(stripe, order, stock, outcome, refunded):
    let_time_run_out()
    assert (state(order), left("M")) == ("CANCELLED", 5)
    set_stock(M=stock)
    for _ in "12":
        deliver(COMPLETED, stripe.pay())
    queue.drain()
    assert (state(order), left("M"), order.payments.count()) == (outcome, 0, 1)
    assert [made["amount"] for made in stripe.refunds] == refunded


def test_a_payment_racing_the_expiry_always_wins(stripe, order):
    session = stripe.sessions["cs_0"] | {"payment_status": "paid", "payment_intent": "pi_1"}
    race(let_time_run_out, lambda: deliver(COMPLETED, session))
    assert (state(order), left("M")) == ("PROCESSING", 4)


def test_cancelling_closes_the_page_and_refunds_what_slips_through(stripe, order, agent):
    agent.confirm("cancel_order", orderId=order.number)
    queue.drain()
    assert stripe.sessions["cs_0"]["status"] == "expired"
    deliver(COMPLETED, stripe.pay())
    queue.drain()
    assert (state(order), stripe.refunds[0]["amount"]) == ("CANCELLED", 17982)


def test_cancelling_refunds_a_payment_whose_webhook_was_lost(stripe, order, staff):
    stripe.pay()
    work(staff, order, "cancel")
    queue.drain()
    assert (state(order), stripe.refunds[0]["amount"]) == ("CANCELLED", 17982)


def test_a_payment_of_another_amount_goes_back(stripe, order):
    deliver(COMPLETED, stripe.pay() | {"amount_total": 100})
    queue.drain()
    assert (state(order), stripe.refunds[0]["amount"]) == ("PENDING", 100)


def test_a_refund_whose_answer_is_lost_is_made_once(stripe, paid, agent):
    stripe.trouble = [503]
    agent.confirm("cancel_order", orderId=paid.number)
    queue.drain()
    assert paid.refunds.get().status == "DUE"
    stripe.answered.clear()  # as Stripe does after a day
    Refund.objects.update(made_at=timezone.now() - timedelta(days=2))
    scheduler.run()
    assert (paid.refunds.get().status, [r["amount"] for r in stripe.refunds]) == ("SENT", [17982])


@pytest.mark.parametrize("when", ["at once", "later"])
def test_a_failed_refund_is_reported_and_can_be_tried_again(stripe, paid, staff, when):
    stripe.trouble = [400] if when == "at once" else []
    refund(staff, paid, whole="on")
    queue.drain()
    for made in stripe.refunds:
        made["status"] = "failed"
        deliver("refund.failed", made)
        deliver("refund.created", made | {"status": "succeeded"})
    assert sum("could not" in letter.body for letter in emails("owner@example.com")) == 1
    with pytest.raises(CommandError):
        call_command("reconcile")
    work(staff, paid, "retry", row=paid.refunds.get().pk)
    queue.drain()
    assert paid.refunds.get().status == "SENT"


def test_a_refund_made_at_stripe_is_booked_and_not_paid_twice(stripe, paid, staff):
    made = {"id": "re_x", "payment_intent": "pi_cs_0", "amount": 1000, "status": "succeeded"}
    for kind in ("refund.updated", "refund.created"):
        deliver(kind, made)
    assert refund(staff, paid, whole="on") == "Refunded $169.82."


def refund_at_stripe(stripe, amount):
    made = stripe.refund({"payment_intent": "pi_cs_0", "amount": amount})
    for kind in ("refund.created", "refund.updated"):
        assert deliver(kind, made) == 200


def is_to_ship(staff, order):
    return order.number in staff.client.get("/admin/orders/order/?waiting=shipping").text


def test_an_unshipped_order_refunded_in_full_at_stripe_is_cancelled(stripe, paid, staff):
    refund_at_stripe(stripe, 1000)
    assert (state(paid), left("M"), is_to_ship(staff, paid)) == ("PROCESSING", 4, True)
    refund_at_stripe(stripe, paid.total - 1000)
    assert (state(paid), left("M"), is_to_ship(staff, paid)) == ("CANCELLED", 5, False)
    assert "Your payment is being returned" in emails()[-1].body
    assert len(stripe.refunds) == 2


def test_a_shipped_order_refunded_at_stripe_restocks_nothing(stripe, paid, staff):
    work(staff, paid, "ship")
    refund_at_stripe(stripe, paid.total)
    assert (state(paid), left("M")) == ("SHIPPED", 4)


def test_a_refund_of_one_piece_that_returns_the_last_of_the_money_cancels(stripe, agent, staff):
    order = buy(agent, "SM")
    agent.client.get(f"{order.get_absolute_url()}pay/")
    deliver(COMPLETED, stripe.pay())
    refund_at_stripe(stripe, order.total - 1000)
    one = {f"line{order.lines.first().pk}": 1, "restock": "on"}
    assert refund(staff, order, **one) == "Refunded $10.00."
    assert (state(order), left("S"), left("M")) == ("CANCELLED", 5, 5)


def test_an_order_stored_as_refunded_but_not_cancelled_is_not_to_ship(paid, staff):
    stored = paid.refunds.create(payment=paid.payments.get(), amount=paid.total, status="SENT")
    taxes.record_refund(stored)
    recording.credit(stored)
    assert not is_to_ship(staff, paid)


def test_a_refund_queued_before_an_upgrade_is_sent(stripe, paid, staff):
    refund(staff, paid, whole="on")
    queued = DBTaskResult.objects.filter(task_path__endswith="payouts.send")
    assert queued.update(task_path="orders.payments.payouts.send")
    import_module("orders.migrations.0009_move_queued_refunds").move(apps, None)
    queue.drain()
    assert paid.refunds.get().status == "SENT"


def test_the_demo_takes_no_real_money(stripe, settings, agent):
    settings.DEMO = True
    assert buy(agent).payment_method == "DEMO_CARD"
    assert deliver(COMPLETED, {}) == 404
    assert not Order.objects.filter(payment_method="STRIPE")


@pytest.mark.parametrize(
    ("currency", "ours", "theirs"),
    [
        ("EUR", 1999, 1999),
        ("JPY", 500, 500),
        ("ISK", 500, 50000),
        ("UGX", 5, 500),
        ("KWD", 1250, 1250),
    ],
)
def test_amounts_are_in_stripes_own_units(currency, ours, theirs):
    assert (gateway.to_stripe(ours, currency), gateway.from_stripe(theirs, currency)) == (
        theirs,
        ours,
    )


def test_stripes_page_and_the_way_back_are_in_the_orders_language(stripe, agent):
    order = buy(agent)
    Order.objects.filter(pk=order.pk).update(language="de")
    agent.client.get(f"{order.get_absolute_url()}pay/")
    sent = stripe.calls[0][2]
    assert sent["locale"] == "de"
    assert all("/de/account/orders/" in sent[name] for name in ("success_url", "cancel_url"))
