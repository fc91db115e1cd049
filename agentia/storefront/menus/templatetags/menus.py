from django import template

from agentia.storefront.menus import services
from agentia.storefront.menus.targets import Link, link_to
from catalog.models import Policy
from catalog.services.shop import policies

register = template.Library()
register.simple_tag(services.links, name="menu_links")


@register.filter
def policies_left_out(columns: list[Link]) -> list[Policy]:
    """Return the policies that a footer has no link to. The law wants them on every page."""
    linked = {link.url for column in columns for link in (column, *column.children)}
    return [each for each in policies().values() if each.get_absolute_url() not in linked]


@register.simple_tag
def menu_services() -> list[Link]:
    """Return the services that the drawer lists, if they are set up."""
    return [link for target in ("shop:sizes", "shop:fitting") if (link := link_to(target))]
