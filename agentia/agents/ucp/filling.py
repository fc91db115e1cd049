"""Putting a request's lines and discount codes in a bag, with a message for each that fails."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from agentia.agents.ucp import variants
from agentia.agents.ucp.protocol import Json, error, warning
from agentia.agents.ucp.schemas import LineItem, Unit
from cart import services
from cart.models import Bag
from cart.priced import Quote
from webmcp.errors import Refusal, echo

REJECTIONS = {"COUPON_EXPIRED": "discount_code_expired", "RATE_LIMITED": "rate_limited"}


def set_lines(bag: Bag, wanted: Sequence[LineItem]) -> list[Json]:
    """Replace a bag's lines. One that is short of stock stays as asked, and the quote flags it."""
    found, messages = variants.by_id([line.item.id for line in wanted]), []
    quantities: Counter[str] = Counter()
    for line in wanted:
        named = f"{echo(line.item.id)}: "
        if line.item.id not in found:
            content = named + _("No such piece is on sale.")
            messages.append(error("item_unavailable", content, "$.line_items"))
        elif line.item.quantity_unit != Unit():
            messages.append(error("invalid", f"{named}This is sold by the piece.", "$.line_items"))
        else:
            quantities[line.item.id] += line.quantity
    bag.lines = []
    for n, (variant_id, quantity) in enumerate(quantities.items()):
        (piece, item), most = found[variant_id], services.MAX_QUANTITY
        services.put(bag, piece, item._replace(stock=None), min(quantity, most))
        if quantity > most:
            content = _("A bag holds at most %(most)s of one piece, and has %(held)s.")
            content %= {"most": most, "held": most}
            messages.append(warning("quantity_adjusted", content, f"$.line_items[{n}].quantity"))
    return messages


def set_code(bag: Bag, codes: Sequence[str], price_with: Callable[[str], Quote]) -> list[Json]:
    """Give a bag the first code that applies, since an order takes one."""
    bag.coupon_code, messages = "", []
    for n, code in enumerate(codes):
        path = f"$.discounts.codes[{n}]"
        if not code:
            continue
        if code.casefold() == bag.coupon_code.casefold():
            content = _("%(code)s is applied.") % {"code": bag.coupon_code}
            messages.append(warning("discount_code_already_applied", content, path))
        elif bag.coupon_code:
            content = _("An order takes one code, and has %(code)s.") % {"code": bag.coupon_code}
            messages.append(warning("discount_code_combination_disallowed", content, path))
        else:
            try:
                bag.coupon_code = price_with(code).coupon_code
            except Refusal as refusal:
                reason = REJECTIONS.get(str(refusal.code), "discount_code_invalid")
                messages.append(warning(reason, refusal.messages[0], path))
    return messages
