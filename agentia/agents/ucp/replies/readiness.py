"""What keeps a checkout from its buyer's click, as the shop's own checkout finds it."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from agentia.agents.ucp import details
from agentia.agents.ucp.details import METHOD
from agentia.agents.ucp.protocol import Json, error
from agentia.agents.ucp.schemas import Checkout
from cart.models import Bag
from cart.priced import Quote
from orders.forms.checkout import OrderFields
from orders.services import checkout
from shop.actors import Actor
from webmcp.errors import by_field
from webmcp.forms import wire_name

PATHS = {
    "email": "$.buyer.email",
    "full_name": "$.buyer.first_name",
    "phone": "$.buyer.phone_number",
    "address_id": f"{METHOD}.selected_destination_id",
    "shipping_method": f"{METHOD}.groups[0].selected_option_id",
    "payment_method": f"{METHOD}.type",
}


def problems(
    buyer: Actor, bag: Bag, asked: Checkout, priced: Quote, *, fulfillment: bool
) -> list[Json]:
    """Return an error for each field at fault. Lines and stock are reported elsewhere."""
    fields, method = details.fields_of(asked, buyer.user), details.method_of(asked)
    destination, paths = details.selected(method), dict(PATHS)
    is_sent = not (priced.digital or priced.collected)
    unaddressed = is_sent and not (destination or fields.get("address_id"))
    if destination and is_sent:
        at = f"{METHOD}.destinations[{method.destinations.index(destination)}]"
        members = {"full_name": "first_name", **details.ADDRESS}
        paths |= {name: f"{at}.{member}" for name, member in members.items()}
        paths |= {} if destination.phone_number else {"phone": PATHS["phone"]}
    found = {}
    if unaddressed and bag.lines:
        found["address"] = error(
            "missing",
            _("The order needs a delivery address."),
            f"{METHOD}.destinations" if fulfillment else "",
            severity="recoverable" if fulfillment else "requires_buyer_input",
        )
    for name, fault in _faults(buyer, bag, fields):
        if unaddressed and name in ("full_name", "address_id", *details.ADDRESS):
            continue
        if message := _message(name, fault, paths.get(name, ""), fields, priced):
            found.setdefault(name, message)
    return list(found.values())


def _faults(buyer: Actor, bag: Bag, fields: dict[str, str]) -> list[tuple[str, ValidationError]]:
    form = OrderFields({wire_name(name): value for name, value in fields.items()})
    faults = [] if form.is_valid() else by_field(ValidationError(form.errors.as_data()))
    typed = {"new_address": "address_id" not in fields}
    # The checkout stops at its first fault, and a platform should hear of all at once.
    for check in (
        lambda: checkout.email_of(buyer, form.cleaned_data),
        lambda: checkout.prepare(buyer, bag, form.cleaned_data | typed),
    ):
        try:
            check()
        except ValidationError as refusal:
            faults += by_field(refusal)
    return faults


def _message(
    name: str, fault: ValidationError, path: str, fields: dict[str, str], priced: Quote
) -> Json | None:
    content = fault.messages[0]
    if fault.code == "INSUFFICIENT_STOCK":
        return None
    if fault.code == "CART_EMPTY":
        return error("missing", content, "$.line_items")
    if fault.code == "PAYMENT_UNAVAILABLE":
        return error("payment_unavailable", content, severity="requires_buyer_input")
    if name == "country" and priced.rate is None:
        return error("address_undeliverable", content, path)
    if (field := OrderFields.base_fields.get(name)) and field.label:
        content = f"{field.label}: {content}"
    is_missing = name in details.ADDRESS or name in ("email", "full_name")
    return error("missing" if is_missing and not fields.get(name) else "invalid", content, path)
