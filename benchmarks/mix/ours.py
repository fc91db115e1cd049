"""Our own shop, made as a merchant would make it: by `agentia setup` and an import."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from benchmarks import catalogues
from benchmarks.load import Request
from benchmarks.mix.demand import ADDRESSES, PASSWORD, Demand, Listing, Shopper, Variant
from benchmarks.mix.shops import WORKERS, Shop, page
from benchmarks.support import Postgres, Visitor
from tests.operations.machines import ROOT, SETUP, free_port

GENERATED = 1000  # products, when no catalogue is given
PRODUCT_VIEWS = 12_000
CARD, SUCCESS = 'class="card-name"', '"success":true'
FIRST_ADDRESS = ip_address("198.18.0.0")  # the range that is reserved for benchmarks


def _path(shopper: Shopper, path: str) -> str:
    return path if shopper.language == "en" else f"/{shopper.language}{path}"


def _page(visitor: Visitor, shopper: Shopper, path: str, *expected: str) -> Request:
    return page(visitor, shopper, _path(shopper, path), *expected)


def _tool(visitor: Visitor, shopper: Shopper, name: str, expected: str, **data: Any) -> Request:
    path = _path(shopper, f"/webmcp/tools/{name}")
    return Request.json(visitor, path, [SUCCESS, expected], data)


def _hidden_fields(html: str) -> dict[str, str]:
    return dict(re.findall(r'name="(bag|shown)" value="([^"]+)"', html))


class Agentia(Shop):
    BUYERS = 10
    ORDERS = "SELECT count(*) FROM orders_order WHERE reserved"
    LINES = "SELECT count(*) FROM cart_bag"

    def __init__(
        self, work: Path, catalogue: Path | None, size: int, postgres: Postgres, stack: ExitStack
    ) -> None:
        """With a size of 0, the shop has the catalogue as it is."""
        self.catalogue, self.size = catalogue, size or (0 if catalogue else GENERATED)
        name = re.sub(r"[^a-z0-9]", "_", catalogue.stem.lower())[:30] if catalogue else "generated"
        super().__init__("agentia", work / f"{name}_{self.size or 'whole'}", postgres, stack)
        self.data = self.folder / "data"

    @property
    def env(self) -> dict[str, str]:
        inherited = ("PATH", "HOME", "HF_", "SSL_CERT_", "AGENTIA_SEARCH_MODEL")
        return {name: value for name, value in os.environ.items() if name.startswith(inherited)} | {
            "PYTHONPATH": str(ROOT),
            "AGENTIA_DATA_DIR": str(self.data),
            "DATABASE_URL": self.postgres.url(self.database),
            "AGENTIA_PROXIES": "1",  # so that each shopper has her own address
            "AGENTIA_TOOL_RATE": "1000000",  # calls are counted, and never refused
        }

    def run(self, *arguments: Any, check: bool = True) -> None:
        command = [sys.executable, "-m", "agentia", *arguments]
        subprocess.run(command, env=self.env, check=check, stdout=subprocess.DEVNULL)

    def build(self) -> None:
        self.run(*SETUP, "--currency=EUR", "--country=IT", "--languages=en,it")
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            if self.size:
                catalogues.write(self.catalogue, self.size, Path(file.name))
            self.run("import_products", file.name if self.size else self.catalogue, "--no-images")
        opening = f"from benchmarks.mix.opening import main; main({str(self.folder.parent)!r})"
        self.run("shell", "--no-imports", "--command", opening)
        self.run("index", check=False)  # without the model, it searches by words

    def demand(self) -> Demand:
        return Demand(self.folder.parent / "pieces.json")

    def has_model(self) -> bool:
        return bool(self.count("SELECT count(*) FROM catalog_vectorspace"))

    def serve(self) -> None:
        scratch = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.data, self.port = shutil.copytree(self.data, scratch / "data"), free_port()
        options = [f"--port={self.port}", f"--workers={WORKERS}"]
        command = [sys.executable, "-m", "agentia", "serve", *options]
        self.start(command, self.env | {"HF_HUB_OFFLINE": "1"}, self.port)

    def warm_up(self, demand: Demand) -> None:
        """Each worker keeps parts of pages, so a shop just started would show only first views."""
        self.rehearse(demand, "product", PRODUCT_VIEWS)
        super().warm_up(demand)

    def visitor(self, shopper: Shopper) -> Visitor:
        visitor = Visitor(self.port, address=str(FIRST_ADDRESS + shopper.number))
        visitor.cookies["country"] = shopper.country
        return visitor

    def arrive(self, shopper: Shopper) -> Visitor:
        visitor = super().arrive(shopper)
        _tool(visitor, shopper, "get_cart", "cart").send()  # gives her the visitor's cookie
        return visitor

    def sign_in(self, visitor: Visitor, shopper: Shopper) -> None:
        path = _path(shopper, "/account/login/")
        Request.form(visitor, path, "/", email=shopper.email, password=PASSWORD).send()

    def listing(self, visitor: Visitor, shopper: Shopper, listing: Listing) -> Request:
        query = dict(listing.filters, sortBy="price_desc" if listing.descending else "price_asc")
        query |= {"page": listing.page} if listing.page > 1 else {}
        expected = [CARD]
        if listing.total:
            mark = "," if shopper.language == "en" else "."
            expected.append(f'<p class="muted">{listing.total:,} '.replace(",", mark))
        return _page(visitor, shopper, f"/products/?{urlencode(query)}", *expected)

    def search(self, visitor: Visitor, shopper: Shopper, phrase: str) -> Request:
        return _page(visitor, shopper, f"/products/?{urlencode({'q': phrase})}", CARD, phrase)

    def product(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        path = f"/products/{quote(variant.slug)}/"
        return _page(visitor, shopper, path, f'name="productId" value="{variant.slug}"')

    def details(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        expected = f'"productId":"{variant.slug}"'
        return _tool(visitor, shopper, "get_product_details", expected, productId=variant.slug)

    def find(self, visitor: Visitor, shopper: Shopper, phrase: str) -> Request:
        return _tool(visitor, shopper, "search_products", '"total":', query=phrase)

    def bag(self, visitor: Visitor, shopper: Shopper, _: None) -> Request:
        links = (f"/products/{quote(variant.slug)}/" for variant in shopper.bag)
        return _page(visitor, shopper, "/cart/", "line-name", *links)

    def add(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        """A refusal would lead back to the product's page."""
        fields = {"productId": variant.slug, "variantId": variant.id}
        return Request.form(visitor, _path(shopper, "/cart/add/"), "/cart/", **fields)

    def check_out(self, visitor: Visitor, shopper: Shopper) -> None:
        """Order on the page, or for a third of the shoppers by the tool and its dialog."""
        city, postcode = ADDRESSES[shopper.country]
        details = {"email": shopper.email, "fullName": "Sample Shopper", "street": "Via Esempio 1"}
        details |= {"city": city, "zipCode": postcode, "country": shopper.country}
        if shopper.number % 3:
            form = _page(visitor, shopper, "/checkout/")
            fields = _hidden_fields(form.send().text)
            Request.form(visitor, form.path, "/orders/", **details, **fields).send()
        else:
            path = _path(shopper, "/webmcp/tools/create_order")
            reply = json.loads(Request.json(visitor, path, ['"confirm"'], details).send().text)
            Request.json(visitor, reply["confirm"]["url"], [SUCCESS, '"orderId"'], {}).send()
