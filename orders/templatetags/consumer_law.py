import re

from django import template
from django.urls import reverse

from orders.services import withdrawal_rights
from shop import mail

register = template.Library()
register.simple_tag(withdrawal_rights.is_offered, name="withdrawal_offered")


@register.filter
def headed(text: str) -> str:
    """Write a policy's headings in capitals, as plain-text mail does."""
    return re.sub(r"^# (.*)", lambda found: found[1].upper(), text, flags=re.MULTILINE)


@register.simple_tag
def absolute_url(name: str) -> str:
    return mail.absolute(reverse(name))
