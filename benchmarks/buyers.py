"""Guests who have come as far as the last click of a checkout, by a tool or on the page."""

import json
import re
from html import unescape
from http.client import HTTPException
from typing import NamedTuple

from benchmarks.shoppers import ADDRESS
from benchmarks.support import BLOUSE, Visitor

SIZE = "M"


class Outcome(NamedTuple):
    status: int  # 0 if no answer came
    order: str  # its number, if one was confirmed
    text: str
    milliseconds: float


class Buyer:
    def __init__(self, number: int, port: int) -> None:
        self.email, self.visitor = f"buyer{number}@example.com", Visitor(port)
        assert self.visitor.call("add_to_cart", productId=BLOUSE, size=SIZE)["success"]
        self.look()

    def look(self) -> None:
        """Get the dialog or the form."""
        raise NotImplementedError

    def send(self) -> Outcome:
        raise NotImplementedError

    def click(self, port: int) -> Outcome:
        self.visitor.port = port
        try:
            return self.send()
        except (OSError, HTTPException) as error:
            return Outcome(0, "", type(error).__name__, 0)


class ByTool(Buyer):
    def look(self) -> None:
        details = {**ADDRESS, "email": self.email, "confirmDemoOrder": True}
        reply = json.loads(self.visitor.tool("create_order", **details).text)
        if "confirm" in reply:
            self.url = reply["confirm"]["url"]

    def send(self) -> Outcome:
        answer = self.visitor.post(self.url)
        result = json.loads(answer.text)["result"] if answer.status == 200 else {}
        if result.get("retryable"):
            self.look()
        number = result.get("order", {}).get("orderId", "")
        return Outcome(answer.status, number, result.get("message", ""), answer.milliseconds)


class OnPage(Buyer):
    def look(self) -> None:
        page = self.visitor.get("/checkout/").text
        self.fields = dict(re.findall(r'name="(bag|shown)" value="([^"]+)"', page))
        self.fields |= {**ADDRESS, "country": "US"}

    def send(self) -> Outcome:
        answer = self.visitor.post("/checkout/", email=self.email, **self.fields)
        number = "".join(re.findall(r"/orders/([\w-]+)/", answer.location))
        errors = " ".join(re.findall(r'class="(?:errorlist|notice)"[^>]*>([^<]*)', answer.text))
        return Outcome(answer.status, number, unescape(errors), answer.milliseconds)


def buyer(number: int, port: int) -> Buyer:
    return (ByTool if number % 2 else OnPage)(number, port)
