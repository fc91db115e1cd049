"""Saving, publishing and taking down pages. Each names the revision that its person has seen."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps
from django.utils import timezone

from agentia.storefront.pages import crops, published
from agentia.storefront.pages.content import Content
from agentia.storefront.pages.models import HOME, Page
from catalog import changes
from catalog.pictures import StoredPicture
from webmcp.errors import Refusal

HOME_TITLE = "Home page"
STALE = "Someone changed this page after you opened it, so nothing was changed."


def create_home(apps: Apps = installed, **kwargs: Any) -> None:
    """After migrating: give the home page its row, which holds no version until she edits it."""
    try:
        pages = apps.get_model("pages", "Page")
    except LookupError:  # migrated back to before it existed
        return
    if not pages.objects.filter(slug=HOME).exists():
        pages.objects.bulk_create([pages(slug=HOME, title=HOME_TITLE)])


def latest(page: Page) -> Content:
    """Return what the editor and the preview show."""
    blank = published.automatic_home() if page.is_home else Content()
    return next(iter(page.versions()), blank)


def save(page: Page, content: Content, *, revision: int, live: bool = False) -> Page:
    """Keep the content as the page's draft, or with `live` publish it. The page may be new."""
    content = crops.with_phone_crops(content, page.versions())  # slow, so outside the transaction
    stored = content.to_json()
    with changes.changing():
        if page.pk:
            page = _locked(page, revision, unless=stored)
        _check_slug(page, content.slug)
        page.draft = None if stored == page.published else stored
        if not page.published:
            page.slug = content.slug
        if live:
            _go_live(page)
        return _write(page, shoppers_see=live)


def publish(page: Page, *, revision: int) -> Page:
    with changes.changing():
        page = _locked(page, revision)
        _go_live(page)
        return _write(page, shoppers_see=True)


def discard_draft(page: Page, *, revision: int) -> Page:
    with changes.changing():
        page = _locked(page, revision)
        if not (page.published or page.is_home):
            raise Refusal("INVALID_INPUT", "This page is only a draft. Delete it instead.")
        page.draft = None
        return _write(page, shoppers_see=False)


def unpublish(page: Page, *, revision: int) -> Page:
    """Take a page down and keep it as a draft. The home page becomes the automatic one."""
    with changes.changing():
        page = _locked(page, revision)
        page.draft, page.published = page.draft or page.published, None
        return _write(page, shoppers_see=True)


def _locked(page: Page, revision: int, unless: dict[str, Any] | None = None) -> Page:
    """Return the row as it is now, if it is at that revision or already holds `unless`."""
    row = Page.objects.select_for_update().filter(pk=page.pk).first()
    if row and (row.revision == revision or (unless and unless == (row.draft or row.published))):
        return row
    raise Refusal("STALE_REVISION", STALE)


def _check_slug(page: Page, slug: str) -> None:
    if other := Page.objects.exclude(pk=page.pk).filter(slug=slug).first():
        message = f"“{other}” already has the address /pages/{slug}/. Choose another."
        raise Refusal("INVALID_INPUT", message, field="slug")


def _go_live(page: Page) -> None:
    if not page.draft:
        return
    slug = page.draft["slug"]
    _check_slug(page, slug)
    # Every address that it has had keeps leading to it, through any time as a draft.
    page.former_slugs = list(dict.fromkeys([*page.former_slugs, slug]))
    page.slug, page.published, page.draft = slug, page.draft, None


def _write(page: Page, *, shoppers_see: bool) -> Page:
    """Write the row without its signal, so that a draft empties none of the shop's caches."""
    page.title = HOME_TITLE if page.is_home else latest(page).title
    page.revision, page.edited_at = page.revision + 1, timezone.now()
    if page.pk:
        names = [field.name for field in Page._meta.fields if not field.primary_key]
        Page.objects.filter(pk=page.pk).update(**{name: getattr(page, name) for name in names})
    else:
        Page.objects.bulk_create([page])
    if shoppers_see:
        changes.touch(settings=True)
    return page


def _all_versions() -> Iterator[Content]:
    for page in Page.objects.all():
        yield from page.versions()


def all_pictures() -> Iterator[StoredPicture]:
    for version in _all_versions():
        yield from version.pictures()


def all_texts() -> Iterator[str]:
    """Yield the texts of drafts too, so that she can translate before she publishes."""
    for version in _all_versions():
        yield from version.texts()
