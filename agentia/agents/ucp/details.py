"""What a platform has said of buyer and delivery, as the fields of the shop's own checkout."""

from contextlib import suppress
from typing import Any

from agentia.agents.ucp import context
from agentia.agents.ucp.protocol import Json, error
from agentia.agents.ucp.schemas import Checkout, Destination, Fulfillment, Method
from cart import places
from cart.places import Place
from orders.models import Address
from orders.services import addresses, delivery
from webmcp.errors import Refusal

SHIPPING, PICKUP = "shipping", "pickup"
BOUTIQUE = "boutique"
METHOD = "$.fulfillment.methods[0]"
#: A destination's members, by the checkout's names for them.
ADDRESS = {
    "street": "street_address",
    "city": "address_locality",
    "state": "address_region",
    "zip_code": "postal_code",
    "country": "address_country",
    "phone": "phone_number",
}


def saved_addresses(user: Any) -> dict[str, Address]:
    """Return an account's addresses by their ids as destinations, the default one first."""
    return {f"saved_{each.pk}": each for each in user.addresses.all()} if user.pk else {}


def method_of(asked: Checkout) -> Method:
    return next(iter(asked.fulfillment.methods), Method(type=SHIPPING))


def selected(method: Method) -> Destination | None:
    return next((d for d in method.destinations if d.id == method.selected_destination_id), None)


def choose(given: Fulfillment, earlier: Method, user: Any) -> tuple[Method, Json | None]:
    """Return the one method that an order can have, with ids, or why the choice is refused."""
    methods = [each.model_copy(update={"type": each.type or each.id}) for each in given.methods]
    decided = [each for each in methods if each.destinations or each.selected_destination_id]
    method, saved = next(iter(decided or methods), Method()), saved_addresses(user)
    kind = method.type or SHIPPING
    offered = [SHIPPING, *([PICKUP] if delivery.may_collect() else [])]
    if len(decided) > 1:
        content = "An order goes to one destination. Send one method."
        return Method(type=SHIPPING), error("invalid", content, "$.fulfillment.methods[1]")
    if kind not in offered:
        content = f"Choose from: {', '.join(offered)}."
        return Method(type=SHIPPING), error("invalid", content, f"{METHOD}.type")
    if kind == PICKUP:
        chosen, known = Method(type=PICKUP), [BOUTIQUE]
    else:
        # A platform that only picks an option need not repeat the address.
        repeats = not methods or "destinations" in method.model_fields_set
        typed = _numbered(method.destinations, saved) if repeats else earlier.destinations
        chosen = Method(type=SHIPPING, destinations=typed, groups=method.groups[:1])
        known = [*(each.id for each in typed), *saved]
        if not repeats and earlier.selected_destination_id in known:
            known.insert(0, earlier.selected_destination_id)
    named = (each.id for each in method.destinations if each.id in known and kind == SHIPPING)
    wanted = method.selected_destination_id or next(named, "") or next(iter(known), "")
    if wanted and wanted not in known:
        content = f"No destination has that id. Choose from: {', '.join(known) or 'none yet'}."
        return chosen, error("invalid", content, f"{METHOD}.selected_destination_id")
    return chosen.model_copy(update={"selected_destination_id": wanted}), None


def _numbered(given: list[Destination], saved: dict[str, Address]) -> list[Destination]:
    """Return the destinations that are not saved ones, each with an id of its own."""
    found: dict[str, Destination] = {}
    for n, each in enumerate(given, 1):
        if each.id not in saved or each.street_address:
            key = each.id or f"destination_{n}"
            found.setdefault(key, each.model_copy(update={"id": key}))
    return list(found.values())


def fields_of(asked: Checkout, user: Any) -> dict[str, str]:
    """Return the checkout's fields, as far as they are known and as yet unchecked."""
    buyer, method = asked.buyer, method_of(asked)
    hinted = _hinted_place(asked)
    where = {"country": hinted.country, "state": hinted.region, "zip_code": hinted.postcode}
    fields = {
        "email": "" if user.pk else buyer.email,
        "full_name": f"{buyer.first_name} {buyer.last_name}".strip(),
        "phone": buyer.phone_number,
        "shipping_method": next((group.selected_option_id for group in method.groups), ""),
    }
    if method.type == PICKUP:
        return fields | {"shipping_method": delivery.COLLECTION}
    if destination := selected(method):
        return fields | _address_fields(destination, fields, hinted.country, user)
    if address := saved_addresses(user).get(method.selected_destination_id):
        return {"address_id": str(address.pk), "shipping_method": fields["shipping_method"]}
    return fields | where


def _hinted_place(asked: Checkout) -> Place:
    hints = asked.context
    country = context.market_of(hints).country
    return places.locate_roughly(country, hints.address_region[:60], hints.postal_code[:60])


def _address_fields(
    destination: Destination, buyer: dict[str, str], country: str, user: Any
) -> dict[str, str]:
    fields = {name: getattr(destination, member) for name, member in ADDRESS.items()}
    if fields["street"] and destination.extended_address:
        fields["street"] += f", {destination.extended_address}"
    with suppress(Refusal):  # the checkout says what is wrong with it
        fields["country"] = places.country_code(fields["country"] or country)
    name = f"{destination.first_name} {destination.last_name}".strip()
    return fields | {
        "full_name": name or buyer["full_name"] or getattr(user, "name", ""),
        "phone": fields["phone"] or buyer["phone"],
    }


def place_of(fields: dict[str, str], user: Any) -> Place:
    """Return where a checkout is priced for, which is where its page would price it for."""
    if fields.get("address_id"):
        fields = addresses.fields_of(addresses.saved_address(user, fields["address_id"]))
    typed = (fields.get(name, "")[:60] for name in ("country", "state", "zip_code"))
    return places.or_usual(places.locate_roughly(*typed), has_street=bool(fields.get("street")))
