from typing import Any

from django.http import HttpRequest

from agentia.staff.counter import till
from agentia.staff.counter.forms import SaleToolForm
from agentia.staff.toolkit.declaring import writing_tool
from orders.models import Method, Order
from orders.services import payment_links, staff_sales
from shop import money
from shop.actors import actor_of
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.output import MONEY
from webmcp.page import current_call


def _describe(request: HttpRequest, *, items: list[dict[str, Any]], **details: Any) -> Summary:
    priced, ready = staff_sales.prepare(actor_of(request), till.bag_with(items), details)
    quote, client = priced.quote, Order(**ready.address)
    facts = [("Client", ", ".join(filter(None, [*client.address_lines, ready.email])))]
    if quote.rate and not (quote.at_counter or quote.digital):
        facts.append(("Delivery", quote.rate.name))
    facts.append(("Payment", str(Method(ready.payment_method).label)))
    if cash := staff_sales.cash_part(priced, details):
        facts.append(("In cash", money.display(cash, quote.currency)))
    if quote.at_counter:
        title, note = "Record this sale?", "It is booked as paid and handed over."
    elif not priced.due:
        title, note = "Take this telephone order?", "Nothing is left to pay."
    else:
        hours = details["hold_hours"] or payment_links.DEFAULT_HOLD.days * 24
        title = "Take this telephone order?"
        note = f"She is mailed a link to pay, and the pieces are held for {hours} hours."
    lines = [
        (
            ", ".join(filter(None, [f"{line.quantity} × {line.name}", line.label])),
            money.display(line.amount, quote.currency),
        )
        for line in quote.lines
    ]
    return Summary(title, lines, priced.totals, facts, note, terms=priced.fingerprint)


@writing_tool(
    "orders.add_order",
    form=SaleToolForm,
    consent=_describe,
    destructive=False,
    output={
        "order": {"orderId": str, "status": str, "total": MONEY, "currency": str, "payBy": str}
    },
)
def sell_to_client(request: HttpRequest, *, items: list[dict[str, Any]], **details: Any) -> Result:
    """Record a paid counter sale, or take a phone order and mail its link to pay (needs email,
    and an address or COLLECTION)."""
    shown = current_call().confirmed.terms
    order = staff_sales.sell(actor_of(request), till.bag_with(items), details, shown=shown)
    described = {
        "orderId": order.number,
        "status": order.status,
        "total": money.plain(order.total, order.currency),
        "currency": order.currency,
    }
    due = {"payBy": order.pay_by.isoformat(timespec="minutes")} if order.pay_by else {}
    return {"order": described | due}
