from django import template

from orders.services import withdrawal_rights

register = template.Library()
register.simple_tag(withdrawal_rights.is_offered, name="withdrawal_offered")
