import json

import pytest
from django.core.management import call_command

from cart.models import ShippingZone
from catalog.models import Product, Variant
from catalog.services import stock
from shop import outbound
from tests.markets.milan import Milan
from tests.ucp.platform import PROFILES, Platform


@pytest.fixture
def profiles(monkeypatch):
    """Serves platforms' profiles without a connection, and lists the addresses that were asked."""
    asked = []

    def get(url, **options):
        asked.append(url)
        if url not in PROFILES:
            raise outbound.OutboundError("The server answered 404.")
        return outbound.Reply(200, {}, json.dumps(PROFILES[url]).encode())

    monkeypatch.setattr(outbound, "get", get)
    yield asked
    PROFILES.clear()


@pytest.fixture
def milan(db, settings, profiles):
    """A real shop that ships for €12 or, faster, €30. Its books must balance after the test."""
    settings.DEMO = False
    shop = Milan()
    ShippingZone.objects.get().rates.create(name="Express", price=3000, min_days=1, max_days=2)
    yield shop
    call_command("reconcile")


@pytest.fixture
def coats(milan):
    """A €610 coat, by colour and size. Camel in M is sold out, and is not made in L."""
    product = Product.objects.create(slug="wool-coat", name="Wool Coat", description="<p>Warm.</p>")
    counts = {("Black", "S"): 5, ("Black", "M"): 5, ("Black", "L"): 2}
    made = {}
    for (color, size), count in (counts | {("Camel", "S"): 1, ("Camel", "M"): 0}).items():
        options = {"option1": color, "option2": size, "color": color, "size": size}
        made[color, size] = Variant.objects.create(
            product=product, price=61000, sku=f"WC-{color}-{size}", **options
        )
        stock.count(made[color, size].pk, stock=count)
    return made


@pytest.fixture
def coat(coats):
    return coats["Black", "M"]


@pytest.fixture
def platform(milan):
    return Platform()


@pytest.fixture(params=["rest", "mcp"])
def either(milan, request):
    """A platform, by each transport."""
    return Platform(transport=request.param)
