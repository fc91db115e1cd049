import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.core import mail
from django.core.management import CommandError, call_command

from agentia.operations import queue
from cart.models import Coupon
from catalog.models import Product, Variant
from catalog.models.products import GIFT_CARD_VARIANT
from orders.giftcards import issuing
from orders.models import GiftCard, Order
from orders.services import returns, withdrawal_rights
from tests.counter.till import BARCODE, BELT, CLIENT, COAT, Till, left
from tests.helpers import Agent, race
from tests.invoices.books import exported, text_of
from tests.orders.counter import emails, refund
from tests.untidy import COUPON, MEMBER, OWNER


def gift_card(amount, **holder):
    card = GiftCard(currency="EUR", language="en", **holder)
    return issuing.issue(card, amount, reason="issued"), card


def test_a_scan_and_a_tap_sell_a_piece_with_its_invoice_and_no_right_of_withdrawal(owner, till):
    assert owner.client.get("/admin/orders/order/add/").url == "/admin/counter/"
    assert "Counter sale" in owner.client.get("/admin/counter/").text
    order = till.sell(BARCODE[1:], COAT.lower(), paymentMethod="CARD_TERMINAL")  # UPC for EAN
    assert (order.channel, order.status, order.payment_method) == (
        "counter",
        "DELIVERED",
        "CARD_TERMINAL",
    )
    assert (order.total, order.tax, order.shipping, left(COAT)) == (102000, 17000, 0, 4)
    assert [name for name, _ in order.totals] == ["Subtotal", "Tax, included", "Total"]
    assert not (order.terms or order.user or withdrawal_rights.is_open(order))
    assert order.events.filter(kind="placed").exists()
    queue.drain()
    assert not mail.outbox
    pdf = f"/admin/orders/document/{order.documents.get().pk}/pdf/"
    assert pdf in owner.client.get(f"/admin/counter/{order.pk}/").text
    assert owner.client.get(pdf).getvalue().startswith(b"%PDF")
    assert "Scan a piece" in till.do()


def test_pieces_are_found_by_words_and_a_draft_is_named_but_not_sold(owner, till):
    found = owner.client.get("/admin/counter/find/", {"q": "CEINTURE tressee"}).text
    belt = Variant.objects.get(sku=BELT)
    assert f'value="{belt.pk}"' in found and "1 left" in found
    assert "Ceinture" in till.do(scan="muller ceinture")
    assert "Ceinture" in till.do(scan="cienture")
    assert "must be published first: Robe" in till.do(scan="étude")
    assert "is a draft" in till.do(add=Variant.objects.get(product__slug="brouillon").pk)
    assert "No piece has the barcode 99999999" in till.do(scan="99999999")
    till.do(add=belt.pk)
    assert "only 1" in till.do(add=belt.pk).lower()
    assert "Scan a piece" in till.do(fewer=belt.pk)
    assert "Add a piece" in till.refusal()


def test_a_sale_sent_twice_is_made_once_and_says_the_change(till):
    till.do(scan=BELT)
    assert "less than the €72.00" in till.refusal(tendered="70")
    first, second = till.send(tendered="100,00"), till.send(tendered="100,00")
    assert first.url == second.url and Order.objects.count() == 1
    assert "Give €28.00 in change" in till.client.get(first.url).text


def test_a_sale_is_paid_partly_in_cash_and_the_rest_by_card(owner, till):
    till.do(scan=COAT)
    till.do(code=gift_card(1000)[0])
    assert "part that she pays in cash" in till.refusal(paymentMethod="CASH_AND_CARD")
    assert "less than €500.00" in till.refusal(paymentMethod="CASH_AND_CARD", tendered="500")
    assert "€300.00 is left for the card" in till.fill(tendered="200")
    assert "Clear this" in till.refusal(paymentMethod="CARD_TERMINAL")
    order = till.sell(paymentMethod="CASH_AND_CARD")
    assert (order.cash_part, order.payments.get().amount, order.status) == (
        20000,
        50000,
        "DELIVERED",
    )
    pdf = owner.client.get(f"/admin/orders/document/{order.documents.get().pk}/pdf/").getvalue()
    assert "€200.00 was paid in cash and €300.00 by card." in text_of(pdf)
    assert exported("payments", columns="Total|Method|Part in cash") == [
        "510.00|Cash and card|200.00"
    ]
    refund(owner, order, **{f"line{order.lines.get().pk}": 1})
    assert order.refunds.get().cash == 50000


def test_nothing_is_sold_at_an_unseen_total_or_from_stock_that_is_not_there(till):
    till.do(scan=BELT)
    belt = Variant.objects.get(sku=BELT)
    belt.price = 8000
    belt.save()
    assert "total has changed" in till.refusal()
    till.do(clear="on")
    assert "cannot be handed over" in till.do(scan="UJ 48")
    assert "pre-order" in till.refusal()


def test_a_coupon_a_gift_card_and_store_credit_count_as_at_checkout(till):
    member = get_user_model().objects.get(email=MEMBER)
    member.email_confirmed = True
    member.save()
    code, card = gift_card(10000)
    _, credit = gift_card(5000, user=member)
    till.do(scan=COAT)
    assert "No coupon or gift card" in till.do(code="WRONG")
    till.do(code=COUPON.lower())
    assert "€359.00" in till.do(code=code)
    offered = till.fill(email=MEMBER.upper())
    assert "€359.00" in offered and "Use her store credit" in offered
    assert "€309.00" in till.fill(useCredit="on")
    order = till.sell()
    assert (order.user, order.full_name, order.payments.get().amount) == (
        member,
        "Émile O’Hara",
        30900,
    )
    assert not GiftCard.objects.filter(balance__gt=0, pk__in=[card.pk, credit.pk])
    assert len(emails(MEMBER, documents=True)) == 1 and returns.deadline(order)


def test_an_account_that_a_stranger_may_have_opened_gets_no_order(till):
    till.fill(email=MEMBER)
    order = till.sell(BELT)
    assert (order.user, order.email, order.full_name) == (None, MEMBER, "Client")


def test_a_discount_for_once_each_needs_to_know_the_client(till):
    Coupon.objects.create(code="ONCE", percent=20, max_uses_each=1)
    Coupon.objects.create(name="First visit", percent=5, max_uses_each=1)
    assert "First visit" not in till.do(scan=COAT)
    assert "Give her e-mail address" in till.do(code="ONCE")
    assert "Give her e-mail address" in till.refusal()
    till.fill(**CLIENT)
    assert till.sell().discount == 10200


def test_a_sale_is_refunded_and_restocked_later_but_not_as_credit_to_nobody(owner, till):
    order = till.sell(BELT)
    units = {f"line{order.lines.get().pk}": 1, "restock": "on"}
    refund(owner, order, **units, asCredit="on")
    assert not order.refunds.exists()
    refund(owner, order, **units)
    assert (order.refunds.get().amount, left(BELT), order.documents.count()) == (7200, 1, 2)


def test_earlier_clients_are_offered_only_to_staff_who_may_see_them(owner, till):
    till.fill(**CLIENT)
    till.sell(BELT)
    for words, email in (("sample cli", CLIENT["email"]), ("emile ohara", MEMBER)):
        assert email in owner.client.get("/admin/counter/find/", {"client": words}).text
    clerk = get_user_model().objects.create_user("clerk@example.com", is_staff=True)
    client = Agent().sign_in(clerk.email).client
    assert client.get("/admin/counter/").status_code == 403
    assert client.get("/admin/orders/order/add/").status_code == 403
    assistant = Group.objects.get(name="Sales assistant")
    clerk.user_permissions.add(assistant.permissions.get(codename="add_order"))
    assert "@" not in client.get("/admin/counter/find/", {"client": "example"}).text
    assert Till(client).sell(COAT).total == 51000


def test_her_agent_records_a_sale_only_once_she_approves(owner):
    items = [{"variantId": str(Variant.objects.get(sku=COAT).pk), "quantity": 2}]
    sale = {"channel": "counter", "items": items, "couponCode": COUPON}
    assert owner.call("sell_to_client", **sale)["fields"][0]["field"] == "paymentMethod"
    reply = owner.reply("sell_to_client", **sale, paymentMethod="CASH")
    assert "€918.00" in reply["confirm"]["html"] and left(COAT) == 6
    order = owner.click(reply["confirm"]["url"])["order"]
    assert (order["status"], order["total"], left(COAT)) == ("DELIVERED", "918.00", 4)


def test_reconcile_names_a_counter_sale_that_was_not_handed_over(till, capsys):
    order = till.sell(BELT)
    Order.objects.update(status="PROCESSING")
    with pytest.raises(CommandError):
        call_command("reconcile")
    assert f"{order}: it was sold at the counter" in capsys.readouterr().err
    Order.objects.update(status="DELIVERED")


def test_two_tills_and_a_double_tap_sell_the_last_piece_once(transactional_db, till):
    other = Till(Agent().sign_in(OWNER).client)
    till.do(scan=BELT)
    other.do(scan=BELT)
    race(till.send, till.send, other.send)
    assert (Order.objects.count(), left(BELT)) == (1, 0)


def test_a_gift_card_is_sold_at_the_counter_to_a_client_with_an_e_mail_address(till):
    product = Product.objects.create(slug="card", name="Gift card", gift_card=True)
    product.variants.create(sku="CARD", price=10000, **GIFT_CARD_VARIANT)
    till.do(scan="CARD")
    assert "mail the gift card" in till.refusal()
    till.fill(**CLIENT)
    order = till.sell()
    assert (order.status, order.tax, GiftCard.objects.get().balance) == ("DELIVERED", 0, 10000)
    assert len(emails(order.email)) == 1
