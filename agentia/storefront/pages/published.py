"""The pages as shoppers see them. They are read once, and kept until a setting changes."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import ResolverMatch, reverse
from django.utils.text import Truncator

from agentia.storefront.pages import text
from agentia.storefront.pages.content import Content, Section
from agentia.storefront.pages.models import HOME, Page
from catalog.pictures import StoredPicture
from catalog.services.shop import Passage
from catalog.translations import translated
from shop import languages
from shop.current import get_shop, setting

MAX_DESCRIPTION = 160


@dataclass(frozen=True)
class Version:
    """One version of a page, in the reader's language."""

    id: int
    content: Content
    former_slugs: tuple[str, ...] = ()

    @property
    def is_home(self) -> bool:
        return self.content.slug == HOME

    @property
    def url(self) -> str:
        return reverse("home") if self.is_home else reverse("page", args=[self.content.slug])

    @property
    def title(self) -> str:
        return translated(self.content.title or get_shop().headline)

    @property
    def description(self) -> str:
        """Her own, or else the shop's for the home page and the first paragraph for any other."""
        if self.content.description or self.is_home:
            shop = get_shop()
            return translated(self.content.description or shop.introduction or shop.headline)
        first = next(self.passages(), None)
        return Truncator(first.text).chars(MAX_DESCRIPTION) if first else self.title

    @property
    def picture(self) -> StoredPicture | None:
        """The one that stands for it where it is shared."""
        return next(filter(None, (section.picture for section in self.content.sections)), None)

    def passages(self) -> Iterator[Passage]:
        for section in self.content.sections:
            words, heading = text.in_language(section.text), translated(section.heading)
            for above, said in text.plain_parts(words, heading):
                yield Passage(self.title, above, said, self.url)


@setting
def automatic_home() -> Content:
    """Return the home page of a shop whose owner has published none."""
    shop = get_shop()
    return Content(
        sections=(
            Section("hero", heading=shop.headline, text=shop.introduction, layout="light"),
            Section("collection", source="featured"),
            Section("categories"),
            Section("designers"),
            Section("services"),
        )
    )


@setting
def _versions() -> dict[str, Version]:
    rows = Page.objects.filter(published__isnull=False).defer("draft")
    return {
        row.slug: Version(row.pk, Content.from_json(row.published or {}), tuple(row.former_slugs))
        for row in rows
    }


def home() -> Version:
    return _versions().get(HOME) or Version(0, automatic_home())


@setting
def pages() -> dict[str, Version]:
    """Return the published content pages by slug. The home page is not one of them."""
    return {slug: version for slug, version in _versions().items() if slug != HOME}


def of_route(match: ResolverMatch | None) -> Version | None:
    return pages().get(match.kwargs["slug"]) if match and match.view_name == "page" else None


def once_at(slug: str) -> Version | None:
    """Return the page that has this slug, or else one that has had it."""
    former = (page for page in pages().values() if slug in page.former_slugs)
    return pages().get(slug) or next(former, None)


def passages() -> Iterator[tuple[list[Passage], list[Passage]]]:
    """Yield each content page's passages, as the reader sees them and as they were written."""
    for page in pages().values():
        with languages.for_staff():
            written = list(page.passages())
        yield list(page.passages()), written
