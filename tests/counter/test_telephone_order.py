import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.test import Client
from django.utils import timezone

from agentia.operations import scheduler
from cart.models import Bag
from catalog.models import Policy, Variant
from orders.models import Order, PaymentMethod
from orders.services import withdrawal_rights
from shop.models import Shop
from tests.counter.till import BELT, BERLIN, CLIENT, left
from tests.orders import stripe_server
from tests.orders.counter import emails, state, work
from tests.untidy import MEMBER

SHOWN = r'name="shown" value="([^"]+)"'


@pytest.fixture
def order(phone):
    phone.fill(**CLIENT, **BERLIN, holdHours=24)
    return phone.sell(BELT)


@pytest.fixture
def stripe(transactional_db, owner, settings):
    server = stripe_server.Stripe()
    settings.STRIPE_API_BASE, settings.STRIPE_SECRET_KEY = server.url, stripe_server.KEY
    settings.STRIPE_WEBHOOK_SECRET = stripe_server.SECRET
    yield server
    server.shutdown()
    server.server_close()


def link_of(order):
    return re.search(r"http://[^/]+(\S+/payment/\S+)", emails(order.email)[0].body)[1]


def answer(client, link, method):
    shown = client.get(link).context["shown"]
    return client.post(link, {"paymentMethod": method, "shown": shown})


def let_the_link_run_out():
    past = timezone.now() - timedelta(seconds=1)
    Order.objects.update(pay_by=past, link_expires_at=past)


def test_the_link_holds_the_piece_shows_the_terms_and_leads_to_a_transfer(owner, order, client):
    assert (order.channel, order.status, order.total, left(BELT)) == ("phone", "PENDING", 8090, 0)
    assert round((order.pay_by - order.placed_at) / timedelta(hours=1)) == 24
    page = client.get(link := link_of(order)).text
    for words in ("€80.90", "Musterweg 7", "Right of withdrawal", "Order and pay", "We hold"):
        assert words in page
    assert Order.objects.get().awaits_link  # opening it changes nothing
    for _ in range(2):
        onwards = client.post(
            link, {"paymentMethod": "BANK_TRANSFER", "shown": re.search(SHOWN, page)[1]}
        )
    assert "Virement sous 7 jours" in client.get(onwards.url).text
    _, confirmation = emails(order.email)
    assert confirmation.attachments[0][0] == "terms.txt"
    work(owner, order, "mark_paid")
    assert state(order) == "PROCESSING" and withdrawal_rights.is_open(order)


def test_the_link_refuses_a_wrong_key_another_method_and_terms_that_she_has_not_seen(order, client):
    link = link_of(order)
    assert client.get(link[:-1]).status_code == 404
    assert client.post(link.partition("?")[0]).status_code == 404
    for method in ("CASH", "DEMO_CARD", "ON_COLLECTION"):
        assert "not offered" in answer(client, link, method).text
    shown = client.get(link).context["shown"]
    Policy.objects.create(slug="terms", title="Terms", body="New terms.")
    stale = client.post(link, {"paymentMethod": "BANK_TRANSFER", "shown": shown})
    assert "have changed" in stale.text and Order.objects.get().awaits_link


def test_a_link_that_is_not_used_lapses_and_frees_the_piece(order, client):
    link = link_of(order)
    let_the_link_run_out()
    assert "time to pay has passed" in answer(client, link, "BANK_TRANSFER").text
    scheduler.run()
    assert (state(order), left(BELT)) == ("CANCELLED", 1)


def test_a_member_leaves_stripe_chooses_again_and_pays_without_signing_in(stripe, phone):
    get_user_model().objects.filter(email=MEMBER).update(email_confirmed=True)
    phone.fill(email=MEMBER)
    order, client = phone.sell(BELT), Client()
    assert (order.user.email, order.city) == (MEMBER, "Besançon")
    link, page = link_of(order), order.get_absolute_url()
    assert client.get(answer(client, link, "STRIPE").url).url == f"{stripe.url}/pay/cs_0"
    assert client.get(f"{page}back/", follow=True).redirect_chain[-1][0] == link
    client.get(answer(client, link, "STRIPE").url)
    Order.objects.update(pay_by=timezone.now())  # the second payment page closes by itself
    scheduler.run()
    order.refresh_from_db()
    assert order.awaits_link and order.pay_by == order.link_expires_at and left(BELT) == 0
    assert not any(bag.lines for bag in Bag.objects.all())
    client.get(answer(client, link, "STRIPE").url)
    assert stripe_server.deliver(stripe_server.COMPLETED, stripe.pay("cs_2")) == 200
    assert (state(order), order.payments.get().method) == ("PROCESSING", "STRIPE")


def test_a_collection_is_mailed_in_her_language_and_may_be_paid_in_the_boutique(owner, phone):
    shop = Shop.objects.get()
    shop.other_languages = ["it"]
    shop.save()
    phone.fill(**CLIENT, shippingMethod="COLLECTION", language="it")
    order = phone.sell(BELT)
    assert (order.collected, order.total, order.language) == (True, 7200, "it")
    assert link_of(order).startswith("/it/")
    url = f"/admin/counter/{order.pk}/"
    assert link_of(order) in owner.client.get(url).text
    owner.client.post(url)
    assert len(emails(order.email)) == 2
    for _ in range(2):
        owner.client.post(url, {"paymentMethod": "CASH_AND_CARD", "tendered": "20"})
    assert (state(order), order.payments.get().method) == ("PROCESSING", "CASH_AND_CARD")


def test_an_order_needs_an_e_mail_a_whole_address_a_rate_and_a_way_to_pay(phone):
    phone.do(scan=BELT)
    phone.fill(fullName="Sample Client", **BERLIN)
    assert "address to mail the link" in phone.refusal()
    phone.fill(**CLIENT, street="")
    assert "required" in phone.refusal()
    phone.fill(street="Calle Ejemplo 1", city="Madrid", zipCode="28001", country="ES")
    assert "no shipping rate" in phone.refusal()
    phone.fill(**BERLIN)
    PaymentMethod.objects.get().delete()
    assert "Add a payment method" in phone.refusal() and left(BELT) == 1


def test_her_agent_takes_a_telephone_order(owner):
    items = [{"variantId": str(Variant.objects.get(sku=BELT).pk)}]
    result = owner.confirm("sell_to_client", channel="phone", items=items, **CLIENT, **BERLIN)
    assert result["order"]["total"] == "80.90" and result["order"]["payBy"]
    assert link_of(Order.objects.get(number=result["order"]["orderId"], channel="phone"))
