"""Policies and search synonyms."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.admin.translations import PolicyTranslationInline, WithTranslations
from catalog.models import Policy, Synonym
from catalog.services import slugs
from shop.admin.base import ShopAdmin


@admin.register(Policy)
class PolicyAdmin(WithTranslations, ShopAdmin):
    translation_inline = PolicyTranslationInline
    list_display = ["title", "slug", "position"]
    fields = ["title", "slug", "body", "position"]
    prepopulated_fields = {"slug": ["title"]}

    def view_on_site(self, policy: Policy) -> str:
        return policy.get_absolute_url()

    def save_model(self, request: HttpRequest, obj: Policy, form: Any, change: bool) -> None:
        obj.save()
        if change:
            slugs.record_change(obj, former=form.initial["slug"])


@admin.register(Synonym)
class SynonymAdmin(ShopAdmin):
    ordering = ["words"]
    list_display = ["words", "meaning"]
    search_fields = ["words", "meaning"]
