from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from agentia.fittings.models import Fitting
from agentia.staff.clients.forms import PARTS, ClientForm, SearchForm, ToolNoteForm
from agentia.staff.clients.models import MAY_ADD_NOTE, MAY_VIEW, Note
from agentia.staff.clients.services import finding, identity, notes
from agentia.staff.clients.services.finding import Found
from agentia.staff.clients.services.profile import Fit, Profile, with_details
from agentia.staff.toolkit import marks
from agentia.staff.toolkit.declaring import reading_tool, writing_tool
from orders.models import Order, ReturnRequest
from orders.services import summaries
from shop import money
from shop.actors import actor_of
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result
from webmcp.forms import MAX_PER_PAGE
from webmcp.output import ANY, DATE, MONEY, described, mapping

MAX_PIECES = 4  # of one order, so that it fits a browser's result
WHO = {"clientId": str, "name": str, "email": str, "hasAccount": bool}
FOUND = {"clients": [WHO | {"orders": int, "lastOrder": DATE}], "total": int}
CLIENT = {
    "client": WHO
    | {
        "phone": str,
        "spent": described(MONEY, "With tax, less refunds, in the shop's currency."),
        "savedSizes": mapping(ANY),
        "counts": mapping(int),
    },
    "orders": [
        {"orderId": str, "date": DATE, "status": str, "total": MONEY, "currency": str}
        | {"pieces": [str]}
    ],
    "sizes": [{"category": str, "brand": str, "kept": mapping(int), "returned": mapping(int)}],
    "returns": [{"orderId": str, "piece": str, "quantity": int, "status": str, "reason": str}],
    "fittings": [{"fittingId": str, "starts": str, "status": str, "notes": str}],
    "notes": [{"date": DATE, "text": str}],
    "total": int,
}


def _day(when: datetime) -> str:
    return timezone.localdate(when).isoformat()


def _given(entry: Result) -> Result:
    return {key: value for key, value in entry.items() if value not in (None, "", {})}


def _who(client: identity.Client, name: str) -> Result:
    named = {"name": marks.client_name(name), "email": marks.client_email(client.email)}
    return {"clientId": client.id, **named, "hasAccount": client.user is not None}


def _found(row: Found) -> Result:
    last = row.last_order and _day(row.last_order)
    return _given(_who(row.client, row.client.name) | {"orders": row.orders, "lastOrder": last})


@reading_tool(MAY_VIEW, form=SearchForm, output=FOUND)
def find_clients(request: HttpRequest, *, query: str, offset: int, limit: int | None) -> Result:
    """Find up to 50 clients, guests too, or list the latest buyers."""
    found = [_found(row) for row in finding.find(query)]
    return {"clients": Paged.of(found, offset=offset, limit=limit), "total": len(found)}


def _order(order: Order) -> Result:
    pieces = [f"{line.quantity} × {line.staff_title}" for line in order.lines.all()]
    if more := pieces[MAX_PIECES:]:
        pieces[MAX_PIECES:] = [f"and {len(more)} more"]
    return {
        "orderId": order.number,
        "date": _day(order.placed_at),
        "status": summaries.label(order),
        "total": money.plain(order.total, order.currency),
        **money.named_if_foreign(order.currency),
        "pieces": pieces,
    }


def _return(asked: ReturnRequest) -> Result:
    what = {"orderId": asked.line.order.number, "piece": asked.staff_title}
    how = {"quantity": asked.quantity, "status": asked.status}
    return what | how | {"reason": marks.shopper_text(asked.reason)}


def _fitting(fitting: Fitting) -> Result:
    starts = timezone.localtime(fitting.starts).isoformat(timespec="minutes")
    when = {"fittingId": fitting.code, "starts": starts, "status": fitting.status}
    return when | {"notes": marks.shopper_text(fitting.notes)}


def _note(note: Note) -> Result:
    """A note is masked like an address, since it may hold anything about her."""
    return {"date": _day(note.written_at), "text": marks.client_detail(note.text)}


DESCRIBE: dict[str, Callable[[Any], Result]] = {
    "orders": _order,
    "sizes": Fit._asdict,
    "returns": _return,
    "fittings": _fitting,
    "notes": _note,
}


@reading_tool(MAY_VIEW, form=ClientForm, output=CLIENT)
def get_client(
    request: HttpRequest, *, client_id: str, show: str, offset: int, limit: int | None
) -> Result:
    """Get a client with her saved sizes, and one list: her orders, the sizes she kept and
    returned, her returns, her fittings or staff's notes."""
    profile = Profile(actor_of(request), identity.get(client_id))
    lists = {part: getattr(profile, part) for part in PARTS}
    counts = {
        part: len(rows) if isinstance(rows, list) else rows.count()
        for part, rows in lists.items()
        if rows is not None
    }
    show = show or next(iter(counts))
    if show not in counts:
        raise Refusal("UNAUTHORIZED_ACCESS", f"This account may not see {show}.", field="show")
    rows = lists[show][offset : offset + (limit or MAX_PER_PAGE)]
    entries = map(DESCRIBE[show], with_details(rows) if show == "orders" else rows)
    known = {
        "phone": marks.client_detail(profile.phone),
        "spent": profile.spent and money.plain(profile.spent.total),
        "savedSizes": {
            name: marks.shopper_text(size) if isinstance(size, str) else size
            for name, size in profile.saved_sizes.items()
        },
    }
    return {
        "client": _given(_who(profile.client, profile.name) | known | {"counts": counts}),
        show: Paged(map(_given, entries), offset=offset, total=counts[show]),
        "total": counts[show],
    }


def _noting(request: HttpRequest, *, client_id: str, text: str) -> Summary:
    profile = Profile(actor_of(request), identity.get(client_id))
    who = ", ".join(filter(None, [profile.name, profile.client.email]))
    return Summary("Add this note to the client’s page?", facts=[("Client", who)], note=text)


@writing_tool(
    MAY_ADD_NOTE, form=ToolNoteForm, consent=_noting, output={"noteId": int}, destructive=False
)
def add_client_note(request: HttpRequest, *, client_id: str, text: str) -> Result:
    """Add a note to a client's page, once the person agrees."""
    note = notes.add(actor=actor_of(request), client=identity.get(client_id), text=text)
    return {"noteId": note.pk}
