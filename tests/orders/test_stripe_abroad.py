"""Stripe charges and refunds the order's currency."""

from orders.models import Order
from shop.models import Market
from tests.orders.counter import buy, emails, let_time_run_out, refund, state
from tests.orders.stripe_server import COMPLETED, deliver


def test_a_late_payment_and_its_refund_keep_the_amount_after_the_rate_moves(stripe, agent, staff):
    japan = Market.objects.create(name="Japan", countries=["JP"], currency="JPY", rate=150)
    order = buy(agent, country="JP", state="", zipCode="100-0001")
    japan.rate = 170
    japan.save()
    agent.client.get(f"{order.get_absolute_url()}pay/")
    sent = stripe.calls[0][2]
    price = [sent[f"line_items[0][price_data][{key}]"] for key in ("currency", "unit_amount")]
    assert price == ["jpy", "29970"]  # $185 at 150, and 8%
    paid = dict(stripe.sessions["cs_0"])
    let_time_run_out()
    assert state(order) == Order.Status.CANCELLED
    stripe.sessions["cs_0"] = paid
    assert deliver(COMPLETED, stripe.pay()) == 200
    assert state(order) == Order.Status.PROCESSING
    assert refund(staff, order, whole="on") == "Refunded ¥29,970."
    assert "¥29,970" in emails()[-1].body
    assert [row["amount"] for row in stripe.refunds] == [29970]
