"""The shapes of the catalogue's results."""

from webmcp.output import DATE, MONEY, URL, described, mapping, nullable

CURRENCY = {"currency": described(str, "The amounts' currency. If absent, the shop's own.")}
_SHIPS_ON = {"shipsOn": nullable(DATE)}

BRIEF = {
    "productId": str,
    "name": str,
    "price": described(MONEY, "The lowest, if priceVaries."),
    "was": MONEY,
    "brand": str,
    "priceVaries": bool,
    "color": str,
    "sizes": described([str], "Those in stock."),
    "preorder": {**_SHIPS_ON, "sizes": [str]},
    "soldOut": bool,
    "rating": nullable(float),
    "url": URL,
    "image": URL,
}
_SIZED = {**BRIEF, "approximateSize": str}
PRODUCTS = {"products": [BRIEF], "total": int, **CURRENCY}
FOUND = {
    **PRODUCTS,
    "products": [{**_SIZED, "closeMatch": bool}],
    "exactMatches": int,
    "relaxed": described([str], "What had to be left out of the request."),
    "nearest": {"categories": [str], "colors": [str], "sizes": [str]},
}
RECOMMENDED = {**PRODUCTS, "products": [{**_SIZED, "kind": str, "reason": str}]}

_FACTS = ("fabric", "fit", "collar", "sleeve", "care", "origin")
DETAILS = {
    "product": {
        **BRIEF,
        **dict.fromkeys(("currency", "category", "gender", "description", *_FACTS), str),
        **dict.fromkeys(("identifier", "maker", "euRepresentative", "warnings"), str),
        "imageByColor": mapping(URL),
        "otherColors": [{"productId": str, "color": str, "soldOut": bool}],
        "reviewCount": int,
        "reviews": [{"rating": int, "text": str, "sample": bool}],
    }
}

VARIANT = {
    **dict.fromkeys(("variantId", "size", "color", "style"), str),
    "price": MONEY,
    "stock": described(nullable(int), "Null if it can always be ordered."),
    "inStock": bool,
    "preorder": {**_SHIPS_ON, "available": int},
}
VARIANTS = {"variants": [VARIANT], "total": int, **CURRENCY}
STOCK = {**VARIANTS, "inStock": bool, "sizesInStock": [str]}

COMPARISON = {
    "productIds": [str],
    "attributes": [
        {"name": str, "values": described([str], "One for each piece, in order."), "same": str}
    ],
    **CURRENCY,
}
PASSAGES = {"passages": [{"title": str, "text": str, "url": str}], "topics": [str]}

_TABLE = {"columns": [str], "rows": [[str]]}
_CHART = {"category": str, "unit": str, **_TABLE, "note": str}
_ADVICE = {"recommendedSize": str, "why": str, "inStock": bool}
SIZE_GUIDE = {
    **_ADVICE,
    "chart": _CHART,
    "charts": [{**_CHART, **_ADVICE}],
    "sizes": [str],
    "sizesInStock": [str],
    "conversions": {"approximate": bool, **_TABLE},
}
