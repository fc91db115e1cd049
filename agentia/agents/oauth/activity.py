"""An agent's calls, in words for the person whom it acts for."""

import json
from collections.abc import Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from catalog import shelf
from webmcp.models import ToolCall
from webmcp.registry import tools

STAFF_GROUPS = ("admin", "desk", "lab")
PERSON = "person"  # the caller of the row that her answer leaves
SUBJECTS = ("query", "orderId", "productId")
MAX_SUBJECT_LENGTH = 255
#: Patterns of the calls' names, of which the first that fits counts.
WORDS = {
    "get_order_* get_order": gettext_lazy("Looked at your orders"),
    "create_order complete_checkout": gettext_lazy("Asked to place an order"),
    "cancel_order withdraw_from_order": gettext_lazy("Asked to cancel an order"),
    "change_order_item": gettext_lazy("Asked to change an order"),
    "request_return": gettext_lazy("Asked for a return"),
    "write_review": gettext_lazy("Prepared a review"),
    "get_checkout": gettext_lazy("Looked at your checkout"),
    "*_checkout": gettext_lazy("Prepared your checkout"),
    "get_cart": gettext_lazy("Looked at your bag"),
    "clear_cart": gettext_lazy("Asked to empty your bag"),
    "add_*_cart": gettext_lazy("Added to your bag"),
    "*_cart *_cart_* apply_coupon": gettext_lazy("Changed your bag"),
    "get_wishlist": gettext_lazy("Looked at your wishlist"),
    "*_wishlist": gettext_lazy("Changed your wishlist"),
    "get_account_info get_saved_addresses": gettext_lazy("Looked at your details"),
    "update_shipping_address": gettext_lazy("Asked to save an address"),
    "get_fitting_slots": gettext_lazy("Looked at times for a fitting"),
    "book_fitting": gettext_lazy("Booked a fitting"),
    "cancel_fitting": gettext_lazy("Asked to cancel a fitting"),
    "notify_when_in_stock": gettext_lazy("Asked to be told when a piece is back"),
    "search_products search_catalog filter_* sort_*": gettext_lazy("Searched the shop"),
    "*product* lookup_catalog": gettext_lazy("Looked at pieces"),
}


class Entry(NamedTuple):
    at: datetime
    action: str
    subject: str
    outcome: str


def entries(calls: Sequence[ToolCall]) -> list[Entry]:
    subjects = list(map(_subject, calls))
    pieces = shelf.current().named([text for key, text in subjects if key == "productId"])
    return [
        Entry(
            call.at,
            _action(call),
            pieces[text].name if key == "productId" and text in pieces else text,
            _outcome(call),
        )
        for call, (key, text) in zip(calls, subjects, strict=True)
    ]


def _action(call: ToolCall) -> str:
    tool = tools.get(call.tool)
    if tool and tool.group in STAFF_GROUPS:
        return call.tool.replace("_", " ").capitalize()
    if tool and call.outcome == "OK" and call.caller != PERSON and tool.needs_consent(call.caller):
        return _("Checked on an earlier request")  # a repeat, which must not read as a second order
    for patterns, words in WORDS.items():
        if any(fnmatchcase(call.tool, pattern) for pattern in patterns.split()):
            return str(words)
    return _("Made a change") if tool and not tool.read_only else _("Looked something up")


def _subject(call: ToolCall) -> tuple[str, str]:
    """Return the argument that says most of what a call was about, and its value."""
    arguments = json.loads(call.arguments)
    for key in SUBJECTS if isinstance(arguments, dict) else ():
        if isinstance(text := arguments.get(key), str):
            return key, "".join(filter(str.isprintable, text[:MAX_SUBJECT_LENGTH]))
    return "", ""


def _outcome(call: ToolCall) -> str:
    code = call.outcome
    if code == "OK" and call.caller == PERSON:
        return pgettext("an agent's call", "You confirmed")
    if code == "OK":
        return pgettext("an agent's call", "Done")
    if code in ("CONFIRMATION_REQUIRED", "APPROVAL_REQUIRED"):
        return pgettext("an agent's call", "Left to you")
    if code == "CONFIRMATION_DECLINED":
        return pgettext("an agent's call", "You declined")
    return pgettext("an agent's call", "Not done")
