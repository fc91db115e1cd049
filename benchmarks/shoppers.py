"""Every page and tool, each as a function that makes one varied request and gives its time."""

import json
import random
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from benchmarks.support import Answer, Visitor

WORDS = ["silk", "red silk blouse", "blouses", "cashmire", "tee", "linen shirt", "jeans", "cotton"]
SORTS = ["price_asc", "price_desc", "rating", "popularity", "newest", "discount"]
ADDRESS = {
    "fullName": "Sample Shopper",
    "street": "1 Example Street",
    "city": "New York",
    "zipCode": "10001",
}
Timed = Callable[[], float]


class Shoppers:
    def __init__(self, port: int, products: int) -> None:
        self.dice, self.products, self.port = random.Random(7), products, port
        self.guest = Visitor(port)
        self.member = Visitor(port).sign_in("demo@example.com")
        self.staff = Visitor(port).sign_in("staff@example.com")
        self.order = self.member.call("get_order_history")["orders"][0]["orderId"]
        for visitor in (self.guest, self.member):
            visitor.call("add_items_to_cart", items=[self.item() for _ in range(3)])
        # Drawn beforehand from the whole catalogue, so that no cache holds them for being drawn.
        sitemap = re.findall(
            r"<loc>[^<]*?(/sitemap[^<]*)</loc>", self.guest.get("/sitemap.xml").text
        )
        pages = [self.guest.get(path).text for path in sitemap or ["/sitemap.xml"]]
        self.slugs = re.findall(r"/products/([\w-]+)/</loc>", "".join(pages))

    def slug(self) -> str:
        return self.dice.choice(self.slugs)

    def item(self) -> dict[str, str]:
        """Something in stock."""
        offset = self.dice.randrange(self.products // 2)
        piece = self.guest.call("filter_apparel", inStockOnly=True, offset=offset)["products"][0]
        return {"productId": piece["productId"], "size": self.dice.choice(piece["sizes"])}

    def filters(self) -> dict[str, Any]:
        dice = self.dice
        pool = {
            "gender": "Women",
            "color": dice.choice(["Red", "Blue"]),
            "size": dice.choice("SML"),
        }
        return dict(dice.sample(list(pool.items()), dice.randint(0, 2))) | self.ceiling()

    def ceiling(self) -> dict[str, float]:
        return {"maxPrice": round(self.dice.uniform(150, 260), 2)}

    def page(self, path: str, visitor: Visitor | None = None, **query: Any) -> float:
        answer = (visitor or self.guest).get(f"{path}?{urlencode(query)}" if query else path)
        assert answer.status == 200, (path, answer.status)
        return answer.milliseconds

    def tool(self, name: str, visitor: Visitor | None = None, /, **arguments: Any) -> float:
        """For a tool that needs consent, the call and the click together."""
        visitor = visitor or self.guest
        answer = visitor.tool(name, **arguments)
        spent, reply = answer.milliseconds, json.loads(answer.text)
        if "confirm" in reply:
            click: Answer = visitor.post(reply["confirm"]["url"])
            spent, reply = spent + click.milliseconds, json.loads(click.text)
        assert reply["result"]["success"] or "prompt" in reply, (name, reply)
        self.result = reply["result"]
        return spent

    def with_bag(self, name: str, arguments: Callable[[dict], dict] = lambda item: {}) -> float:
        self.buyer, item = Visitor(self.port), self.item()
        self.tool("add_to_cart", self.buyer, **item)
        return self.tool(name, self.buyer, **arguments(item))

    def buy(self) -> float:
        details = {**ADDRESS, "email": "guest@example.com", "confirmDemoOrder": True}
        return self.with_bag("create_order", lambda item: details)

    def cancel(self) -> float:
        self.buy()
        return self.tool("cancel_order", self.buyer, orderId=self.result["order"]["orderId"])

    def pages(self) -> dict[str, Timed]:
        page, dice, member = self.page, self.dice, self.member

        def deep() -> dict[str, Any]:
            last = max(self.products // 24 - 1, 1)
            return {
                "sortBy": dice.choice(SORTS),
                "page": dice.randint(1, last),
                "minPrice": round(dice.uniform(1, 40), 2),
            }

        plain = [
            "/",
            "/products/",
            "/cart/",
            "/checkout/",
            "/size-guide/",
            "/fitting/",
            "/inspector/",
        ]
        plain += ["/policies/returns/", "/llms.txt", "/sitemap.xml"]
        own = ["/products/", "/cart/", "/checkout/", "/wishlist/", "/account/", "/account/orders/"]
        own += ["/account/addresses/"]
        return {
            **{path: lambda path=path: page(path) for path in plain},
            **{f"{path}, signed in": lambda path=path: page(path, member) for path in own},
            "an order's page": lambda: page(f"/account/orders/{self.order}/", member),
            "listing, filtered": lambda: page("/products/", **self.filters()),
            "listing, sorted, deep page": lambda: page("/products/", **deep()),
            "listing, searched": lambda: page("/products/", q=dice.choice(WORDS), **self.ceiling()),
            "a product's page": lambda: page(f"/products/{self.slug()}/"),
            "comparison": lambda: page("/compare/", ids=",".join(dice.sample(self.slugs, 3))),
        }

    def tools(self) -> dict[str, Timed]:
        dice, slug = self.dice, lambda: {"productId": self.slug()}

        def several() -> dict[str, list[str]]:
            return {"productIds": dice.sample(self.slugs, 3)}

        guests: dict[str, Callable[[], dict]] = {
            "search_products": lambda: {"query": dice.choice(WORDS), **self.ceiling()},
            "filter_apparel": self.filters,
            "filter_products": lambda: {"category": "Tops", "inStockOnly": True, **self.ceiling()},
            "sort_products": lambda: {
                "sortBy": dice.choice(SORTS),
                "offset": dice.randrange(self.products - 10),
            },
            **dict.fromkeys(
                ["get_product_recommendations", "get_product_details", "view_product_page"], slug
            ),
            **dict.fromkeys(["get_available_product_variants", "check_product_stock"], slug),
            **dict.fromkeys(["compare_products", "view_comparison_page"], several),
            "get_apparel_size_guide": lambda: {**slug(), "waist": dice.randint(25, 34)},
            "get_shipping_estimate": lambda: {"zipCode": str(dice.randint(10000, 99000))},
            "search_policies": lambda: {"query": dice.choice(["returns", "wash silk", "delivery"])},
            "navigate_to_page": lambda: {"page": "products"},
            "get_fitting_slots": lambda: {
                "date": str(datetime.now(UTC).date() + timedelta(dice.randint(2, 20)))
            },
            **dict.fromkeys(["get_cart", "get_current_promotions", "get_page_context"], dict),
            **dict.fromkeys(["login", "register"], dict),
        }
        members: dict[str, Callable[[], dict]] = {
            **dict.fromkeys(["get_account_info", "get_order_history", "get_saved_addresses"], dict),
            **dict.fromkeys(["add_to_wishlist", "remove_from_wishlist"], slug),
            "get_wishlist": dict,
            "get_order_details": lambda: {"orderId": self.order},
            "update_shipping_address": lambda: {**ADDRESS, "label": f"No. {dice.random():.6f}"},
        }
        return {
            **{name: lambda n=name, f=make: self.tool(n, **f()) for name, make in guests.items()},
            **{
                name: lambda n=name, f=make: self.tool(n, self.member, **f())
                for name, make in members.items()
            },
            "add_to_cart": lambda: self.tool("add_to_cart", Visitor(self.port), **self.item()),
            "add_items_to_cart": lambda: self.tool(
                "add_items_to_cart", Visitor(self.port), items=[self.item()]
            ),
            "update_cart_quantity": lambda: self.with_bag(
                "update_cart_quantity", lambda item: {**item, "quantity": 1}
            ),
            "remove_from_cart": lambda: self.with_bag("remove_from_cart", dict),
            "apply_coupon": lambda: self.with_bag(
                "apply_coupon", lambda item: {"code": "FREESHIP"}
            ),
            "clear_cart": lambda: self.with_bag("clear_cart"),
            "create_order": self.buy,
            "cancel_order": self.cancel,
        }
