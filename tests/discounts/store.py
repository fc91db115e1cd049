"""A small real shop whose discounts are made in the admin."""

from cart.models import Coupon
from catalog.models import Brand, Category, Product, Variant
from tests.helpers import Agent
from tests.tax.house import House, minor

MILAN = ("IT", "20121")
ORDER = {
    "fullName": "Sample Shopper",
    "street": "1 Example Street",
    "city": "Sample",
    "country": "IT",
    "zipCode": "20121",
    "email": "guest@example.com",
    "paymentMethod": "BANK_TRANSFER",
}
PIECES = [  # slug, brand, category, price, compare-at price
    ("coat", "Alba", "Coats", 500, None),
    ("cardigan", "Bruma", "Cardigans", 200, None),
    ("scarf", "Alba", "Scarves", 100, 150),
]


class Store(House):
    def __init__(self):
        super().__init__("IT", "EUR", included=True, shipping=12)
        self.rate("IT", 22)
        for slug, brand, category, price, was in PIECES:
            product = Product.objects.create(
                slug=slug,
                name=slug.title(),
                brand=Brand.objects.get_or_create(name=brand)[0],
                category=Category.objects.create(name=category),
            )
            prices = {"price": minor(price), "compare_at": was and minor(was)}
            Variant.objects.create(
                product=product,
                option1="M",
                size="M",
                tracked=False,
                cost=minor(price / 2),
                **prices,
            )

    def submit(self, path, brands=(), **fields):
        ids = [Brand.objects.get(name=name).pk for name in brands]
        data = {"kind": "percent", "minimum": 0, "active": "on", "brands": ids, **fields}
        return self.owner.client.post(f"/admin/cart/{path}/", data)

    def discount(self, **fields):
        """Add a coupon, or with a name in place of a code an automatic discount."""
        response = self.submit(
            "coupon/add" if "code" in fields else "automaticdiscount/add", **fields
        )
        assert response.status_code == 302, response.context["errors"]
        return Coupon.objects.latest("pk")


def bag(*slugs):
    agent = Agent()
    assert agent.call("add_items_to_cart", items=[{"productId": s} for s in slugs])["success"]
    return agent


def off(*slugs, code=""):
    """Return what comes off such a bag, or why its code is refused."""
    agent = bag(*slugs)
    result = agent.call("apply_coupon", code=code) if code else agent.call("get_cart")
    return result["cart"]["discount"] if result["success"] else result["message"]


def uses():
    return {str(coupon): coupon.uses for coupon in Coupon.objects.all()}
