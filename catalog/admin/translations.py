"""Translating: on a product's or a policy's own page, short texts in a list, or all by a file."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path

from catalog.admin.imports import UploadForm
from catalog.models import Phrase, PolicyTranslation, ProductTranslation
from catalog.models.translations import phrase_digest, phrase_key
from catalog.services import phrases
from catalog.transfer.remarks import BadFile
from catalog.transfer.translations import import_translations, translation_rows
from catalog.translations import phrases as phrases_in
from shop import languages
from shop.admin.base import ShopAdmin
from webmcp.spreadsheets import csv_response

PER_PAGE = 50
ONE_LINE = 70  # characters
MODELS = ("phrase", "producttranslation", "policytranslation")


class TranslationInline(admin.StackedInline):
    extra = 0
    verbose_name_plural = "translations (an empty field shows the main language)"

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        others = [
            (code, name) for code, name in languages.NAMES.items() if code != languages.main()
        ]
        return super().formfield_for_choice_field(db_field, request, choices=[("", "–"), *others])


class ProductTranslationInline(TranslationInline):
    model = ProductTranslation


class PolicyTranslationInline(TranslationInline):
    model = PolicyTranslation


class WithTranslations(admin.ModelAdmin):
    """Adds the translations to a row's page, in a shop that has several languages."""

    translation_inline: type[TranslationInline]

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        # A form that was opened before a language was turned on has no such part.
        was_drawn = request.method != "POST" or "translations-TOTAL_FORMS" in request.POST
        own = [self.translation_inline] if languages.offered()[1:] and was_drawn else []
        return [*super().get_inlines(request, obj), *own]


class PhrasesForm(forms.Form):
    """A box for each text. Only those that the person changed are saved."""

    def __init__(self, data: Any, sources: list[str], known: dict[str, str]) -> None:
        super().__init__(data, label_suffix="")
        for source in sources:
            is_long = len(source) > ONE_LINE or "\n" in source
            self.fields[phrase_digest(source)] = forms.CharField(
                label=source,
                initial=known.get(phrase_key(source), ""),
                required=False,
                max_length=5_000,
                show_hidden_initial=True,
                widget=forms.Textarea({"rows": 3}) if is_long else forms.TextInput,
            )

    def edits(self) -> dict[str, str]:
        return {str(self[name].label): self.cleaned_data[name] for name in self.changed_data}


class TranslationUploadForm(UploadForm):
    update_stock = fetch_pictures = None  # type: ignore[assignment]
    file = forms.FileField(max_length=255, help_text="Shopify's translation file, as CSV or .xlsx.")
    dry_run = forms.BooleanField(required=False, label="Only say what would change")
    field_order = ["file", "dry_run", "encoding"]


@admin.register(Phrase)
class PhraseAdmin(ShopAdmin):
    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.changelist_view), name="catalog_phrase_changelist"),
            path("import/", view(self.import_view), name="catalog_phrase_import"),
            path("export/", view(self.export_view), name="catalog_phrase_export"),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def _page(self, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
        context |= {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, f"admin/catalog/{name}.html", context)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        may_change = self.has_change_permission(request)
        if not (may_change if request.POST else self.has_view_or_change_permission(request)):
            raise PermissionDenied
        if not (codes := languages.offered()[1:]):
            return self._page(request, "phrases", title="Translations")
        language = _chosen(request, "language", codes)
        section = _chosen(request, "section", phrases.SECTIONS)
        known, sources = phrases_in(language), phrases.sources(section)
        wanted, only_missing = phrase_key(request.GET.get("q", "")), "missing" in request.GET
        listed = [
            text
            for key, text in sources.items()
            if wanted in key and not (only_missing and key in known)
        ]
        page = Paginator(listed, PER_PAGE).get_page(request.GET.get("p"))
        if request.POST:  # the list may have moved since the page was drawn
            sent = [text for text in sources.values() if phrase_digest(text) in request.POST]
            form = PhrasesForm(request.POST, sent, known)
            if form.is_valid():
                saved = phrases.save({(language, s): text for s, text in form.edits().items()})
                self.message_user(request, f"Saved {saved:,} in {languages.NAMES[language]}.")
                return redirect(request.get_full_path())
        else:
            form = PhrasesForm(None, list(page), known)
        return self._page(
            request,
            "phrases",
            title="Translations",
            form=form,
            page=page,
            language=language,
            languages={code: languages.NAMES[code] for code in codes},
            section=section,
            sections=phrases.SECTIONS,
            done=len(sources.keys() & known.keys()),
            total=len(sources),
            may_change=may_change,
        )

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perms(f"catalog.change_{model}" for model in MODELS):
            raise PermissionDenied
        form = TranslationUploadForm(request.POST or None, request.FILES or None)
        outcome: dict[str, Any] = {}
        if form.is_valid():
            try:
                *notes, summary = import_translations(**form.cleaned_data)
                outcome = {"notes": notes[:200], "unlisted": len(notes[200:]), "summary": summary}
            except BadFile as error:
                outcome = {"problems": error.problems}
        context = {"title": "Import translations", "form": form, "button": "Import", **outcome}
        return self._page(request, "translations_upload", **context)

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        if not request.user.has_perms(["catalog.view_phrase", "catalog.view_product"]):
            raise PermissionDenied
        if not (codes := languages.offered()[1:]):
            return redirect("admin:catalog_phrase_changelist")
        language = _chosen(request, "language", codes)
        return csv_response(f"translations-{language}.csv", translation_rows([language]))


def _chosen(request: HttpRequest, name: str, among: tuple[str, ...]) -> str:
    return request.GET[name] if request.GET.get(name) in among else among[0]
