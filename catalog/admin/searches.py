"""What was searched for and not found, and teaching the search a word from there."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from catalog.links import listing_url
from catalog.models import MissedSearch, Synonym
from catalog.search import missed
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.search.words import words
from shop.admin.base import ShopAdmin


def _finds(text: str) -> int:
    found = find(Query(text=text), limit=1)
    return 0 if found.relaxed else found.total


class SynonymForm(forms.ModelForm):
    typed = forms.CharField(
        label="Their word", max_length=80, help_text="The part that the shop does not know."
    )
    meaning = forms.CharField(
        label="Your words", max_length=200, help_text="What the shop calls it, such as “cardigan”."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        left_out, phrase = self.instance.left_out.lower(), self.instance.phrase
        self.initial["typed"] = left_out if left_out and left_out in phrase else phrase

    def clean_typed(self) -> str:
        if not words(typed := self.cleaned_data["typed"]):
            raise ValidationError("Search ignores that. Enter a word.")
        return typed

    def clean_meaning(self) -> str:
        if not (words(meaning := self.cleaned_data["meaning"]) and _finds(meaning)):
            raise ValidationError("That finds nothing either. Enter a word that your pieces have.")
        return meaning


class OutcomeFilter(admin.SimpleListFilter):
    title = parameter_name = "outcome"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("nothing", "Found nothing"), ("near", "Found something near")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        narrowed = {"nothing": queryset.filter(left_out=""), "near": queryset.exclude(left_out="")}
        return narrowed.get(self.value() or "", queryset)


@admin.register(MissedSearch)
class MissedSearchAdmin(ShopAdmin):
    form = SynonymForm
    list_display = ["phrase", "outcome", "by_shoppers", "by_agents", "last_day", "in_the_shop"]
    list_filter = [OutcomeFilter]
    ordering = ["-by_shoppers", "-by_agents", "-last_day"]
    search_fields = ["phrase"]
    readonly_fields = ["outcome", "in_the_shop"]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        about = (None, {"fields": self.readonly_fields})
        teaching = ("Add a synonym", {"fields": ["typed", "meaning"]})
        return [about, teaching] if self.has_change_permission(request) else [about]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        may_teach = request.user.has_perm("catalog.add_synonym")
        return may_teach and super().has_change_permission(request, obj)

    def outcome(self, search: MissedSearch) -> str:
        return f"Found only without {search.left_out}" if search.left_out else "Found nothing"

    def in_the_shop(self, search: MissedSearch) -> str:
        return format_html('<a href="{}">Try it</a>', listing_url(Query(text=search.phrase)))

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        missed.write()
        title = "Missed searches: choose one to add a synonym"
        return super().changelist_view(request, extra_context={"title": title})

    def save_model(self, request: HttpRequest, obj: MissedSearch, form: Any, change: bool) -> None:
        given = form.cleaned_data
        Synonym.objects.get_or_create(words=given["typed"], meaning=given["meaning"])

    def response_change(self, request: HttpRequest, obj: MissedSearch) -> HttpResponse:
        return redirect("admin:catalog_missedsearch_changelist")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Try the phrase again once the synonym is committed, since search sees it only then."""
        search = self.get_object(request, object_id) if request.POST else None
        response = super().change_view(request, object_id, *args, **kwargs)
        if not search or response.status_code != HTTPStatus.FOUND:
            return response
        if total := _finds(search.phrase):
            self.message_user(request, f"The synonym is added, and “{search}” now finds {total:,}.")
            search.delete()
        else:
            message = f"The synonym is added, but “{search}” still does not find what it says."
            self.message_user(request, message, messages.WARNING)
        return response
