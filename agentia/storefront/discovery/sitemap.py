"""The sitemap. Past one file's worth of products it is an index of numbered parts."""

from typing import Any
from urllib.parse import quote, urlsplit

from django.contrib.sitemaps import Sitemap
from django.template.loader import render_to_string
from django.urls import reverse

from agentia.storefront import features
from agentia.storefront.discovery.addresses import LISTING, alternates, sections, showcase_paths
from agentia.storefront.pages import published
from catalog import shelf
from catalog.models import Product
from catalog.services.shop import policies
from shop import languages


class ShopSitemap(Sitemap):
    """Lists addresses at the shop's public origin, whichever host the request came to."""

    def __init__(self, origin: str) -> None:
        self.protocol, self.domain = urlsplit(origin)[:2]

    def get_domain(self, site: Any = None) -> str:
        return self.domain


class PageSitemap(ShopSitemap):
    def items(self) -> list[str]:
        texts = [policy.get_absolute_url() for policy in policies().values()]
        texts += [page.url for page in published.pages().values()]
        offered = {"size_guide": features.has_size_guide(), "fitting": features.has_fittings()}
        services = [reverse(name) for name, is_set_up in offered.items() if is_set_up]
        return ["/", LISTING, *sections().values(), *showcase_paths(), *services, *texts]

    def location(self, path: Any) -> str:
        return path


class ProductSlugs:
    """The slugs of the products on show, paged by the shelf: COUNT and OFFSET slow with size."""

    def __init__(self) -> None:
        current = shelf.current()
        with current.lock:
            self.ids = current.index.everything.copy()

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, page: slice) -> list[str]:
        products = Product.objects.filter(pk__in=list(self.ids[page]))
        return list(products.order_by("pk").values_list("slug", flat=True))


class ProductSitemap(ShopSitemap):
    limit = 500

    def __init__(self, origin: str) -> None:
        super().__init__(origin)
        self.limit //= len(languages.offered())  # a product has an address in each

    def items(self) -> Any:
        return ProductSlugs()

    def location(self, slug: Any) -> str:
        return f"{LISTING}{quote(slug)}/"


def part(origin: str, number: int) -> str:
    """Return one part's XML, or raise `EmptyPage`. The first also has the shop's other pages."""
    pages = PageSitemap(origin).get_urls() if number == 1 else []
    products = ProductSitemap(origin).get_urls(page=number)
    urls = [each for url in pages + products for each in _in_each_language(origin, url)]
    return render_to_string("sitemap.xml", {"urlset": urls})


def _in_each_language(origin: str, url: dict[str, Any]) -> list[dict[str, Any]]:
    """Return an entry for each language of a page. Every one of them names all the others."""
    paths = alternates(url["location"].removeprefix(origin))
    if not paths:
        return [url]
    named = [{"lang_code": code, "location": origin + path} for code, path in paths.items()]
    locations = dict.fromkeys(origin + path for path in paths.values())
    return [url | {"location": location, "alternates": named} for location in locations]


def whole(origin: str) -> str:
    """Return the XML of the only part, or else of the index of all parts."""
    numbers = ProductSitemap(origin).paginator.page_range
    if len(numbers) == 1:
        return part(origin, 1)
    parts = [{"location": origin + reverse("sitemap_part", args=[n])} for n in numbers]
    return render_to_string("sitemap_index.xml", {"sitemaps": parts})
