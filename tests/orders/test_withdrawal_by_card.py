from agentia.operations import queue
from orders.models import Order
from tests.orders.counter import left, state, work
from tests.orders.stripe_server import deliver


def test_a_withdrawal_outlasts_a_dispute_and_then_goes_back_to_the_card(stripe, paid, agent, staff):
    Order.objects.update(country="IE")
    deliver("charge.dispute.created", stripe.dispute())
    assert agent.confirm("withdraw_from_order", orderId=paid.number)["success"]
    deliver("charge.dispute.closed", stripe.dispute("won"))
    assert "Refund the withdrawal" in work(staff, paid, "ship")
    work(staff, paid, "settle_withdrawal", row=paid.withdrawals.get().pk)
    queue.drain()
    assert [made["amount"] for made in stripe.refunds] == [17982]
    assert (state(paid), left("M")) == ("CANCELLED", 5)
