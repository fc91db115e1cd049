"""No request breaks an operation, and whatever it answers is valid UCP."""

import random
from copy import deepcopy

from django.core.cache import cache

from tests.helpers import Agent
from tests.ucp.platform import BUYER, OPERATIONS, PROFILES, lines, shipped, validate

ODD = [
    *(None, True, 0, -1, 1.5, 2**53, 10**30, float("inf"), [], {}, [[]], [None], {"id": {}}),
    *(
        "",
        " ",
        "\0",
        "\ud800",
        "é" * 130,
        "x" * 301,
        "<b>",
        "²",
        "٣",
        "1e9",
        "0",
        "a\nb",
        "%",
        "a.b",
    ),
    *("pickup", "COLLECTION", "saved_1", "JP", "zz", ["\0"], ["\ud800"], ["", "x" * 300]),
]


def places_in(value):
    """Yield each container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def spoiled(good, dice):
    value = deepcopy(good)
    for holder, key in dice.sample(list(places_in(value)), dice.randint(1, 2)):
        holder[key] = deepcopy(dice.choice(ODD))
    return value


def test_no_payload_breaks_an_operation(either, coat):
    dice = random.Random(either.transport)
    context = {"address_country": "IT", "address_region": "MI", "postal_code": "20121"}
    context |= {"language": "it", "currency": "EUR"}
    filters = {"categories": ["Coats"], "sizes": ["M"], "price": {"min": 1, "max": 99999}}
    finding = {"context": context, "filters": filters, "query": "coat", "ids": ["wool-coat"]}
    finding |= {"id": "wool-coat", "selected": [{"name": "Size", "label": "M"}]}
    finding |= {"pagination": {"cursor": "0", "limit": 5}, "preferences": ["Size"]}
    way = shipped(option="Express", id="home", address_region="MI", phone_number="02 1234567")
    way["methods"][0]["selected_destination_id"] = "home"
    buying = {"line_items": lines(coat), "buyer": BUYER, "context": context, "fulfillment": way}
    buying |= {"discounts": {"codes": ["TEN"]}, "cart_id": ""}
    ids = {
        "cart": either.call("create_cart", **buying)["id"],
        "checkout": either.checkout(coat)["id"],
    }
    valid = 0
    for name, (_, _, member, _) in OPERATIONS.items():
        for _ in range(22 if member else 4):
            given = spoiled(finding if member == "catalog" else buying, dice)
            odd = dice.choice(ODD if either.transport == "mcp" else ["%00", "%C2%B2", "a.b", "%FF"])
            response = either.send(name, ids.get(member, odd), **given)
            assert response.status_code in (200, 201, 400), (name, given)
            reply = response.json()
            if "ucp" in (reply := reply.get("result", {}).get("structuredContent", reply)):
                valid += bool(validate(name, reply))
                if name == "update_checkout":
                    assert Agent().client.get(reply["continue_url"]).status_code in (200, 302)
    assert valid > 40


def test_no_profile_header_or_permalink_breaks_anything(platform, coat, client):
    dice, platform.signs = random.Random(1), True
    platform.publish(webhook_url="https://platform.example/orders")
    good = platform.profile
    good["ucp"]["capabilities"] = dict(list(good["ucp"]["capabilities"].items())[3:7])
    for _ in range(60):
        cache.clear()
        PROFILES[platform.url] = spoiled(good, dice)
        assert platform.send("create_checkout", line_items=[]).status_code < 500
    PROFILES[platform.url] = good
    cache.clear()
    for name in ("UCP-Agent", "Signature", "Signature-Input", "Content-Digest", "Idempotency-Key"):
        for odd in ("é", "a=1", "sig1=1", "sig1=(1);keyid=one", "profile=?1", "x" * 999, "a=(a b)"):
            method, path, body, headers = platform.request("create_checkout", line_items=[])
            platform.sign(method, path, body, headers)
            assert platform.deliver(method, path, body, headers | {name: odd}).status_code < 500
    platform.signs = False
    method, path, _, headers = platform.request("create_cart")
    for body in (b"{", b"[]", b"\xff", b"[" * 9999, b" " * 300_000):
        assert platform.deliver(method, path, body, headers).status_code == 400
    assert platform.deliver("DELETE", path, b"", headers).status_code == 405

    names = [
        "buyer",
        "buyer/email",
        "buyer/email/0",
        "line_items/0/quantity",
        "line_items/0/item/id",
    ]
    names += ["discounts/codes/0", "discounts/codes", "context/address_country", "continue_to"]
    names += ["fulfillment/methods/0/type", "fulfillment/methods/9/destinations/0/postal_code", "é"]
    words = [odd for odd in ODD if isinstance(odd, str) and odd != "\ud800"] + ["/", "/[", "1"]
    for n in range(60):
        query = {name: dice.choice(words) for name in dice.sample(names, 2)}
        response = client.get(f"/buy/{coat.pk}:1" if n % 3 else "/buy", query)
        assert response.status_code == 303 and response["Location"][:2] != "//", query
