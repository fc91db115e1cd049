"""What each language's folder puts in place of Django's own formats.

A bare `{{ 4.5 }}` may be in an attribute, an address or JSON, so it keeps its point in every
language. A number for people goes through the `number` filter.
"""

DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
