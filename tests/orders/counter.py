"""What the order tests do again and again, as a shopper or staff would."""

from datetime import timedelta

from django.conf import settings
from django.contrib.messages import get_messages
from django.core import mail
from django.utils import timezone

from agentia.operations import queue, scheduler
from catalog.models import Variant
from catalog.services import stock
from orders.admin.steps import refunds_of
from orders.models import Document, Order
from tests.helpers import ADDRESS, BLOUSE


def blouse(size):
    return Variant.objects.get(product__slug=BLOUSE, size=size)


def left(size):
    return blouse(size).stock


def set_stock(**sizes):
    for size, count in sizes.items():
        stock.count(blouse(size).pk, stock=count)


def details(**more):
    demo = {"confirmDemoOrder": True} if settings.DEMO else {}
    return {**ADDRESS, "email": "guest@example.com", **demo, **more}


def buy(agent, sizes="M", **more):
    for size in sizes:
        assert agent.call("add_to_cart", productId=BLOUSE, size=size)["success"]
    result = agent.confirm("create_order", **details(**more))
    return Order.objects.get(number=result["order"]["orderId"])


def said(response):
    assert response.status_code == 302
    response.client.cookies.pop("messages", None)
    return " ".join(map(str, get_messages(response.wsgi_request)))


def work(staff, order, step, **data):
    url = f"/admin/orders/order/{order.pk}/change/"
    return said(staff.client.post(url, {"step": step, **data}))


def refund(staff, order, **data):
    order = Order.objects.get(pk=order.pk)
    return work(staff, order, "refund", **{"seen": refunds_of(order).count(), **data})


def state(order):
    order.refresh_from_db()
    return order.status


def let_time_run_out():
    Order.objects.update(pay_by=timezone.now() - timedelta(seconds=1))
    scheduler.run()


def emails(to="guest@example.com", *, documents=False):
    """Return the mail that brings an invoice or a credit note, or else all other mail."""
    queue.drain()
    files = {document.filename for document in Document.objects.all()}
    return [
        sent
        for sent in mail.outbox
        if sent.to == [to] and documents == any(name in files for name, *_ in sent.attachments)
    ]
