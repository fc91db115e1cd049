"""Help for small models, which call a tool to say hello, and stop one call short of a job.

They answer a result in words, whatever it advises, but act on a message. So a reminder may follow a
result. It goes into one request, is not stored, and quotes nothing that a result said.
"""

import re
from collections.abc import Sequence

from agentia.stylist import topics
from agentia.stylist.providers import Call, Message
from agentia.stylist.providers.base import Declaration
from agentia.stylist.safety import Screen
from catalog.search.finding import askable_sizes
from catalog.search.naming import mentioned
from catalog.search.query import Query, understand
from webmcp.registry import tools

#: A message of nothing but these asks for no tool. "Yes" and "great" may accept an offer.
COURTESIES = re.compile(
    r"(?:\W*\b(?:hi|hello|hey|there|good (?:morning|afternoon|evening|night)|(?:good)?bye|for now"
    r"|how are you|who are you|what can you (?:do|help(?: me)? with)|that(?:['’]s| is) all)\b)+\W*",
    re.IGNORECASE,
)
#: Failures of the call itself, which the shopper need not hear of.
MENDS = {
    "TOOL_NOT_FOUND": "Call a listed tool now.",
    "PRODUCT_NOT_FOUND": "Call search_products now.",
    "ITEM_NOT_IN_CART": "Call get_cart now.",
    "ORDER_NOT_FOUND": "Call get_order_history now.",
}
REFUSALS = {"INSUFFICIENT_STOCK", "INVALID_COUPON", "COUPON_EXPIRED"}
SECOND_CHOICE = r"if\b|or\b|else|otherwise"
#: What a message asks to have done, by the tool that does it.
DEEDS = {
    "add_to_cart": r"add\b(?!.*(?:wish|favou?rite))",
    "cancel_order": r"cancel\b(?!.*(?:fitting|appointment))",
    "create_order": r"place (?:the|my|an) order|order (?:it|them|what|everything|the bag|my bag)\b",
    "remove_from_cart": r"remove\b(?!.*(?:wish|favou?rite))",
}
DOUBT = r"don['’]t|do not|not yet|never|before i|can i|could i|how (?:do|can)|should i"
#: Some endpoints refuse a message that directly follows a result.
BRIDGE = "One moment."


def coached(
    history: Sequence[Message], offered: list[Declaration]
) -> tuple[Sequence[Message], list[Declaration]]:
    start = max(n for n, message in enumerate(history) if message.role == "user")
    calls = [call for message in history[start:] for call in message.calls]
    words = topics.plain(history[start].text)
    if COURTESIES.fullmatch(words):
        return history, []
    planted = any("warning" in call.result for call in calls)
    if history[-1].calls and not planted and (advice := _advice(words, calls)):
        return [*history, Message("model", BRIDGE), Message("user", Screen().note(advice))], offered
    return history, offered


def _error(call: Call) -> str:
    return call.result["tool_result"].get("error", "")


def _only_reads(call: Call) -> bool:
    return call.name in tools and tools[call.name].read_only


def _advice(words: str, calls: Sequence[Call]) -> str:
    last, error = calls[-1], _error(calls[-1])
    if not error:
        return _undone(words, calls)
    if sum(map(bool, map(_error, calls))) > 1:  # one second try
        return ""
    if error == "EXECUTION_ERROR" and _only_reads(last):
        return "Make the same call again now."
    if error == "VARIANT_REQUIRED" and not last.arguments.get("size"):
        size = understand(Query(text=words), askable_sizes()).size
        return size and f"Call {last.name} again now, with the size."
    if error == "PRODUCT_NOT_FOUND" and len(meant := mentioned(words)) == 1:
        return f"Call {last.name} again now, with productId {meant[0].slug}."
    if error in REFUSALS and topics.says(SECOND_CHOICE, words):
        return f"If the shopper gave a second choice, call {last.name} with it now."
    return MENDS.get(error, "")


def _undone(words: str, calls: Sequence[Call]) -> str:
    """After one look-up and no deed."""
    succeeded = [call for call in calls if not _error(call)]
    if len(succeeded) > 1 or not _only_reads(succeeded[0]) or topics.says(DOUBT, words):
        return ""
    deed = next((name for name, asked in DEEDS.items() if topics.says(asked, words)), "")
    return deed and f"Nothing is done yet. If you know enough, call {deed} now."
