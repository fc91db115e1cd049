from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from agentia.fittings import availability, services
from agentia.fittings.forms import date_field, time_field
from agentia.fittings.models import Book, Closure, Fitting, Hours
from shop.admin.base import ShopAdmin
from webmcp.errors import Refusal

DETAILS = ("name", "email", "phone", "guests", "notes")


class HoursInline(admin.TabularInline):
    model = Hours
    extra = 1


class ClosureInline(admin.TabularInline):
    model = Closure
    extra = 1


@admin.register(Book)
class BookAdmin(ShopAdmin):
    inlines = [HoursInline, ClosureInline]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and availability.current_book() is None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if stranded := availability.stranded(services.lock_book()):
            listed = "; ".join(map(str, stranded[:10]))
            note = f"Still booked outside these hours ({len(stranded)}): {listed}."
            self.message_user(request, note, messages.WARNING)


class DayFilter(admin.SimpleListFilter):
    """The list opens on today. A search, or a date from the bar above, looks at every day."""

    title = "day"
    parameter_name = "day"

    def __init__(self, request: HttpRequest, *args: Any) -> None:
        super().__init__(request, *args)
        looking = request.GET.get("q") or "starts__year" in request.GET
        self.used_parameters.setdefault("day", "all" if looking else "today")

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.title()) for name in ("today", "tomorrow", "coming", "all")]

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Fitting]:
        today = timezone.localdate()
        if day := {"today": today, "tomorrow": today + availability.DAY}.get(self.value() or ""):
            return queryset.filter(starts__date=day)
        return queryset.coming() if self.value() == "coming" else queryset


class StaffBookingForm(forms.ModelForm):
    """For a client who telephones: the same slots, without the limits on one visitor."""

    date = date_field()
    time = time_field()

    class Meta:
        model = Fitting
        fields = [*DETAILS, "language"]

    def clean(self) -> None:
        cleaned = self.cleaned_data
        if "date" in cleaned and "time" in cleaned:
            try:  # the admin's transaction holds the lock until the fitting is saved
                self.slot = services.free_slot(
                    services.lock_book(), cleaned["date"], cleaned["time"]
                )
            except Refusal as refusal:
                self.add_error(refusal.field or None, refusal)


@admin.register(Fitting)
class FittingAdmin(ShopAdmin):
    list_display = ["when", *DETAILS, "status", "email_confirmed"]
    list_filter = [DayFilter]
    date_hierarchy = "starts"
    search_fields = ["name", "email", "code"]
    actions = ["cancel"]

    @admin.display(ordering="starts")
    def when(self, fitting: Fitting) -> str:
        return fitting.when

    @admin.display(ordering="cancelled_at")
    def status(self, fitting: Fitting) -> str:
        return fitting.status.capitalize()

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(request, obj, *args, **kwargs) if obj else StaffBookingForm

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["when", "status", "email_confirmed", "code", "user", "booked_at"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A fitting that still stands is cancelled first, so that its client is told."""
        over = obj is not None and bool(obj.cancelled_at or obj.has_begun)
        return over and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Fitting, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=[*DETAILS, "language"])
        else:
            services.enter(obj, form.slot)

    @admin.action(description="Cancel, and tell the client", permissions=["change"])
    def cancel(self, request: HttpRequest, queryset: QuerySet[Fitting]) -> None:
        for fitting in queryset:
            try:
                services.cancel(fitting)
            except Refusal as refusal:
                self.message_user(request, f"{fitting}: {refusal.messages[0]}", messages.ERROR)
            else:
                self.log_change(request, fitting, "Cancelled.")
                self.message_user(request, f"Cancelled: {fitting}.")
