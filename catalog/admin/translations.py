"""Translating: on a product's or a policy's own page, short texts in a list, or all by a file."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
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


class TranslationForm(forms.ModelForm):
    still_right = forms.BooleanField(
        required=False, help_text="Tick this if the original’s change leaves the translation right."
    )

    def save_digests(self) -> None:
        """Note what the texts now translate. Call it once the original has been saved."""
        row = self.instance
        row.mark_current(n for n in row.DIGESTS if {n, "still_right"} & set(self.changed_data))
        row.save(update_fields=row.DIGESTS.values())


class TranslationFields:
    """What a translation has both on its original's page and on its own."""

    form: Any = TranslationForm

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        others = [
            (code, name) for code, name in languages.NAMES.items() if code != languages.main()
        ]
        return db_field.formfield(choices=[("", "–"), *others], **kwargs)

    @admin.display
    def state(self, row: Any) -> str:
        return (_why_outdated(row) or "Up to date") if row.pk else "–"


def _why_outdated(row: Any) -> str:
    if not (names := " and ".join(row.outdated)):
        return ""
    return f"Outdated: {names}. Shoppers see the main language until you revise or confirm it."


class TranslationInline(TranslationFields, admin.StackedInline):
    extra = 0
    readonly_fields = ["state"]
    verbose_name = "translation"
    verbose_name_plural = "translations (an empty field shows the main language)"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["language", *self.model.DIGESTS, "state", "still_right"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related(self.model.OWNER)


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

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not (codes := languages.offered()[1:]):
            return
        for edited in (row for rows in formsets for row in rows if row.has_changed()):
            if isinstance(edited, TranslationForm) and edited.instance.pk:
                setattr(edited.instance, edited.instance.OWNER, form.instance)
                edited.save_digests()
        for row in form.instance.translations.filter(language__in=codes):
            if why := _why_outdated(row):
                self.message_user(request, f"{row} translation. {why}", messages.WARNING)


class OutdatedFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("outdated", "Outdated")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(queryset.model.any_outdated()) if self.value() else queryset


@admin.register(ProductTranslation, PolicyTranslation)
class RowTranslationAdmin(TranslationFields, ShopAdmin):
    """Lists translations, and shows each under its original. They are added on the original."""

    list_display = ["original", "language", "state"]
    list_filter = [OutdatedFilter, "language"]
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related(self.model.OWNER)

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        title = next(iter(self.model.DIGESTS))
        return [title, f"{self.model.OWNER}__{title}"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [self.model.OWNER, "language", "state", "original_text"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.get_readonly_fields(request), *self.model.DIGESTS, "still_right"]

    def original_text(self, row: Any) -> str:
        *_, body = row.DIGESTS
        return getattr(row.original, body)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        form.save_digests()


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
