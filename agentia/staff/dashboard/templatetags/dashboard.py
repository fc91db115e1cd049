from typing import Any

from django import template

from agentia.staff.dashboard import navigation
from shop.current import get_shop

register = template.Library()


@register.simple_tag
def shop_name() -> str:
    return get_shop().name


@register.inclusion_tag("admin/navigation.html", takes_context=True)
def admin_navigation(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    return {
        "daily": navigation.links(navigation.DAILY, request.user, request.path),
        "others": navigation.links(navigation.OTHERS, request.user, request.path),
    }
