"""What every template is given, and how forms are drawn."""

from functools import cached_property
from typing import Any

from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from cart import destinations
from cart.bags import bag_of
from catalog import shelf
from catalog.models import Campaign, Policy
from catalog.search.filters import values
from catalog.search.finding import counts, find
from catalog.search.query import Query
from catalog.services.shop import policies
from shop import languages, markets, ways
from shop.actors import actor_of
from shop.current import get_shop

MAX_CATEGORIES = 12


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class Frame:
    """What the masthead, menu and footer list. Nothing is worked out until a template asks."""

    def language(self) -> str:
        return languages.active()

    def other_languages(self) -> tuple[str, ...]:
        return languages.offered()[1:]

    def countries(self) -> tuple[str, ...]:
        return destinations.to_choose_from()

    def prices_include_tax(self) -> bool:
        return destinations.prices_include_tax()

    def has_stylist(self) -> bool:
        return ways.is_on("stylist")

    def has_browser_tools(self) -> bool:
        return ways.is_on("browser")

    def departments(self) -> list[str]:
        """Return the departments, or none unless there is a choice between them."""
        names = values("gender")
        return names if len(names) > 1 else []

    @cached_property
    def categories(self) -> list[str]:
        """Return the largest categories, largest first."""
        sizes = counts(Query(), ["category"])["category"]
        return sorted(sizes, key=lambda name: -sizes[name])[:MAX_CATEGORIES]

    def has_reductions(self) -> bool:
        return find(Query(reduced=True), limit=1).total > 0

    def campaigns(self) -> list[Campaign]:
        return shelf.current().campaigns

    def policies(self) -> list[Policy]:
        return list(policies().values())


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "shop": get_shop(),
        "market": markets.current(),
        "frame": Frame(),
        "previewing": shelf.current().overlay.source,
        "bag_count": lambda: bag_of(actor_of(request)).count,
    }
