from typing import Any

from django import template

from agentia.accounts.models import User
from agentia.agents.oauth import links

register = template.Library()


@register.inclusion_tag("oauth/linked.html")
def linked_assistants(user: User) -> dict[str, Any]:
    """List the agents that can act for an account, on its overview."""
    return {"links": links.of(user)}
