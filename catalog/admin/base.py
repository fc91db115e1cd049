"""What every app's admin stands on."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db import IntegrityError
from django.db.models import Model
from django.forms import BaseInlineFormSet, CheckboxInput, ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from catalog import changes, money
from webmcp.errors import Refusal


class ShopAdmin(admin.ModelAdmin):
    """Each write is one logged transaction. A service's refusal undoes it and is shown."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _writing(super().changeform_view, request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _writing(super().changelist_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return _writing(super().delete_view, request, *args, **kwargs)


def _writing(
    view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
) -> HttpResponse:
    if request.method != "POST":
        return view(request, *args, **kwargs)
    try:
        with changes.changing():
            return view(request, *args, **kwargs)
    except Refusal as refusal:
        messages.error(request, f"{refusal.messages[0]} Nothing was changed.")
    except IntegrityError:  # forms check each row alone, and before anyone else's save
        messages.error(request, "That clashes with another row, so nothing was changed.")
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


def amount(field: str, heading: str = "") -> Callable[[Model], str]:
    """A money field as a column or a read-only field: `list_display = [amount("price")]`."""

    @admin.display(description=heading or field.replace("_", " "), ordering=field)
    def shown(row: Model) -> str:
        minor = getattr(row, field)
        return "–" if minor is None else money.display(minor)

    shown.__name__ = f"{field}_shown"
    return shown
