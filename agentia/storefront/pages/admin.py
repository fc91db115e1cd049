"""The list of pages, the editor, the preview, and publishing."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import IntegerField
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.html import format_html

from agentia.storefront.pages import destinations, editing, showing
from agentia.storefront.pages.fields import designer_choice, piece_choice
from agentia.storefront.pages.forms import Editor
from agentia.storefront.pages.models import Page
from catalog.search.finding import find
from catalog.search.query import Query
from catalog.services import showcases
from shop import languages
from shop.admin.base import ShopAdmin
from shop.folding import fold
from webmcp.errors import Refusal

MAX_FOUND = 8
OVERRULE = (
    "Someone changed this page after you opened it, so nothing was saved. What you entered is "
    'below. <a href="{}" target="_blank">See their version</a>, or save again to replace it.'
)
STEPS = {
    "publish": (editing.publish, "Published “{}”."),
    "discard": (editing.discard_draft, "Discarded the draft of “{}”."),
    "unpublish": (editing.unpublish, "Unpublished “{}”. It is kept as a draft."),
}


@admin.register(Page)
class PageAdmin(ShopAdmin):
    list_display = ["title", "address", "state", "edited_at"]
    search_fields = ["title", "slug"]

    @admin.display(ordering="slug")
    def address(self, page: Page) -> str:
        return page.get_absolute_url()

    def state(self, page: Page) -> str:
        if page.published:
            return "Published, with a draft" if page.draft else "Published"
        if page.is_home:
            return "Made from the catalogue" + (", with a draft" if page.draft else "")
        return "Draft"

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not (obj and obj.is_home) and super().has_delete_permission(request, obj)

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view
        steps = [
            path(f"<int:page_id>/{n}/", view(self.step_view), {"step": n}, f"pages_page_{n}")
            for n in STEPS
        ]
        return [
            path("search/", view(self.search_view), name="pages_page_search"),
            path("<int:page_id>/preview/", view(self.preview_view), name="pages_page_preview"),
            *steps,
            *super().get_urls(),
        ]

    def _page(self, request: HttpRequest, page_id: object) -> Page:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        if not (page := self.get_object(request, unquote(str(page_id)))):
            raise Http404
        return page

    def _render(self, request: HttpRequest, name: str, page: Page, **context: Any) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "page": page,
            "state": self.state(page),
            "may_change": self.has_change_permission(request),
            "may_delete": page.pk and self.has_delete_permission(request, page),
            **context,
        }
        return TemplateResponse(request, f"admin/pages/{name}.html", context)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        page = self._page(request, object_id) if object_id else Page()
        if not (self.has_change_permission if page.pk else self.has_add_permission)(request):
            if request.method == "POST" or not page.pk:
                raise PermissionDenied
            return redirect("admin:pages_page_preview", page.pk)
        if request.method == "POST":
            editor = Editor(page, request.POST.copy(), request.FILES)
            if editor.is_valid() and (response := self._save(request, page, editor)):
                return response
        else:
            editor = Editor(page)
            for form, section in zip(editor.sections, editing.latest(page).sections, strict=True):
                form.is_hidden_from_shoppers = showing.is_empty(section)
        title = str(page) or "Add page"
        addresses = destinations.by_address()
        return self._render(
            request, "editor", page, title=title, editor=editor, addresses=addresses
        )

    def _save(self, request: HttpRequest, page: Page, editor: Editor) -> HttpResponse | None:
        """Save a valid editor and say where to go next, or give it an error."""
        form, action = editor.form, request.POST.get("action")
        if (live := action == "publish") and not self.has_change_permission(request):
            raise PermissionDenied
        is_new, revision = page.pk is None, form.cleaned_data["revision"]
        try:
            page = editing.save(page, editor.content(), revision=revision, live=live)
        except ValidationError as error:
            if error.code == "STALE_REVISION":
                theirs = reverse("admin:pages_page_preview", args=[page.pk])
                form.add_error(None, format_html(OVERRULE, theirs))
                form.data["revision"] = str(page.revision)  # type: ignore[index]
            else:
                form.add_error(getattr(error, "field", "") or None, error)
            return None
        said = STEPS["publish"][1] if live else "Saved “{}” as a draft, which only staff see."
        said = said if live or page.draft else "“{}” is as it was published."
        (self.log_addition if is_new else self.log_change)(request, page, said.format(page))
        self.message_user(request, said.format(page))
        return redirect(
            f"admin:pages_page_{'preview' if action == 'preview' else 'change'}", page.pk
        )

    def preview_view(self, request: HttpRequest, page_id: int) -> HttpResponse:
        page, offered = self._page(request, page_id), languages.offered()
        language = request.GET["language"] if request.GET.get("language") in offered else offered[0]
        return self._render(
            request,
            "preview",
            page,
            title=f"Preview: {page}",
            url=languages.path_in(language, reverse("page_preview", args=[page.pk])),
            language=language,
            languages={code: languages.NAMES[code] for code in offered},
            is_nav_sidebar_enabled=False,
        )

    def step_view(self, request: HttpRequest, page_id: int, step: str) -> HttpResponse:
        """Ask, and then publish, discard or unpublish the revision that was on show."""
        page, (service, done) = self._page(request, page_id), STEPS[step]
        if not self.has_change_permission(request):
            raise PermissionDenied
        if request.method != "POST":
            return self._render(request, "step", page, title=str(page), step=step)
        try:
            page = service(page, revision=IntegerField().clean(request.POST.get("revision")))
        except ValidationError as error:
            messages.error(request, error.message if isinstance(error, Refusal) else editing.STALE)
        else:
            self.log_change(request, page, done.format(page))
            self.message_user(request, done.format(page))
        return redirect("admin:pages_page_change", page.pk)

    def search_view(self, request: HttpRequest) -> JsonResponse:
        """Find products or designers to pick, by the shop's own search."""
        if not (self.has_change_permission(request) or self.has_add_permission(request)):
            raise PermissionDenied
        words = request.GET.get("q", "").strip()[:200]
        if request.GET.get("among") == "designers":
            named = (d for d in showcases.designers_on_sale() if fold(words) in fold(d.own_name))
            found = list(map(designer_choice, named))[:MAX_FOUND]
        else:
            found = list(map(piece_choice, find(Query(text=words), limit=MAX_FOUND).pieces))
        return JsonResponse({"found": found})
