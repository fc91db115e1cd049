"""The shapes of the bag's results."""

from cart.priced import AMOUNTS
from catalog.tools.outputs import CURRENCY, PRODUCTS, VARIANT
from webmcp.output import MONEY, URL, described

LINE = {
    **dict.fromkeys(("lineId", "productId", "name", "size", "color"), str),
    "quantity": int,
    "amount": MONEY,
}
TOTALS = {
    **dict.fromkeys(AMOUNTS, MONEY),
    **CURRENCY,
    "automaticDiscounts": [{"name": str, "amount": MONEY, "freeShipping": bool}],
}
BAG = {
    "cart": {
        "cartId": described(str, "A guest's key to this bag and its orders. Pass it from now on."),
        "checkoutUrl": described(URL, "Opens the bag in the shopper's browser."),
        "lines": [{**LINE, "unavailable": bool, "url": URL, "image": URL}],
        **TOTALS,
        "coupon": str,
    },
    "warnings": [str],
}
ADDED = {**BAG, "variants": described([VARIANT], "To choose from, after VARIANT_REQUIRED.")}
PROMOTIONS = {
    "automaticDiscounts": [{"name": str, "offer": str}],
    "coupons": [{"code": str, "offer": str}],
    "campaigns": [{"name": str, "ends": str}],
    **PRODUCTS,
}
SAVED = {"productId": str, "saved": bool}
