"""Vendure, which answers a storefront's GraphQL queries with JSON and renders no pages."""

import json
import os
import subprocess
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.load import Request
from benchmarks.mix.demand import ADDRESSES, PASSWORD, PER_PAGE, Listing, Shopper, Variant, members
from benchmarks.mix.shops import WORKERS, Shop, install_once
from benchmarks.support import Postgres, Visitor
from tests.operations.machines import Cache, eventually, free_port

KIT = Path(__file__).parents[1] / "vendure"
#: Each asks for no more than our page shows.
SEARCH = """query ($input: SearchInput!) { search(input: $input) {
  totalItems
  items { slug productName currencyCode inStock productAsset { preview }
          priceWithTax { ... on PriceRange { min max } } }
  facetValues { count facetValue { id name facetId } }
} }"""
PRODUCT = """query ($id: ID!) { product(id: $id) {
  id name slug description assets { preview }
  variants { id priceWithTax currencyCode stockLevel options { name } }
} }"""
BAG = """{ activeOrder {
  currencyCode shippingWithTax totalWithTax
  lines { id quantity linePriceWithTax featuredAsset { preview } productVariant { id name } }
} }"""
ADD = """mutation ($id: ID!) { addItemToOrder(productVariantId: $id, quantity: 1) {
  ... on Order { totalQuantity currencyCode }
} }"""
SIGN_IN = """mutation ($email: String!, $password: String!) {
  login(username: $email, password: $password) { ... on CurrentUser { identifier } }
}"""
#: Mutations of one request run in order.
ADDRESS = """mutation ($customer: CreateCustomerInput!, $address: CreateAddressInput!) {
  setCustomerForOrder(input: $customer) { __typename }
  setOrderShippingAddress(input: $address) { __typename }
  setOrderShippingMethod(shippingMethodId: [1]) { ... on Order { totalWithTax } }
}"""
PAY = """mutation {
  transitionOrderToState(state: "ArrangingPayment") { __typename }
  addPaymentToOrder(input: { method: "transfer", metadata: {} }) { ... on Order { state } }
}"""


def _ask(visitor: Visitor, shopper: Shopper, query: str, *expected: str, **given: Any) -> Request:
    """A response with errors would begin with those, and not with its data."""
    path = f"/shop-api?languageCode={shopper.language}&currencyCode={shopper.currency}"
    return Request.json(
        visitor, path, ['{"data":', *expected], {"query": query, "variables": given}
    )


def _priced(shopper: Shopper) -> str:
    return f'"currencyCode":"{shopper.currency}"'


class Vendure(Shop):
    KINDS = ("listing", "product", "search", "bag", "add", "browsing")
    ORDERS = """SELECT count(*) FROM "order" WHERE state = 'PaymentAuthorized'"""
    LINES = "SELECT count(*) FROM order_line"

    def __init__(self, folder: Path, postgres: Postgres, stack: ExitStack) -> None:
        super().__init__("vendure", folder, postgres, stack)
        self.installed, self.port = folder.parent / "vendure", free_port()

    def env(self, redis: Cache) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "NODE_ENV": "production",
            "NODE_PATH": str(self.installed / "node_modules"),
            "VENDURE_DISABLE_TELEMETRY": "true",
            "PEER_PORT": str(self.port),
            "PEER_DATABASE_URL": self.postgres.url(self.database),
            "PEER_REDIS_PORT": str(redis.port),
        }

    @cached_property
    def ids(self) -> dict:
        return json.loads((self.folder / "ids.json").read_text())

    def build(self) -> None:
        npm = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]
        install_once(self.installed, KIT / "package.json", npm)
        seed = [KIT / "seed.js", self.folder, PASSWORD, *(member.email for member in members())]
        redis = Cache()
        redis.start()
        try:
            subprocess.run(["node", *seed], env=self.env(redis), cwd=self.folder, check=True)
        finally:
            redis.stop()

    def serve(self) -> None:
        redis = Cache()
        redis.start()
        self.stack.callback(redis.stop)
        log = self.start(["node", KIT / "serve.js", str(WORKERS)], self.env(redis), self.port)
        eventually(lambda: "Ready" in log.read_text(), 300)

    def visitor(self, shopper: Shopper) -> Visitor:
        return Visitor(self.port)

    def sign_in(self, visitor: Visitor, shopper: Shopper) -> None:
        _ask(
            visitor, shopper, SIGN_IN, shopper.email, email=shopper.email, password=PASSWORD
        ).send()

    def _search(self, visitor: Visitor, shopper: Shopper, *expected: str, **given: Any) -> Request:
        given |= {"groupByProduct": True, "take": PER_PAGE}
        return _ask(visitor, shopper, SEARCH, _priced(shopper), *expected, input=given)

    def listing(self, visitor: Visitor, shopper: Shopper, listing: Listing) -> Request:
        values = [self.ids["filters"][name][value] for name, value in listing.filters]
        return self._search(
            visitor,
            shopper,
            *([f'"totalItems":{listing.total},'] if listing.total else []),
            facetValueFilters=[{"and": value} for value in values],
            sort={"price": "DESC" if listing.descending else "ASC"},
            skip=(listing.page - 1) * PER_PAGE,
        )

    def search(self, visitor: Visitor, shopper: Shopper, phrase: str) -> Request:
        return self._search(visitor, shopper, term=phrase)

    def product(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        own, product = self.ids["variants"][str(variant.id)]
        expected = f'{{"id":"{own}","priceWithTax":{variant.prices[shopper.currency]},'
        return _ask(visitor, shopper, PRODUCT, expected, id=product)

    details, find = product, search

    def bag(self, visitor: Visitor, shopper: Shopper, _: None) -> Request:
        own = (self.ids["variants"][str(variant.id)][0] for variant in shopper.bag)
        lines = (f'"productVariant":{{"id":"{pk}"' for pk in own)
        return _ask(visitor, shopper, BAG, _priced(shopper), *lines)

    def add(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        own, _ = self.ids["variants"][str(variant.id)]
        return _ask(visitor, shopper, ADD, '"totalQuantity":', _priced(shopper), id=own)

    def check_out(self, visitor: Visitor, shopper: Shopper) -> None:
        city, postcode = ADDRESSES[shopper.country]
        customer = {"emailAddress": shopper.email, "firstName": "Sample", "lastName": "Shopper"}
        address = {"fullName": "Sample Shopper", "streetLine1": "Via Esempio 1", "city": city}
        address |= {"postalCode": postcode, "countryCode": shopper.country}
        _ask(visitor, shopper, ADDRESS, "totalWithTax", customer=customer, address=address).send()
        _ask(visitor, shopper, PAY, "PaymentAuthorized").send()
