"""Carts and checkouts, up to the buyer's own click."""

from datetime import timedelta

from django.utils import timezone

from agentia.agents.ucp import protocol, upkeep
from agentia.agents.ucp.models import Session
from cart.models import Bag, Coupon, ShippingZone
from catalog.models import Product
from orders.models import Order
from tests.helpers import Agent
from tests.ucp.platform import (
    BUYER,
    Platform,
    fields_of,
    lines,
    place,
    said,
    shipped,
    sums,
    variant,
)
from webmcp.models import ToolCall

METHOD = "$.fulfillment.methods[0]"


def method_of(checkout):
    return checkout["fulfillment"]["methods"][0]


def test_a_cart_becomes_a_checkout_and_then_the_buyers_order(either, coat):
    Coupon.objects.create(code="TEN", percent=10)
    cart = either.call("create_cart", line_items=lines(coat), discounts={"codes": ["ten"]})
    cart = either.call("update_cart", cart["id"], line_items=lines((coat, 2)), buyer=BUYER)
    assert cart == either.call("get_cart", cart["id"])
    assert sums(cart)["total"] == 111000
    assert set(cart["ucp"]["capabilities"]) == {protocol.CART, protocol.DISCOUNT}

    begun = either.call("create_checkout", cart_id=cart["id"], line_items=[])
    assert (begun["status"], said(begun)) == ("incomplete", [f"missing {METHOD}.destinations"])
    assert either.call("create_checkout", cart_id=cart["id"])["id"] == begun["id"]
    whole = {"line_items": lines((coat, 2)), "buyer": BUYER, "fulfillment": shipped()}
    addressed = either.call("update_checkout", begun["id"], **whole)
    options = method_of(addressed)["groups"][0]["options"]
    assert [(o["id"], sums(o)["total"]) for o in options] == [("Standard", 1200), ("Express", 3000)]
    faster = {"methods": [{"id": "shipping", "groups": [{"selected_option_id": "Express"}]}]}
    either.call("update_checkout", begun["id"], **whole | {"fulfillment": faster})
    ready = either.call("complete_checkout", begun["id"])
    assert ready["status"] == "requires_escalation" and not Order.objects.exists()
    assert ready["ucp"]["payment_handlers"] == {}
    assert sums(ready) == {
        "subtotal": 122000,
        "items_discount": -12200,
        "fulfillment": 3000,
        "total": 112800,
    }

    order = Order.objects.get(number=place(Agent(), ready["continue_url"]))
    assert (order.total, order.shipping_name, order.email) == (112800, "Express", BUYER["email"])
    assert (order.channel, order.agent) == ("ucp", "platform.example (unverified)")
    done = either.call("get_checkout", begun["id"])
    assert (done["status"], done["order"]["label"]) == ("completed", order.number)
    for kept in ("totals", "discounts", "line_items"):
        assert done[kept] == ready[kept]
    assert "continue_url" not in done and done == either.call("complete_checkout", begun["id"])
    for change in ("update_checkout", "cancel_checkout"):
        after = either.call(change, begun["id"], **whole)
        assert (after["status"], said(after)) == ("completed", ["not_modifiable"])
    assert said(either.call("get_cart", cart["id"])) == ["not_found"]
    assert "This bag is empty" in Agent().client.get(ready["continue_url"]).text


def test_every_fault_is_named_at_once_with_its_path(platform, coat):
    wrong = shipped(postal_code="1", address_locality="", phone_number="no")
    reply = platform.checkout(coat, buyer={"email": "nobody"}, fulfillment=wrong)
    at = f"{METHOD}.destinations[0]"
    assert reply["status"] == "incomplete"
    assert sorted(said(reply)) == [
        "invalid $.buyer.email",
        f"invalid {at}.phone_number",
        f"invalid {at}.postal_code",
        f"missing {at}.address_locality",
        f"missing {at}.first_name",
    ]
    typed = fields_of(Agent().client.get(reply["continue_url"], follow=True))
    assert (typed["street"], typed["zipCode"], typed["email"]) == (
        "1 Example Street",
        "1",
        "nobody",
    )


def test_a_delivery_that_is_not_offered_is_refused_and_never_swapped(platform, coat):
    reply = platform.checkout(coat, fulfillment=shipped(option="Pigeon"))
    assert said(reply) == [f"invalid {METHOD}.groups[0].selected_option_id"]
    before = platform.checkout(coat)
    for method, path in (
        ({"type": "pickup", "selected_destination_id": "elsewhere"}, "selected_destination_id"),
        ({"type": "drone"}, "type"),
    ):
        change = {"line_items": lines((coat, 3)), "fulfillment": {"methods": [method]}}
        after = platform.call("update_checkout", before["id"], **change)
        assert said(after) == [f"invalid {METHOD}.{path}"] and after["totals"] == before["totals"]
    zone = ShippingZone.objects.get()
    zone.countries = ["FR"]
    zone.save()
    reply = platform.call("get_checkout", before["id"])
    assert f"address_undeliverable {METHOD}.destinations[0].address_country" in said(reply)
    assert "fulfillment" not in sums(reply)


def test_an_order_can_be_collected(platform, coat, milan):
    milan.change(address="2 Example Row\nMilano")
    reply = platform.checkout(coat, fulfillment={"methods": [{"type": "pickup"}]})
    [boutique] = method_of(reply)["destinations"]
    assert boutique["address"]["street_address"] == "2 Example Row, Milano"
    assert method_of(reply)["selected_destination_id"] == boutique["id"]
    assert (reply["status"], sums(reply)["fulfillment"]) == ("requires_escalation", 0)
    assert Order.objects.get(number=place(Agent(), reply["continue_url"])).collected


def test_gift_cards_alone_need_no_address(platform, milan):
    slug = milan.piece(100)
    product = Product.objects.get(slug=slug)
    product.gift_card = True
    product.save()
    reply = platform.checkout(variant(slug), fulfillment={})
    assert (reply["status"], reply["fulfillment"]) == ("requires_escalation", {"methods": []})
    assert Order.objects.get(number=place(Agent(), reply["continue_url"])).digital


def test_nothing_that_cannot_be_bought_is_dropped_in_silence(platform, coats):
    sold_out, few = coats["Camel", "M"], coats["Black", "L"]
    none = platform.checkout(sold_out, "999999")
    assert [m["code"] for m in none["messages"]] == ["item_unavailable", "out_of_stock"]
    assert none["ucp"]["status"] == "error"
    assert not (Session.objects.exists() or Bag.objects.exists())
    some = platform.checkout((few, 2), "x", (few, 1))
    assert said(some) == ["item_unavailable $.line_items", "out_of_stock $.line_items[0]"]
    assert (some["status"], some["line_items"][0]["quantity"]) == ("incomplete", 3)
    assert "quantity_adjusted $.line_items[0].quantity" in said(platform.checkout((few, 500)))
    by_weight = [{"item": {"id": str(few.pk), "quantity_unit": {"unit": "KGM"}}, "quantity": 1}]
    assert said(platform.checkout(line_items=by_weight)) == ["invalid $.line_items"]


def test_one_code_applies_and_each_other_says_why_not(platform, coat):
    Coupon.objects.create(code="OLD", percent=50, ends=timezone.now() - timedelta(days=1))
    Coupon.objects.create(code="TEN", percent=10)
    Coupon.objects.create(code="FIVE", percent=5)
    Coupon.objects.create(name="Carriage paid", kind="shipping")
    reply = platform.checkout(coat, discounts={"codes": ["NONE", "OLD", "ten", "TEN", "FIVE"]})
    assert said(reply)[:4] == [
        "discount_code_invalid $.discounts.codes[0]",
        "discount_code_expired $.discounts.codes[1]",
        "discount_code_already_applied $.discounts.codes[3]",
        "discount_code_combination_disallowed $.discounts.codes[4]",
    ]
    allocations = [{"path": "$.line_items[0]", "amount": 6100}]
    assert reply["discounts"]["applied"] == [
        {"code": "TEN", "title": "TEN", "amount": 6100, "allocations": allocations},
        {"title": "Carriage paid", "automatic": True, "amount": 0},
    ]
    cleared = {"line_items": lines(coat), "discounts": {"codes": []}}
    assert sums(platform.call("update_checkout", reply["id"], **cleared))["total"] == 61000


def test_only_agreed_extensions_are_used(milan, coat):
    Coupon.objects.create(code="TEN", percent=10)
    plain = Platform(without=[protocol.DISCOUNT, protocol.FULFILLMENT])
    reply = plain.checkout(coat, discounts={"codes": ["TEN"]})
    assert list(reply["ucp"]["capabilities"]) == [protocol.CHECKOUT]
    assert not {"discounts", "fulfillment"} & set(reply) and sums(reply)["total"] == 62200
    assert reply["status"] == "requires_escalation"
    assert reply["messages"][0]["severity"] == "requires_buyer_input"


def test_no_card_address_or_id_is_kept_in_the_log_and_no_card_anywhere(either, coat):
    card = {"instruments": [{"credential": {"type": "pan", "number": "4242424242424242"}}]}
    reply = either.checkout(coat, payment=card)
    done = either.call("complete_checkout", reply["id"], payment=card, key="k")
    assert done["status"] == "requires_escalation" and "payment" not in done
    calls = list(ToolCall.objects.order_by("pk").values())
    assert [(c["tool"], c["caller"], c["outcome"]) for c in calls] == [
        ("create_checkout", "ucp", "OK"),
        ("complete_checkout", "ucp", "OK"),
    ]
    for secret in ("Example Street", "20121", BUYER["email"], reply["id"], "42424242"):
        assert secret not in str(calls)
    assert "42424242" not in str(list(Session.objects.values()))
    assert reply["id"] not in reply["continue_url"] + str(list(Session.objects.values()))


def test_the_link_asks_before_it_joins_her_own_pieces(platform, coats, milan):
    shopper, own = Agent(), milan.piece(50)
    shopper.call("add_to_cart", productId=own, size="M")
    reply = platform.checkout(coats["Black", "S"], fulfillment=shipped(option="Express"))
    url = reply["continue_url"]
    question = shopper.client.get(url).text
    assert "Replace my bag" in question and "€640.00" in question
    assert len(shopper.call("get_cart")["cart"]["lines"]) == 1
    page = shopper.client.post(url, {"choice": "replace"}, follow=True)
    assert fields_of(page)["street"] == "1 Example Street"
    platform.call("update_checkout", reply["id"], line_items=lines(coats["Black", "L"]))
    shopper.client.get(url)
    assert [line["size"] for line in shopper.call("get_cart")["cart"]["lines"]] == ["L"]
    assert fields_of(shopper.client.get("/checkout/"))["street"] == "1 Example Street"


def test_a_code_that_the_platform_takes_off_leaves_her_page_too(platform, coat):
    Coupon.objects.create(code="TEN", percent=10)
    shopper, reply = Agent(), platform.checkout(coat, discounts={"codes": ["TEN"]})
    assert shopper.client.get(reply["continue_url"], follow=True).context["quote"].discount
    platform.call("update_checkout", reply["id"], line_items=lines(coat), discounts={"codes": []})
    assert not shopper.client.get(reply["continue_url"], follow=True).context["quote"].discount


def test_an_order_of_other_pieces_does_not_complete_it(platform, coat, milan):
    shopper, reply = Agent(), platform.checkout(coat)
    shopper.client.get(reply["continue_url"])
    shopper.call("add_to_cart", productId=milan.piece(50), size="M")
    shopper.call("remove_from_cart", productId="wool-coat")
    place(shopper, "/checkout/")
    assert platform.call("get_checkout", reply["id"])["status"] == "requires_escalation"


def test_it_opens_in_the_language_and_market_that_were_asked_for(platform, coat, milan):
    milan.change(other_languages=["de"])
    milan.market("Switzerland", ["CH"], "CHF", "0,94")
    context = {"address_country": "CH", "language": "de-CH"}
    cart = platform.call("create_cart", line_items=lines(coat), context=context)
    assert (cart["currency"], cart["totals"][0]["display_text"]) == ("CHF", "Zwischensumme")
    page = Agent().client.get(cart["continue_url"], follow=True)
    assert page.request["PATH_INFO"] == "/de/cart/"
    assert page.context["quote"].total == sums(cart)["total"]


def test_what_is_cancelled_or_expired_ends_and_is_pruned(platform, coat):
    cart = platform.call("create_cart", line_items=lines(coat))
    first = platform.call("create_checkout", cart_id=cart["id"])
    cancelled = platform.call("cancel_checkout", first["id"])
    assert cancelled["status"] == "canceled" and "continue_url" not in cancelled
    assert "This bag is empty" in Agent().client.get(first["continue_url"]).text
    second = platform.call("create_checkout", cart_id=cart["id"])
    assert second["id"] != first["id"]
    assert platform.call("cancel_cart", cart["id"])["line_items"] == cart["line_items"]
    assert said(platform.call("get_cart", cart["id"])) == ["not_found"]
    ordered = platform.checkout(coat)
    place(Agent(), ordered["continue_url"])

    Session.objects.update(expires_at=timezone.now() - timedelta(days=2))
    assert platform.call("get_checkout", second["id"])["status"] == "canceled"
    upkeep.run()
    assert said(platform.call("get_checkout", second["id"])) == ["not_found"]
    assert platform.call("get_checkout", ordered["id"])["status"] == "completed"
    assert (Session.objects.get().asked, Bag.objects.count()) == ({}, 1)  # her browser's


def test_a_checkout_takes_a_few_queries_for_one_line_or_many(
    platform, coats, django_assert_max_num_queries
):
    stocked = [each for key, each in coats.items() if key != ("Camel", "M")]
    platform.checkout(*stocked)
    for wanted in (stocked[:1], stocked):
        with django_assert_max_num_queries(7):
            reply = platform.checkout(*wanted)
        with django_assert_max_num_queries(4):
            platform.call("get_checkout", reply["id"])
