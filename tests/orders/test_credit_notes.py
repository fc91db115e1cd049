"""Credit notes follow what happens to a card payment at Stripe."""

from agentia.operations import queue
from tests.invoices.books import exported, numbers
from tests.orders.counter import refund, work
from tests.orders.stripe_server import deliver

CLOSED = "charge.dispute.closed"


def test_a_loss_is_credited_and_a_late_win_is_invoiced_again(stripe, paid, staff):
    work(staff, paid, "ship")
    deliver(CLOSED, stripe.dispute("lost"), late=60)
    deliver(CLOSED, stripe.dispute("won"))
    assert numbers(paid) == [("INV-0001", 17982), ("CN-0001", 17982), ("INV-0002", 17982)]
    assert exported(columns="Type|Document|Total")[-3:] == [
        "Payment|INV-0001|179.82",
        "Refund|CN-0001|-179.82",
        "Refund reversed|INV-0002|179.82",
    ]


def test_a_refund_that_fails_and_is_then_split_by_a_dispute_keeps_its_one_note(stripe, paid, staff):
    stripe.trouble = [400]
    refund(staff, paid, whole="on")
    queue.drain()
    assert exported(columns="Document|Status")[-1] == "CN-0001|Failed"
    deliver(CLOSED, stripe.dispute("lost", amount=5000))
    assert numbers(paid) == [("INV-0001", 17982), ("CN-0001", 17982)]
    assert exported(columns="Document|Total")[-2:] == ["CN-0001|-129.82", "CN-0001|-50.00"]
