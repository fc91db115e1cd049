"""What the law has a product's page say."""

from django import template

from catalog.services import guarantee, safety
from shop import consumer_law

register = template.Library()
register.filter("safety", safety.of)
register.filter(consumer_law.eu_rules_apply)
register.simple_tag(guarantee.notice, name="guarantee_notice")
