"""Products by the SKU or barcode of a variant."""

import re

from django.db.models import Q

from catalog.models import Variant
from catalog.search.reading import read

#: A phrase that is a code and no more, perhaps with its label. A code has a digit or a separator.
CODE = re.compile(
    r"(?:(?:sku|barcode|ean|upc|gtin|ref|code|item|article|art)\b[\s.:#]*(?:no\b\.?|number)?[\s:#]*)?"
    r"['#]?(?P<code>(?=\S*(?:\d|_|-\w+-|(?-i:[A-Z][-./][A-Z]{2})))[^\s\0]{3,255}|\d[\d ]{6,20}\d)",
    re.IGNORECASE,
)
#: A code within a sentence. It is one only if it was not read as a price or a size.
LONG_CODE = re.compile(r"(?<![\w$€£¥.,-])(?P<code>\d{5,}|[^\W\d][\w-]*\d{3}[\w-]*)(?![\w$€£¥])")
MAX_PRODUCTS = 100


def products_with(phrase: str) -> tuple[str, tuple[int, ...]]:
    """Return the code that a phrase gives and the products that have it. It may query once."""
    match = CODE.fullmatch(phrase.strip())
    if not match and LONG_CODE.search(phrase):
        match = LONG_CODE.search(read(phrase).rest)
    if not match:
        return "", ()
    code = match["code"]
    forms = {code, code.upper(), code.lower(), code.replace(" ", "")}
    variants = Variant.objects.filter(Q(sku__in=forms) | Q(barcode__in=forms)).order_by()
    return code, tuple(sorted(set(variants.values_list("product_id", flat=True)[:MAX_PRODUCTS])))
