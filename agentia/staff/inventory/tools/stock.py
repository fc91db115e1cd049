from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from agentia.accounts.staff_scopes import STOCK
from agentia.staff.inventory.forms import AdjustForm, FindStockForm
from agentia.staff.toolkit.declaring import reading_tool, writing_tool
from catalog.bulk import edits
from catalog.models import Variant
from catalog.services import bookings, counting, lookup
from shop import money
from shop.actors import actor_of
from webmcp.budget import Paged
from webmcp.consent import Summary
from webmcp.errors import Result
from webmcp.forms import MAX_PER_PAGE
from webmcp.output import MONEY, nullable

MAX_QUESTIONS = 8  # so that a refusal fits a browser's result
Lines = list[dict[str, Any]]
VARIANT = {"variantId": str, "productId": str, "name": str, "size": str, "color": str}
VARIANT |= {"style": str, "sku": str, "barcode": str}
QUESTIONS: dict[str, str] = {
    bookings.Reason.RECEIVED: "Book in this delivery?",
    bookings.Reason.COUNTED: "Save this count?",
    bookings.Reason.DAMAGED: "Take these off stock?",
}


def _described(variant: Variant) -> dict[str, Any]:
    texts = {name: getattr(variant, name) for name in ("size", "color", "style", "sku", "barcode")}
    return {
        "variantId": str(variant.pk),
        "productId": variant.product.slug,
        "name": variant.product.name,
        **{name: text for name, text in texts.items() if text},
        "price": money.plain(variant.price),
        "stock": variant.stock if variant.tracked else None,
        **({} if variant.product.published else {"draft": True}),
    }


@reading_tool(
    "catalog.view_product",
    form=FindStockForm,
    output={
        "variants": [VARIANT | {"price": MONEY, "stock": nullable(int), "draft": bool}],
        "total": int,
        "mark": int,
    },
)
def find_stock(
    request: HttpRequest, *, query: str, drafts_only: bool, limit: int | None, offset: int
) -> Result:
    """Look up variants with their stock, drafts included, newest first."""
    mark, found = bookings.mark(), Variant.objects.all()
    if coded := lookup.by_code(query):
        found = found.filter(pk__in=[variant.pk for variant in coded])
    elif query:
        found = found.filter(product__in=lookup.products(query).order_by())
    if drafts_only:
        found = found.filter(product__published=False)
    ordered = found.order_by("-product_id", "position", "pk").values_list("pk", flat=True)
    ids, total = list(ordered[offset : offset + (limit or MAX_PER_PAGE)]), found.count()
    edits.fold_early(Variant, ids)
    by_id = Variant.objects.select_related("product").in_bulk(ids)
    rows = (_described(by_id[pk]) for pk in ids if pk in by_id)
    return {"variants": Paged(rows, offset=offset, total=total), "total": total, "mark": mark}


def _entries(lines: Lines, mark: int | None) -> list[bookings.Entry]:
    named = zip(lookup.named(lines), lines, strict=True)
    return [bookings.Entry(variant.pk, line["quantity"], mark) for variant, line in named]


def _answers(in_count: list[int], not_in_count: list[int]) -> counting.Answers:
    return dict.fromkeys(in_count, True) | dict.fromkeys(not_in_count, False)


@contextmanager
def _asking(answers: counting.Answers) -> Iterator[None]:
    """Add to a count's refusal the moves that she must still be asked about."""
    try:
        yield
    except counting.Unanswered as refusal:
        waiting = [each for each in refusal.questions if each.move.pk not in answers]
        refusal.details = {"moves": [*map(_move, waiting[:MAX_QUESTIONS])], "total": len(waiting)}
        refusal.advice = "Ask her, then call again with each moveId in inCount or notInCount."
        raise


def _move(question: counting.Question) -> dict[str, Any]:
    variant, move = question.variant, question.move
    return {
        "moveId": move.pk,
        "variantId": str(variant.pk),
        "reason": move.reason,
        "change": question.units,
        "at": timezone.localtime(move.at).isoformat(timespec="minutes"),
    }


def _describe(
    request: HttpRequest,
    *,
    reason: str,
    lines: Lines,
    note: str,
    again: bool,
    mark: int | None,
    **said: list[int],
) -> Summary:
    with _asking(answers := _answers(**said)):
        planned = bookings.plan(_entries(lines, mark), reason, answers)
    if not again:
        bookings.check_not_repeated(planned, reason=reason, note=note)
    exact = reason == bookings.Reason.COUNTED  # a sale meanwhile changes no delivery or loss
    rows = [
        (f"{variant.product}, {variant}", f"{before} → {after}" if exact else f"{after - before:+}")
        for variant, before, after in planned
    ]
    units = sum(change.after - change.before for change in planned)
    facts = [("Note", note)] if note else []
    facts += [("Again", "Even if this delivery has been booked before.")] if again else []
    return Summary(QUESTIONS[reason], rows, [("Units", f"{units:+}")], facts)


@writing_tool(
    "catalog.add_stockmove",
    scope=STOCK,
    form=AdjustForm,
    consent=_describe,
    optional=("variants",),
    output={
        "bookingId": str,
        "units": int,
        "variants": [{"variantId": str, "sku": str, "change": int, "stock": int}],
    },
)
def adjust_stock(
    request: HttpRequest,
    *,
    lines: Lines,
    mark: int | None,
    in_count: list[int],
    not_in_count: list[int],
    **how: Any,
) -> Result:
    """Book in a delivery, or record a count or a loss: all lines or none."""
    with _asking(answers := _answers(in_count, not_in_count)):
        booking = bookings.book(actor_of(request), _entries(lines, mark), answers=answers, **how)
    variants = [
        {"variantId": str(variant.pk), "sku": variant.sku, "change": change, "stock": variant.stock}
        for variant, change in bookings.outcome(booking)
    ]
    return {"bookingId": str(booking.pk), "units": booking.units, "variants": variants}
