from django import template
from django.utils.safestring import SafeString

from cart import coupons
from cart.discounts import announcing
from cart.quotes import qualifying_price
from catalog import shelf
from catalog.templatetags.parts import render_part
from catalog.views.product import Showing

register = template.Library()


@register.simple_tag
def automatic_discounts(showing: Showing) -> SafeString:
    """Draw the automatic discounts that cover this piece now."""
    if not coupons.automatic():
        return SafeString()
    item = showing.item if showing.is_chosen else showing.cheapest
    if not (item.in_stock and (offered := announcing.covering(showing.piece, item))):
        return SafeString()

    def draw() -> SafeString:
        told = announcing.announcements(offered, item, worth=qualifying_price(item))
        # Choosing a size does not draw this again, so it says which one it is about.
        varies = len({each.basis for each in showing.piece.items}) > 1
        return render_part("cart/discounts.html", announcements=told, about=varies and item.label)

    return shelf.remembered_for(showing.piece, "discounts", draw, (item.id, offered))
