"""What the shop itself says in the drawer, as opposed to the model."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from agentia.agents.stylist.providers import ModelError, Trouble
from webmcp.dispatch import Reply
from webmcp.errors import Result

OUT_OF_ORDER = gettext_lazy("The stylist is unavailable at present. The shop has been told.")
TROUBLES = {
    Trouble.QUOTA: gettext_lazy(
        "The stylist’s model has used up its quota for now. Please try again later."
    ),
    Trouble.TIMEOUT: gettext_lazy("The stylist took too long to answer. Please try again."),
    Trouble.BLOCKED: gettext_lazy("The stylist could not answer that. Please put it another way."),
    Trouble.EMPTY: gettext_lazy("The stylist gave no answer. Please try again."),
    Trouble.MALFORMED: gettext_lazy("The stylist’s answer could not be read. Please try again."),
    Trouble.CUT_SHORT: gettext_lazy(
        "The answer ran too long and was cut short. Please ask for less at once."
    ),
    Trouble.BROKEN_OFF: gettext_lazy("The stylist’s answer broke off. Please try again."),
    Trouble.RETIRED: OUT_OF_ORDER,
    Trouble.KEY: OUT_OF_ORDER,
    Trouble.UNAVAILABLE: gettext_lazy("The stylist is unavailable just now. Please try again."),
    Trouble.STEPS: gettext_lazy(
        "That took too many steps, so the stylist stopped. Please ask for less at once."
    ),
}
#: For the owner, on the troubles that lie with the provider or the settings.
REMEDIES = {
    Trouble.QUOTA: "is over its quota. Check the plan and billing with its provider.",
    Trouble.TIMEOUT: "did not answer in time. If it is often slow, raise AGENTIA_STYLIST_TIMEOUT.",
    Trouble.BROKEN_OFF: "ended its answer without finishing it.",
    Trouble.RETIRED: "is retired or unknown. Choose another with AGENTIA_STYLIST_MODEL.",
    Trouble.KEY: "refused the shop’s key. Check GEMINI_API_KEY or OPENAI_API_KEY.",
    Trouble.UNAVAILABLE: "could not be reached, or refused the request.",
}
#: What the shopper reads while these tools run.
ACTIVITIES = {
    "search_products filter_apparel filter_products filter_listing "
    "sort_products get_product_recommendations": gettext_lazy("Searching the collection"),
    "get_product_details": gettext_lazy("Reading about the piece"),
    "get_apparel_size_guide find_my_size check_product_stock "
    "get_available_product_variants": gettext_lazy("Checking sizes"),
    "compare_products view_comparison_page": gettext_lazy("Comparing"),
    "navigate_to_page view_product_page": gettext_lazy("Opening the page"),
    "get_page_context": gettext_lazy("Looking at your page"),
    "search_policies": gettext_lazy("Reading our policies"),
    "get_current_promotions": gettext_lazy("Looking up offers"),
    "get_shipping_estimate": gettext_lazy("Estimating delivery"),
    "add_to_cart add_items_to_cart": gettext_lazy("Adding to your bag"),
    "get_cart": gettext_lazy("Looking in your bag"),
    "update_cart_quantity remove_from_cart clear_cart": gettext_lazy("Changing your bag"),
    "apply_coupon": gettext_lazy("Applying your code"),
    "get_wishlist": gettext_lazy("Looking at your wishlist"),
    "add_to_wishlist remove_from_wishlist": gettext_lazy("Changing your wishlist"),
    "create_order": gettext_lazy("Ordering"),
    "get_order_history get_order_details": gettext_lazy("Looking up your orders"),
    "change_order_item": gettext_lazy("Changing your order"),
    "request_return": gettext_lazy("Asking for a return"),
    "cancel_order cancel_fitting": gettext_lazy("Cancelling"),
    "get_fitting_slots": gettext_lazy("Finding a time"),
    "book_fitting": gettext_lazy("Booking your fitting"),
    "get_account_info get_saved_addresses": gettext_lazy("Looking at your account"),
    "update_shipping_address": gettext_lazy("Saving your address"),
    "write_review": gettext_lazy("Drafting your review"),
    "logout": gettext_lazy("Signing out"),
}
#: How a call's state is shown.
STATES = {
    "running": pgettext_lazy("state of the stylist’s step", "running"),
    "done": pgettext_lazy("state of the stylist’s step", "done"),
    "already done": pgettext_lazy("state of the stylist’s step", "already done"),
    "not done": pgettext_lazy("state of the stylist’s step", "not done"),
    "asks you": pgettext_lazy("state of the stylist’s step", "asks you"),
    "declined": pgettext_lazy("state of the stylist’s step", "declined"),
    "skipped": pgettext_lazy("state of the stylist’s step", "skipped"),
    "dialog closed": pgettext_lazy("state of the stylist’s step", "dialog closed"),
}
STANDS = gettext_lazy("What is marked done above stays done.")
FLAGGED = gettext_lazy(
    "That looks like an attempt to change how the stylist works, so it was not passed on."
)
SPENT = gettext_lazy(
    "The stylist has reached today’s limit, so this is a plain search of the catalogue."
)
INTERRUPTED = gettext_lazy("This reply was interrupted.")
NEEDS_DIALOG = gettext_lazy(
    "Confirming here needs JavaScript. Your bag and account pages can do the same."
)
ONE_DIALOG = gettext_lazy(
    "One thing can be confirmed at a time. Please ask for the rest afterwards."
)
#: What a click has done, by tool. The fields are those of the result's order.
CONFIRMED = {
    "create_order": gettext_lazy("Order %(orderId)s is placed."),
    "cancel_order": gettext_lazy("Order %(orderId)s is cancelled."),
    "change_order_item": gettext_lazy("Order %(orderId)s is changed."),
    "request_return": gettext_lazy("The return is requested."),
    "remove_from_cart": gettext_lazy("It is out of your bag."),
    "update_cart_quantity": gettext_lazy("It is out of your bag."),
    "clear_cart": gettext_lazy("Your bag is empty."),
    "update_shipping_address": gettext_lazy("The address is saved."),
    "book_fitting": gettext_lazy("Your fitting is booked."),
    "cancel_fitting": gettext_lazy("Your fitting is cancelled."),
}
UNPAID = gettext_lazy("See the order’s page for payment.")


def report(model: str, error: ModelError) -> str:
    """Return what the owner is told of a failure, or an empty string if it is not theirs."""
    if error.trouble not in REMEDIES:
        return ""
    cause = f" Its provider’s message: {error.detail}" if error.detail else ""
    return f"The model {model} {REMEDIES[error.trouble]}{cause}"


def activity(tool: str) -> str:
    labels = (label for names, label in ACTIVITIES.items() if tool in names.split())
    return str(next(labels, _("Asking the shop")))


def state_of(result: Result) -> str:
    if result["success"]:
        return "done"
    return "declined" if result["error"] == "CONFIRMATION_DECLINED" else "not done"


def found(result: Result) -> str:
    if not result["success"]:
        return _("The catalogue could not be searched for that. Try a few plain words.")
    if total := result["total"]:
        names = "; ".join(piece["name"] for piece in result["products"][:3])
        if total > 3:
            sentence = _("Catalogue search found %(total)s pieces, including %(names)s.")
        else:
            sentence = ngettext(
                "Catalogue search found %(total)s piece: %(names)s.",
                "Catalogue search found %(total)s pieces: %(names)s.",
                total,
            )
        return sentence % {"total": total, "names": names}
    if categories := ", ".join(result.get("nearest", {}).get("categories", ())):
        return _("Catalogue search found nothing. Try %(categories)s.") % {"categories": categories}
    return _("Catalogue search found nothing. Try fewer words.")


def outcome(tool: str, reply: Reply) -> str:
    result = reply["result"]
    if result["success"]:
        order = result.get("order", {})
        done = str(CONFIRMED.get(tool, _("It is done."))) % order
        return " ".join([_("Confirmed."), done, *([str(UNPAID)] if "toPay" in order else [])])
    if result["error"] == "CONFIRMATION_DECLINED":
        return _("You declined, so nothing was done.")
    if result["error"] == "CONFIRMATION_STALE":
        return _("That request had changed or expired, so nothing was done.")
    reasons = [notice["message"] for notice in reply.get("notices", ())]
    return " ".join([_("Nothing was done."), *reasons])
