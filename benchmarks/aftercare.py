"""The shoppers' pages and tools that need something set up first, for `benchmarks.growth`."""

import re
from ipaddress import ip_address

from benchmarks.shoppers import WORDS, Shoppers, Timed
from benchmarks.support import BLOUSE, Visitor


class Aftercare:
    def __init__(self, people: Shoppers) -> None:
        self.people, self.dice = people, people.dice

    def stranger(self) -> Visitor:
        """From an address of their own, as bookings and messages are limited by address."""
        address = ip_address("198.18.0.0") + self.dice.randrange(2**16)
        return Visitor(self.people.port, address=str(address))

    def line(self) -> dict:
        """Of the order just placed."""
        self.number = self.people.result["order"]["orderId"]
        return self.people.buyer.call("get_order_details", orderId=self.number)["order"]["lines"][0]

    def change(self) -> float:
        others: list[str] = []
        while not others:
            self.people.buy()
            line = self.line()
            piece = self.people.guest.call("get_product_details", productId=line["productId"])
            others = [size for size in piece["product"]["sizes"] if size != line["size"]]
        arguments = {"lineId": line["lineId"], "size": others[0]}
        return self.people.tool("change_order_item", self.people.buyer, **arguments)

    def send_back(self) -> float:
        self.people.buy()
        line, staff = self.line(), self.people.staff
        found = staff.get(f"/admin/orders/order/?q={self.number}").text
        staff.post(re.findall(r"/admin/orders/order/\d+/change/", found)[0], step="ship")
        arguments = {"lineId": line["lineId"], "reason": "Too large"}
        return self.people.tool("request_return", self.people.buyer, **arguments)

    def review(self) -> float:
        people = self.people
        order = people.member.call("get_order_details", orderId=people.order)["order"]
        review = {"productId": order["lines"][0]["productId"], "body": f"No. {self.dice.random()}"}
        return people.tool("write_review", people.member, rating=5, **review)

    def sign_out(self) -> float:
        member = Visitor(self.people.port)
        member.post("/account/login/demo/shopper/")
        return self.people.tool("logout", member)

    def book(self) -> float:
        self.guest = self.stranger()
        slot = self.guest.call("get_fitting_slots")["slots"][-1]
        guest = {"name": "Sample Guest", "email": f"guest{self.dice.random()}@example.com"}
        return self.people.tool("book_fitting", self.guest, **guest, **slot)

    def cancel_booking(self) -> float:
        self.book()
        code = self.people.result["fitting"]["fittingId"]
        return self.people.tool("cancel_fitting", self.guest, fittingId=code)

    def tools(self) -> dict[str, Timed]:
        people, dice = self.people, self.dice
        return {
            "filter_listing": lambda: people.tool("filter_listing", **people.filters()),
            "find_my_size": lambda: people.tool(
                "find_my_size", productId=people.slug(), waist=dice.randint(25, 34)
            ),
            "change_order_item": self.change,
            "request_return": self.send_back,
            "write_review": self.review,
            "logout": self.sign_out,
            "book_fitting": self.book,
            "cancel_fitting": self.cancel_booking,
        }

    def sent(self, visitor: Visitor, path: str, status: int, **fields: str) -> float:
        answer = visitor.post(path, **fields)
        assert answer.status == status, (path, answer.status)
        return answer.milliseconds

    def suggestions(self) -> float:
        path = f"/search/?q={self.dice.choice(WORDS).split()[0][: self.dice.randint(3, 6)]}"
        answer = self.people.guest.send("GET", path, **{"HX-Request": "true"})
        assert answer.status == 200, answer.status
        return answer.milliseconds

    def pages(self) -> dict[str, Timed]:
        people, dice = self.people, self.dice
        return {
            "search as you type": self.suggestions,
            "a product's page, signed in": lambda: people.page(
                f"/products/{people.slug()}/", people.member
            ),
            "/account/login/": lambda: people.page("/account/login/"),
            "add to bag": lambda: self.sent(
                self.stranger(), "/cart/add/", 302, productId=BLOUSE, size="M"
            ),
            "the stylist, with no model": lambda: self.sent(
                self.stranger(), "/stylist/message", 200, message=dice.choice(WORDS)
            ),
        }
