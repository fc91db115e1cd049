"""Gift cards and store credit: issuing, adjusting, sending again and importing."""

from typing import Any, ClassVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from catalog.transfer.remarks import BadFile
from orders.admin.giftcard_forms import AdjustForm, ImportForm, IssueForm, SendForm
from orders.giftcards import importing, issuing, ledger
from orders.giftcards.hiding import hide_codes
from orders.models import GiftCard, GiftCardMove
from shop import gift_codes, money
from shop.admin.base import ReadOnly, ReadOnlyAdmin, ShopAdmin, amount, save_edits
from webmcp.errors import show_in

CHANGE = "admin:orders_giftcard_change"
BALANCE = amount("balance", currency_of=lambda card: card.currency)
MOVED = amount("change", currency_of=lambda move: move.card.currency)


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("card", "Gift cards"), ("credit", "Store credit"), ("open", "With a balance")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[GiftCard]) -> QuerySet[GiftCard]:
        if self.value() == "open":
            return queryset.filter(balance__gt=0)
        return (
            queryset.filter(digest__isnull=self.value() == "credit") if self.value() else queryset
        )


class MoveInline(ReadOnly, admin.TabularInline):
    model = GiftCardMove
    verbose_name_plural = "ledger"
    fields: ClassVar[Any] = ["at", "reason", MOVED, "order", "note", "by"]
    readonly_fields: ClassVar[Any] = fields

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).select_related("card", "order", "by")


@admin.register(GiftCardMove)
class GiftCardMoveAdmin(ReadOnlyAdmin):
    list_display: Any = ["at", "card", "reason", MOVED, "order", "note", "by"]
    fields = readonly_fields = list_display
    list_filter = ["reason", "at"]
    list_select_related = ["card", "order", "by"]
    ordering = ["-id"]
    search_fields = ["card__last_characters", "order__number"]
    search_help_text = "A code’s last four characters, or an order number."
    show_full_result_count = False


@admin.register(GiftCard)
class GiftCardAdmin(ShopAdmin):
    list_display: Any = ["__str__", "holder", BALANCE, "state", "expires_on", "issued_at"]
    list_filter = [KindFilter, "disabled"]
    list_select_related = ["user"]
    search_fields = ["last_characters", "email", "user__email", "line__order__number"]
    search_help_text = "A code’s last four characters, an e-mail address or the order that sold it."
    show_full_result_count = False
    readonly_fields: ClassVar[Any] = [BALANCE, "state", "holder", "issued_at"]
    fields: ClassVar[Any] = [*readonly_fields, "expires_on", "disabled"]
    inlines = [MoveInline]

    def holder(self, card: GiftCard) -> str:
        return card.user.email if card.user else card.email or "–"

    def state(self, card: GiftCard) -> str:
        states = {
            "Disabled": card.disabled,
            "Frozen: its payment is disputed or went back": card.frozen,
            "Expired": card.is_expired,
            "Empty": not card.balance,
        }
        return next((name for name, holds in states.items() if holds), "Active")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        save_edits(obj, form)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if hide_codes(search_term) != search_term:
            search_term = gift_codes.tail(search_term)
        return super().get_search_results(request, queryset, search_term)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        held = ledger.usable().filter(balance__gt=0).order_by("currency").values_list("currency")
        owed = [money.display(int(total), code) for code, total in held.annotate(Sum("balance"))]
        return super().changelist_view(request, {"owed": owed})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("import/", view(self.import_view), name="orders_giftcard_import"),
            path("<int:pk>/adjust/", view(self.adjust_view), name="orders_giftcard_adjust"),
            path("<int:pk>/send/", view(self.send_view), name="orders_giftcard_send"),
            *super().get_urls(),
        ]

    def _page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"title": title, "opts": self.opts}
        return render(request, f"admin/orders/giftcard/{name}.html", context)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = IssueForm(request.POST or None)
        if not form.is_valid():
            title = "Issue a gift card or store credit"
            return self._page(request, "step", title, form=form, button="Issue it")
        card, given = form.card(), form.cleaned_data
        if known := GiftCard.objects.filter(reference=card.reference).first():
            messages.warning(request, "That form had already issued this.")
            return redirect(CHANGE, known.pk)
        entry = {"reason": ledger.Reason.ISSUED, "note": given["note"], "by": request.user}
        code = issuing.issue(card, given["amount"], message=given["message"], **entry)
        self.log_addition(request, card, "Issued.")
        if code and not card.email:
            return self._page(request, "code", str(card), card=card, code=code)
        if card.user and not card.user.email_confirmed:
            messages.warning(request, "That account has not confirmed its address. Is it hers?")
        messages.success(request, f"{card} is issued, and mailed to {self.holder(card)}.")
        return redirect(CHANGE, card.pk)

    def _card(self, request: HttpRequest, pk: int) -> GiftCard:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return get_object_or_404(GiftCard, pk=pk)

    def _done(self, request: HttpRequest, card: GiftCard, what: str) -> HttpResponse:
        self.log_change(request, card, what)
        messages.success(request, what)
        return redirect(CHANGE, card.pk)

    def adjust_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        card = self._card(request, pk)
        form = AdjustForm(card, request.POST or None)
        if form.is_valid():
            try:
                issuing.adjust(card, **form.cleaned_data, by=request.user)
                return self._done(request, card, "Adjusted the balance.")
            except ValidationError as refusal:
                if refusal.code == "CONFIRMATION_STALE":
                    messages.warning(request, refusal.messages[0])
                    return redirect(CHANGE, card.pk)
                show_in(form, refusal)
        lead = f"It holds {money.display(card.balance, card.currency)}."
        return self._page(request, "step", f"{card}: adjust", form=form, lead=lead, button="Adjust")

    def send_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        card = self._card(request, pk)
        form = SendForm(card, request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                issuing.send_again(card, **form.cleaned_data)
                return self._done(request, card, "Sent it again.")
            except ValidationError as refusal:
                show_in(form, refusal)
        lead = "The shop keeps no codes, so it sends a new one. The old code stops working."
        lead = "The client is told of this credit again." if card.user else lead
        title = f"{card}: send again"
        return self._page(request, "step", title, form=form, lead=lead, button="Send")

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = ImportForm(request.POST or None, request.FILES or None)
        context: dict[str, Any] = {"form": form}
        if form.is_valid():
            context["dry_run"] = dry_run = "check" in request.POST
            try:
                context["report"] = importing.import_cards(
                    **form.cleaned_data, dry_run=dry_run, by=request.user
                )
            except BadFile as error:
                context["problems"] = error.problems
        return self._page(request, "import", "Import gift cards", **context)
