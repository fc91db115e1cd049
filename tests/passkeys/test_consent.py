"""With the requirement on, nothing consequential happens without the passkey's signature."""

import re
from datetime import timedelta
from io import StringIO
from uuid import UUID

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from agentia.accounts import upkeep
from agentia.accounts.models import Passkey, User
from agentia.agents.api.models import Token
from agentia.fittings.models import Fitting
from agentia.staff.merchandising.models import ChangeSet, Rules
from catalog.models import Product, Variant
from orders.models import Address, Order, ReturnRequest
from tests.oauth.linking import Assistant, query_of
from tests.orders.counter import work
from tests.passkeys.device import PRESENT, Device, Person, is_asking
from tests.remote.client import path_of
from tests.untidy import MEMBER, OWNER, PASSWORD, SCARF, TOP
from webmcp.registry import tools

REQUIRE, LOST = "/account/passkeys/require/", "/account/passkeys/lost/"
NEW = "another fine thread"


@pytest.fixture
def her(shopper):
    return shopper.require_passkey()


def dialog(person, **piece):
    assert person.call("add_to_cart", **piece or {"productId": SCARF})["success"]
    return person.reply("create_order")["confirm"]


def order_of(person, **piece):
    result = person.signed(dialog(person, **piece)["url"]).json()["result"]
    return Order.objects.get(number=result["order"]["orderId"])


def checkout_form(person):
    page = person.get("/checkout/").context
    address = Address.objects.get().pk
    fields = {"bag": page["bag"].state, "shown": page["shown"], "addressId": address}
    return fields | {"paymentMethod": "BANK_TRANSFER", "member": "yes"}


def test_the_dialog_takes_only_her_passkeys_answer_to_this_very_consent(her):
    stranger = Person().by_password(OWNER)
    stranger.add_passkey()
    asked = dialog(her)
    url, other = asked["url"], her.reply("clear_cart")["confirm"]["url"]
    assert f'data-passkey-url="{url}"' in asked["html"]
    offer = her.offer(url)
    for answer in (
        "",
        her.device.sign(her.offer(other)),
        her.device.sign(her.offer("/account/login/passkey/")),
        her.device.sign(offer, flags=PRESENT),
        stranger.device.sign(offer),
    ):
        result = her.post(url, {"passkey": answer}).json()["result"]
        assert result["error"] == "CONFIRMATION_REQUIRED" and not Order.objects.exists()
    signed = {"passkey": her.device.sign(offer)}
    first, second = (her.post(url, signed).json()["result"] for _ in range(2))
    assert first == second and first["order"]["orderId"] == Order.objects.get().number
    assert her.click(other.replace("confirm", "decline"))["error"] == "CONFIRMATION_DECLINED"


def test_a_signature_does_not_cover_a_price_that_changed(her):
    url = dialog(her)["url"]
    signed = {"passkey": her.device.sign(her.offer(url))}
    variant = Variant.objects.get(product__slug=SCARF)
    variant.price += 100
    variant.save()
    reply = her.post(url, signed).json()
    assert reply["result"]["error"] == "CONFIRMATION_STALE"
    assert "passkey" in her.post(reply["confirm"]["url"], signed).json()["result"]["message"]
    assert not Order.objects.exists()


def test_the_checkout_page_shows_the_order_and_binds_the_signature_to_it(her):
    her.call("add_to_cart", productId=SCARF)
    form = checkout_form(her)
    asking = her.post("/checkout/", form)
    assert is_asking(asking) and "93.90" in asking.text and "Besançon" in asking.text

    signed = form | {"passkey": her.device.sign(her.offer("/checkout/", form))}
    elsewhere = {"addressId": "", "fullName": "A", "street": "2 rue", "city": "Paris"}
    assert is_asking(her.post("/checkout/", signed | elsewhere | {"zipCode": "75001"}))
    Address.objects.update(street="3 rue Autre")
    asking = her.post("/checkout/", signed)
    assert is_asking(asking) and not Order.objects.exists()

    placed = her.go_on(asking).url
    assert her.post("/checkout/", form).url == placed == Order.objects.get().get_absolute_url()


def test_an_orders_own_forms_ask(her):
    owner = Person().by_password(OWNER)
    order = order_of(her, productId=TOP, size="S", color="black")
    line, page = order.lines.get(), order.get_absolute_url()
    larger = Variant.objects.get(product__slug=TOP, size="M", price=line.unit_price)
    asking = her.post(f"{page}change/", {"lineId": line.pk, "variantId": larger.pk})
    assert order.lines.get().size == "S"
    her.go_on(asking)
    assert order.lines.get().size == "M"

    for step in ("mark_paid", "ship"):
        work(owner, order, step)
    asking = her.post(f"{page}return/", {"lineId": line.pk, "reason": "Too\r\nlarge", "seen": 0})
    assert not ReturnRequest.objects.exists()
    her.go_on(asking)
    assert ReturnRequest.objects.exists()

    second = order_of(her)
    asking = her.post(f"{second.get_absolute_url()}cancel/")
    assert Order.objects.get(pk=second.pk).status == "PENDING"
    her.go_on(asking)
    assert Order.objects.get(pk=second.pk).status == "CANCELLED"


def test_a_review_asks(her):
    order, owner = order_of(her), Person().by_password(OWNER)
    for step in ("mark_paid", "ship", "deliver"):
        work(owner, order, step)
    asking = her.post(f"/products/{SCARF}/review/", {"rating": 5, "body": "Lovely"})
    reviews = Product.objects.get(slug=SCARF).reviews
    assert not reviews.exists()
    her.go_on(asking)
    assert reviews.exists()


def test_withdrawing_needs_no_passkey(her):
    order = order_of(her)
    statement = {"order": order.number, "email": MEMBER, "name": "Émile"}
    assert her.post("/withdraw/confirm/", statement).url == "/withdraw/done/"
    assert order.withdrawals.exists()


def test_the_address_book_asks_and_a_signature_works_once(her):
    book = "/account/addresses/"
    address = {"fullName": "A", "street": "2 rue", "city": "Paris", "zipCode": "75001"}
    assert is_asking(her.post(book, address)) and Address.objects.count() == 1
    signed = address | {"passkey": her.device.sign(her.offer(book, address))}
    her.post(book, signed)
    asking = her.post(f"{book}{Address.objects.get(city='Paris').pk}/delete/")
    assert Address.objects.count() == 2
    her.go_on(asking)
    assert is_asking(her.post(book, signed)) and Address.objects.count() == 1


def test_every_shoppers_tool_with_a_consent_has_its_page_accounted_for():
    """A new one needs `proof.require_like` in the view that does the same, and a name here."""
    asking = {"create_order", "cancel_order", "change_order_item", "request_return"}
    asking |= {"update_shipping_address", "write_review", "cancel_fitting"}
    free = {"withdraw_from_order", "logout", "book_fitting"}
    free |= {"clear_cart", "remove_from_cart", "update_cart_quantity"}
    assert {t.name for t in tools.values() if t.consent and not t.private} == asking | free


def test_clicks_and_the_password_do_not_get_round_it(her, mailoutbox):
    her.go_on(her.add_passkey(Device()))
    before, first = her.account.password, Passkey.objects.first()
    attempts = {
        REQUIRE: {"required": "no"},
        f"/account/passkeys/{first.pk}/remove/": {},
        "/account/password/": {"password": PASSWORD, "newPassword": NEW},
        "/account/delete/": {"password": PASSWORD},
    }
    for path, data in attempts.items():
        asking = her.post(path, data)
        assert is_asking(asking) and PASSWORD not in asking.text, path
    own = Device()
    assert is_asking(her.add_passkey(own))
    # The new key cannot vouch for itself.
    intruder = Person(own).by_password(MEMBER)
    assert is_asking(intruder.go_on(intruder.add_passkey()))

    intruder.post("/account/reset/", {"email": MEMBER})
    choose = intruder.get(re.search(r"/account/reset/\S+", mailoutbox[-1].body)[0]).url
    assert is_asking(intruder.post(choose, {"newPassword": NEW}))
    account = her.account
    assert (account.password, account.passkey_required) == (before, True)
    assert Passkey.objects.count() == 2

    intruder.device = her.device
    intruder.signed(choose, {"newPassword": NEW})
    assert her.account.check_password(NEW)
    intruder.go_on(intruder.post(REQUIRE, {"required": "no"}))
    assert not her.account.passkey_required and "no longer asks" in mailoutbox[-1].body


def test_turning_it_on_takes_a_passkey_and_the_last_one_stays(shopper):
    assert "Add a passkey first" in shopper.post(REQUIRE, {"required": "yes"}, follow=True).text
    shopper.add_passkey()
    shopper.go_on(shopper.post(REQUIRE, {"required": "yes"}))
    path = f"/account/passkeys/{Passkey.objects.get().pk}/remove/"
    assert "your only passkey" in shopper.post(path, follow=True).text


def test_a_lost_passkey_lapses_after_a_week_unless_it_is_used(her, clock, mailoutbox):
    her.post(LOST)
    assert "In 7 days" in mailoutbox[-1].body and "reported lost" in her.get("/account/").text
    Person(her.device).signed("/account/login/passkey/")
    assert "still required" in mailoutbox[-1].body and not her.account.passkey_lapses_at

    her.post(LOST)
    clock(timedelta(days=6, hours=23))
    her.post(LOST)
    upkeep.run()
    assert is_asking(her.post(REQUIRE, {"required": "no"}))
    clock(timedelta(hours=1))
    upkeep.run()
    assert "no longer asks" in mailoutbox[-1].body and not her.account.passkey_required


def test_she_can_report_it_from_a_reset_link(her, mailoutbox):
    browser = Person()
    browser.post("/account/reset/", {"email": MEMBER})
    choose = browser.get(re.search(r"/account/reset/\S+", mailoutbox[-1].body)[0]).url
    assert "will stop asking" in browser.post(choose, {"lost": "yes"}, follow=True).text
    assert her.account.passkey_lapses_at and not browser.is_in


def test_the_operator_lets_her_back_in_at_once(her, mailoutbox):
    call_command("reset_passkeys", MEMBER.upper(), stdout=StringIO())
    assert not her.is_in and not Passkey.objects.exists() and "removed" in mailoutbox[-1].body
    assert her.click(dialog(her.by_password(MEMBER))["url"])["success"]


def test_every_form_of_the_admin_asks(her):
    order, owner = order_of(her), Person().by_password(OWNER)
    work(owner, order, "mark_paid")
    owner.require_passkey()
    own = {"_selected_action": owner.user.pk, "action": "reset_passkeys"}
    for path, data in {
        "/admin/accounts/user/": own,
        f"/admin/accounts/user/{owner.user.pk}/change/": {"email": "agent@example.com"},
        f"/admin/accounts/user/{owner.user.pk}/password/": {"password1": NEW, "password2": NEW},
        "/admin/catalog/variant/": {"_save": "1"},
    }.items():
        assert is_asking(owner.post(path, data)), path
    assert owner.account.passkey_required and owner.account.email == OWNER

    refund = {"step": "refund", "seen": 0, "whole": "on"}
    asking = owner.post(f"/admin/orders/order/{order.pk}/change/", refund)
    assert not order.refunds.exists()
    owner.go_on(asking)
    assert order.refunds.exists()

    assert owner.post("/admin/logout/", headers={"X-Passkey": "check"}).status_code == 204
    assert owner.is_in
    owner.post("/admin/logout/")
    assert not owner.is_in


def test_cancelling_a_fitting_asks(her):
    starts = timezone.now() + timedelta(days=30)
    booked = Fitting.objects.create(starts=starts, ends=starts, name="Émile", email=MEMBER)
    asking = her.post(booked.link)
    assert Fitting.objects.standing().exists()
    her.go_on(asking)
    assert not Fitting.objects.standing().exists()


def test_linking_an_assistant_asks(her):
    assistant = Assistant()
    url, allowed = assistant.url(resource=None), {"account": her.user.pk, "scopes": "bag"}
    signed = allowed | {"passkey": her.device.sign(her.offer(url, allowed))}
    assert is_asking(her.post(Assistant().url(resource=None), signed))
    assert "code" in query_of(her.go_on(her.post(url, allowed)).url)


def test_a_token_and_its_approvals_need_the_passkey(owner):
    owner.require_passkey()
    form = {"reference": UUID(int=1), "name": "Agent", "user": owner.user.pk, "scopes": "propose"}
    asking = owner.post("/admin/api/token/add/", form)
    assert not Token.objects.exists()
    bearer = {"Authorization": f"Bearer {owner.go_on(asking).context['secret']}"}

    sale = {"items": [{"variantId": str(Variant.objects.get(product__slug=SCARF).pk)}]}
    sale |= {"channel": "counter", "paymentMethod": "CASH"}
    asked = Client().post("/api/tools/sell_to_client", sale, "application/json", headers=bearer)
    link = path_of(asked.json()["approvalUrl"])
    assert is_asking(owner.post(link, {"answer": "confirm"})) and not Order.objects.exists()
    owner.signed(link, {"answer": "confirm"})
    assert Order.objects.exists()


def test_the_desk_can_take_approvals_by_passkey_alone(owner):
    desk, rules = "/admin/merchandising/desk/", Rules.objects.create(pk=1, needs_passkey=True)
    policies = f"/admin/merchandising/rules/{rules.pk}/change/"
    fields = {name: value for name, value in vars(rules).items() if name != "needs_passkey"}
    assert owner.post(policies, fields).status_code == 302 and Rules.current().needs_passkey

    owner.call("begin_changeset", title="Scarf", goal="Try a price")
    owner.call("stage_price_change", productId=SCARF, newPrice=90)
    changes = ChangeSet.objects.get()
    approve = {"do": "approve", "changesetId": changes.pk, "revision": changes.revision}
    assert "Approval needs a passkey" in owner.post(desk, approve).text
    owner.require_passkey()
    assert is_asking(owner.post(policies, fields))
    assert owner.post(desk, approve | {"do": "request"}).status_code == 302
    asking = owner.post(desk, approve)
    assert not ChangeSet.objects.get().approved
    owner.go_on(asking)
    assert ChangeSet.objects.get().approved_by == User.objects.get(email=OWNER)
