"""One fixed request for each of the demo's main pages."""

from benchmarks.load import Request
from benchmarks.support import BLOUSE, Visitor

CARDS = ["card-name"]


def requests(port: int) -> dict[str, Request]:
    guest, shopper = Visitor(port), Visitor(port)
    for piece in shopper.call("filter_apparel", size="M")["products"][:3]:
        shopper.call("add_to_cart", productId=piece["productId"], size="M")
    return {
        "Home": Request(guest, "/", CARDS),
        "Filtered listing": Request(guest, "/products/?color=Blue&sortBy=price_asc", CARDS),
        "Listing": Request(guest, "/products/", CARDS),
        "Search": Request(guest, "/products/?q=tops", CARDS),
        "Product": Request(guest, f"/products/{BLOUSE}/", ["Add to bag"]),
        "Bag": Request(shopper, "/cart/", ["line-name"]),
        "Add to bag": Request.form(guest, "/cart/add/", "/cart/", productId=BLOUSE, size="M"),
        "Checkout": Request(shopper, "/checkout/", ["zipCode"]),
    }
