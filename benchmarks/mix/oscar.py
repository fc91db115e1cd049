"""django-oscar, with Solr as its guide advises, or else with Whoosh."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from copy import copy
from functools import cached_property
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.load import Request
from benchmarks.mix.demand import ADDRESSES, PASSWORD, Listing, Shopper, Variant, members
from benchmarks.mix.shops import WORKERS, Shop, install_once, page
from benchmarks.support import Postgres, Visitor
from tests.operations.machines import eventually, free_port

KIT = Path(__file__).parents[1] / "oscar"
CARD = 'class="product_pod"'


class Oscar(Shop):
    KINDS = ("listing", "product", "search", "bag", "add", "mix")
    ORDERS = "SELECT count(*) FROM order_order"
    LINES = "SELECT count(*) FROM basket_line"

    def __init__(
        self, folder: Path, solr: str | None, postgres: Postgres, stack: ExitStack
    ) -> None:
        super().__init__(f"oscar_{'solr' if solr else 'whoosh'}", folder, postgres, stack)
        self.solr = solr and os.path.abspath(shutil.which(solr))
        self.venv = folder.parent / "oscar"
        self.python, self.settings = self.venv / "bin" / "python", "peer.settings"

    @cached_property
    def solr_url(self) -> str:
        if not self.solr:
            return ""
        home, port = self.folder / "solr", free_port()
        shutil.copytree(KIT / "solr", home / "shop" / "conf", dirs_exist_ok=True)
        (home / "shop" / "core.properties").touch()
        env = {name: str(home) for name in ("SOLR_HOME", "SOLR_LOGS_DIR", "SOLR_PID_DIR")}
        env |= {"SOLR_PORT": str(port), "STOP_PORT": str(free_port()), "SOLR_LOG_LEVEL": "WARN"}
        env |= {"SOLR_JETTY_HOST": "127.0.0.1", "SOLR_REQUESTLOG_ENABLED": "false"}
        env["PATH"] = os.pathsep.join([str(Path(self.solr).parent), os.environ["PATH"]])  # its Java
        self.start([self.solr, "start", "--foreground", "--force"], env, port)
        eventually(lambda: Visitor(port).get("/solr/shop/select?q=*:*").status == 200, 300)
        return f"http://127.0.0.1:{port}/solr/shop"

    @property
    def env(self) -> dict[str, str]:
        return {
            "PYTHONPATH": str(KIT),
            "DJANGO_SETTINGS_MODULE": self.settings,
            "PEER_WORK": str(self.folder),
            "PEER_DATABASE": self.database,
            "PEER_DATABASE_PORT": str(self.postgres.port),
            "PEER_SOLR": self.solr_url,
        }

    @cached_property
    def ids(self) -> dict:
        return json.loads((self.folder / "ids.json").read_text())

    def build(self) -> None:
        pins = KIT / "requirements.txt"
        pip = [self.python, "-m", "pip", "install", "--quiet", "--requirement", pins]
        install_once(self.venv, pins, [sys.executable, "-m", "venv", "."], pip)
        seed = [KIT / "seed.py", PASSWORD, *(member.email for member in members())]
        for arguments in (["-m", "django", "migrate", "-v0"], seed):
            subprocess.run([self.python, *arguments], env=self.env, check=True)

    def serve(self) -> None:
        self.port = free_port()
        options = [f"--bind=127.0.0.1:{self.port}", f"--workers={WORKERS}", "--no-control-socket"]
        self.start([self.python, "-m", "gunicorn", "peer.wsgi", *options], self.env, self.port)

    def loading_all(self) -> "Oscar":
        """Return a second server of this open shop, which fetches a page's products together."""
        twin = copy(self)
        twin.settings, twin.KINDS = "peer.loading_all", ("listing", "search", "mix")
        twin.serve()
        twin.visitors = {number: copy(visitor) for number, visitor in self.visitors.items()}
        for visitor in twin.visitors.values():
            visitor.port = twin.port
        return twin

    def visitor(self, shopper: Shopper) -> Visitor:
        visitor = Visitor(self.port)
        visitor.cookies |= {"django_language": shopper.language, "currency": shopper.currency}
        return visitor

    def arrive(self, shopper: Shopper) -> Visitor:
        visitor = super().arrive(shopper)
        visitor.cookies.pop("messages", None)  # or every page would show them
        return visitor

    def sign_in(self, visitor: Visitor, shopper: Shopper) -> None:
        fields = {"login-username": shopper.email, "login-password": PASSWORD, "login_submit": 1}
        Request.form(visitor, "/accounts/login/", "/accounts/profile/", **fields).send()

    def listing(self, visitor: Visitor, shopper: Shopper, listing: Listing) -> Request:
        filters = dict(listing.filters)
        path = self.ids["categories"].get(filters.pop("category", None), "/catalogue/")
        query = {
            "selected_facets": [f"{n}:{self.ids['filters'][n][v]}" for n, v in filters.items()],
            "sort_by": "price-desc" if listing.descending else "price-asc",
            "page": listing.page,
        }
        total = [f"<strong>{listing.total}</strong> r"] if listing.total else []
        return page(visitor, shopper, f"{path}?{urlencode(query, doseq=True)}", CARD, *total)

    def search(self, visitor: Visitor, shopper: Shopper, phrase: str) -> Request:
        return page(visitor, shopper, f"/search/?{urlencode({'q': phrase})}", CARD, phrase)

    def product(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        """A product's own page only links to its variants', which have the basket's form."""
        _, path = self.ids["variants"][str(variant.id)]
        return page(visitor, shopper, path, 'class="product_page"', f"/catalogue/{variant.slug}_")

    details, find = product, search  # it has no tools, so in the mix an agent reads the page

    def bag(self, visitor: Visitor, shopper: Shopper, _: None) -> Request:
        links = (f"/catalogue/{variant.slug}_" for variant in shopper.bag)
        return page(visitor, shopper, "/basket/", "basket-items", *links)

    def add(self, visitor: Visitor, shopper: Shopper, variant: Variant) -> Request:
        """A refusal would lead to the basket, and not to the address that is asked for."""
        pk, _ = self.ids["variants"][str(variant.id)]
        return Request.form(visitor, f"/basket/add/{pk}/", "?added", quantity=1, next="/?added")

    def check_out(self, visitor: Visitor, shopper: Shopper) -> None:
        """Send its forms, without loading the pages between them."""
        city, postcode = ADDRESSES[shopper.country]
        guest = {"username": shopper.email, "options": "anonymous"}
        address = {"first_name": "Sample", "last_name": "Shopper", "line1": "Via Esempio 1"}
        address |= {"line4": city, "postcode": postcode, "country": shopper.country}
        Request.form(visitor, "/checkout/", "shipping-address", **guest).send()
        Request.form(visitor, "/checkout/shipping-address/", "shipping-method", **address).send()
        visitor.get("/checkout/shipping-method/")
        Request.form(visitor, "/checkout/preview/", "thank-you", action="place_order").send()
