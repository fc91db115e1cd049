"""Paying in the boutique: in cash, at the card terminal, or by both."""

from orders.models import Method
from orders.models.orders import IN_PERSON
from shop import money
from webmcp.errors import Refusal


def cash_part(method: str, *, tendered: int | None, due: int, currency: str) -> int | None:
    """Check that a method fits the cash given, and return the part in cash if she pays by both."""
    if method not in IN_PERSON:
        message = "Say whether she pays in cash or at the card terminal."
        raise Refusal("INVALID_INPUT", message, field="payment_method")
    if problem := _problem(method, tendered, due, money.display(due, currency)):
        raise Refusal("INVALID_INPUT", problem, field="tendered")
    return tendered if method == Method.CASH_AND_CARD else None


def _problem(method: str, tendered: int | None, due: int, shown: str) -> str:
    if method == Method.CASH and tendered is not None and tendered < due:
        return f"That is less than the {shown} to pay."
    if method == Method.CARD_TERMINAL and tendered:
        return "Clear this if she pays all of it by card."
    if method == Method.CASH_AND_CARD and not 0 < (tendered or 0) < due:
        return f"Give the part that she pays in cash, which is less than {shown}."
    return ""
