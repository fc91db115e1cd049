"""What every app's admin stands on."""

from collections.abc import Callable, Collection, Iterator
from copy import copy
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.db import IntegrityError, models
from django.db.models import Model
from django.forms import BaseInlineFormSet, CheckboxInput, ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from shop import money, numbers
from shop.admin import search, stale
from shop.changelog import changing
from webmcp.errors import Refusal

NUMBER_FIELDS = {
    models.DecimalField: numbers.DecimalField,
    models.FloatField: numbers.FloatField,
    models.IntegerField: numbers.IntegerField,
    models.BigIntegerField: numbers.IntegerField,
}


class ShopAdmin(admin.ModelAdmin):
    """The rules of every admin page. The site adds them to an admin that does not ask for them.

    Each write is one logged transaction, which a service's refusal undoes. Numbers are read as
    people write them, and a form keeps what others changed after it was opened.
    """

    #: Set on a copy of the admin, which then shows the form that was sent with this error.
    refusal = ""
    #: The actions that open their own transactions, because they may only ask, or write in batches.
    own_transactions: Collection[str] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _read_numbers(self)

    def get_inline_instances(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [_read_numbers(inline) for inline in super().get_inline_instances(request, obj)]

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = stale.merging_form(super().get_form(request, obj, *args, **kwargs))
        form.refusal = self.refusal
        return form

    def get_formsets_with_inlines(self, request: HttpRequest, obj: Any = None) -> Iterator[Any]:
        for formset, inline in super().get_formsets_with_inlines(request, obj):
            yield stale.merging_formset(formset), inline

    def get_changelist_formset(self, request: HttpRequest, **kwargs: Any) -> Any:
        return stale.merging_formset(super().get_changelist_formset(request, **kwargs))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return search.narrow(queryset, self.get_search_fields(request), search_term), False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {
            name: (
                _in_transaction(action) if self._writes(request, name, action) else action,
                *rest,
            )
            for name, (action, *rest) in super().get_actions(request).items()
        }

    def _writes(self, request: HttpRequest, name: str, action: Any) -> bool:
        """Return whether the action needs a transaction, which on SQLite holds up every writer."""
        only_reads = list(getattr(action, "allowed_permissions", ())) == ["view"]
        only_asks = name == "delete_selected" and not request.POST.get("post")
        return not (only_reads or only_asks or name in self.own_transactions)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)
        try:
            with changing():
                stale.lock_rows(self.model, [unquote(object_id)] if object_id else [])
                return super().changeform_view(request, object_id, *args, **kwargs)
        except (Refusal, IntegrityError) as error:
            refusing = copy(self)
            refusing.refusal = _explain(error)
        view = super(ShopAdmin, refusing).changeform_view
        return _explaining(_in_transaction(view), request, object_id, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        view = super().changelist_view
        view = _in_transaction(view) if "_save" in request.POST else view
        response = _explaining(view, request, *args, **kwargs)
        listing = (getattr(response, "context_data", None) or {}).get("cl")
        if listing and listing.formset and listing.formset.is_bound:
            # Django pairs the rows that were sent with the list as it is now, which may have moved.
            listing.result_list = listing.formset.get_queryset()
        return response

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        view = super().delete_view
        return _explaining(
            _in_transaction(view) if request.POST else view, request, *args, **kwargs
        )


def _read_numbers(page: Any) -> Any:
    """Give an admin's or an inline's number fields the forms that read them as people write."""
    for kind, form_class in NUMBER_FIELDS.items():
        page.formfield_overrides[kind] = {"form_class": form_class}
    return page


def _explain(error: Refusal | IntegrityError) -> str:
    if isinstance(error, Refusal):
        return f"{error.messages[0]} Nothing was changed."
    # Forms check each row alone, and before anyone else's save.
    return "That clashes with another row, so nothing was changed."


def _in_transaction(function: Callable[..., Any]) -> Callable[..., Any]:
    return changing()(function)


def _explaining(
    view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
) -> HttpResponse:
    """Run the view. If what was sent is refused, go back to the page and say why."""
    if request.method != "POST":
        return view(request, *args, **kwargs)
    try:
        return view(request, *args, **kwargs)
    except (Refusal, IntegrityError) as error:
        messages.error(request, _explain(error))
    return HttpResponseRedirect(request.get_full_path())


def save_edits(row: Model, form: ModelForm) -> None:
    """Write only what the form changed, so that stock and counters that moved meanwhile stay."""
    own = {field.name for field in row._meta.concrete_fields}
    row.save(update_fields=own.intersection(form.changed_data) if row.pk else None)


class LabelledForm(ModelForm):
    """For rows edited in a table, whose headings do not label their inputs."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self:
            field.field.widget.attrs["aria-label"] = field.label


class LabelledFormSet(BaseInlineFormSet):
    @classmethod
    def get_deletion_widget(cls) -> Any:
        return CheckboxInput({"aria-label": "Delete"})


class TableInline(admin.TabularInline):
    form, formset = LabelledForm, LabelledFormSet

    class Media:
        css = {"all": ["catalog/admin.css"]}


class ReadOnly:
    """For a ModelAdmin or an inline whose rows only services write."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnlyAdmin(ReadOnly, ShopAdmin):
    pass


def amount(
    field: str, heading: str = "", *, currency_of: Callable[[Any], str] = lambda row: ""
) -> Callable[[Model], str]:
    """A money field as a column or a read-only field: `list_display = [amount("price")]`."""

    @admin.display(description=heading or field.replace("_", " "), ordering=field)
    def shown(row: Model) -> str:
        minor = getattr(row, field)
        return "–" if minor is None else money.display(minor, currency_of(row))

    shown.__name__ = f"{field}_shown"
    return shown
