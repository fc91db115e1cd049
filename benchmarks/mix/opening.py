"""Opens a shop that has imported its products, and describes them for the peers and the load.

`agentia shell` runs `main`.
"""

import io
import json
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import make_password
from PIL import Image

from agentia.accounts.models import User
from benchmarks.mix import demand
from cart.models import ShippingRate, ShippingZone
from catalog import changes, photos, picture_files, shelf
from catalog.models import Photo, Product, Variant
from catalog.search import filters, sizes
from catalog.search.query import Query
from catalog.services import stock
from orders.models import Method, PaymentMethod
from shop import markets
from shop.current import visit
from shop.models import Market

MAX_STAPLES = 1000
PLENTY = 10_000
BATCH = 1000


def start_selling() -> None:
    Market.objects.create(
        name="Switzerland", countries=["CH"], currency="CHF", rate=Decimal("0.94")
    )
    zone = ShippingZone.objects.create(name="Italy and Switzerland", countries=["IT", "CH"])
    ShippingRate.objects.create(zone=zone, price=15_00)
    PaymentMethod.objects.create(code=Method.BANK_TRANSFER, instructions="Sample bank details.")
    password = make_password(demand.PASSWORD)
    User.objects.bulk_create(User(email=each.email, password=password) for each in demand.members())


def add_pictures(file: Path) -> None:
    """Show one plain picture wherever the file names one, so that nothing is fetched."""
    drawn = io.BytesIO()
    Image.new("RGB", (1200, 1600), "#d8d3ca").save(drawn, "JPEG")
    file.write_bytes(drawn.getvalue())
    model = Photo()
    photos.attach(model, picture_files.render(drawn.getvalue()))
    with changes.changing():
        bare = Product.objects.filter(photos=None).values_list("pk", flat=True)
        Photo.objects.bulk_create((Photo(product_id=pk) for pk in bare), batch_size=BATCH)
        shown = {"file": model.file.name, "renditions": model.renditions}
        Photo.objects.update(**shown, source_url="", waiting=False)
        changes.touch(shelf.published_ids())


def restock() -> set[int]:
    """Give every third product plenty of what it has in stock, and return those products."""
    stocked = Variant.objects.filter(stock__gt=0, product__in=shelf.published_ids())
    ids = sorted(set(stocked.values_list("product_id", flat=True)))
    staples = set(ids[:: max(3, len(ids) // MAX_STAPLES)])
    variants = stocked.filter(product__in=staples).values_list("pk", flat=True)
    stock.move(dict.fromkeys(variants, PLENTY), reason=stock.Reason.RECEIVED)
    return staples


def filter_values() -> dict[int, dict[str, list[str]]]:
    """Return the values of each filter that find each product here, for the peers to match."""
    found: dict[int, dict[str, list[str]]] = defaultdict(lambda: {n: [] for n in demand.FILTERS})
    index = shelf.current().fresh_index()
    offered = {name: filters.values(name) for name in demand.FILTERS}
    offered["size"] = sorted({*offered["size"]} & {*sizes.askable()})
    for name, values in offered.items():
        for value in values:
            for pk in filters.Filters(index, Query(**{name: value})).passing():
                found[pk][name].append(value)
    return found


def pieces() -> Iterator[tuple[shelf.Piece, shelf.Piece]]:
    """Yield each piece as it is at home and in Switzerland."""
    ids = shelf.published_ids()
    for start in range(0, len(ids), BATCH):
        at_home = shelf.current().pieces(ids[start : start + BATCH])
        with markets.using(markets.for_country("CH")):
            abroad = shelf.current().pieces(ids[start : start + BATCH])
        yield from zip(at_home, abroad, strict=True)


def describe(piece: shelf.Piece, abroad: shelf.Piece) -> dict[str, Any]:
    in_text = set(piece.description.lower().replace(",", " ").replace(". ", " ").split())
    named = " ".join(piece.colors)
    variants = [
        demand.Variant(
            item.id,
            piece.slug,
            item.color,
            item.size,
            PLENTY if item.stock is None else item.stock,
            {"EUR": item.price, "CHF": other.price},
        )._asdict()
        for item, other in zip(piece.items, abroad.items, strict=True)
    ]
    return {
        "slug": piece.slug,
        "name": piece.name,
        "colors": " ".join(word for word in named.lower().split() if word in in_text),
        "variants": variants,
        "pictures": len(piece.pictures),
    }


def main(folder: str) -> None:
    start_selling()
    add_pictures(Path(folder, "picture.jpg"))
    staples, described, texts = restock(), [], {}
    with visit():
        values = filter_values()
        for piece, abroad in pieces():
            more = {"filters": values[piece.id], "staple": piece.id in staples}
            described.append(describe(piece, abroad) | more)
            texts[piece.slug] = piece.description
    Path(folder, "pieces.json").write_text(json.dumps(described))
    Path(folder, "descriptions.json").write_text(json.dumps(texts))
