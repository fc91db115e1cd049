"""Makes a product file of any size: `python -m benchmarks.catalogues SIZE FILE`.

It repeats the products of a Shopify file, or else the demo's pieces. Each repeat has its own
handle, title, SKUs, prices and stock, and every tenth round of them brings new brands.
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

from agentia.demo.sources import data

Row = dict[str, str]
Product = list[Row]

SYLLABLES = "an bo ce du ev fo gi hu il jo ke lu ma ne ol pi ru so ti ve wa yo za".split()
#: Shopify's present headings of the columns that are varied, and its older ones.
OLDER = {
    "URL handle": "Handle",
    "SKU": "Variant SKU",
    "Barcode": "Variant Barcode",
    "Price": "Variant Price",
    "Compare-at price": "Variant Compare At Price",
    "Inventory quantity": "Variant Inventory Qty",
}


def read(file: Path) -> list[Product]:
    products: dict[str, Product] = {}
    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = csv.DictReader(lines, restval="")
        rows.fieldnames = [OLDER.get(name, name) for name in rows.fieldnames or ()]
        if not {"Handle", "Title", "Variant Price"} <= set(rows.fieldnames):
            raise SystemExit(f"{file} is not a Shopify product file.")
        for row in rows:
            products.setdefault(row["Handle"], []).append(row)
    return list(products.values())


def demo_pieces() -> Iterator[Product]:
    for piece in data("pieces")["piece"]:
        about = {
            "Title": piece["name"],
            "Body (HTML)": f"<p>{piece['description']}</p>",
            "Vendor": piece["label"],
            "Type": piece["category"],
            "Tags": ", ".join(piece["tags"]),
            "Google Shopping / Gender": piece["gender"],
            "Option1 Name": "Color",
            "Option2 Name": "Size",
        }
        first, *others = (
            {
                "Handle": piece["slug"],
                "Option1 Value": piece["color"],
                "Option2 Value": size,
                "Variant SKU": f"{piece['slug']}-{size}".upper(),
                "Variant Grams": str(piece["grams"]),
                "Variant Inventory Tracker": "shopify",
                "Variant Inventory Qty": str(stock),
                "Variant Price": str(piece["price"]),
            }
            for size, stock in piece["stock"].items()
        )
        yield [first | about, *others]


def _word(dice: Random) -> str:
    return "".join(dice.choices(SYLLABLES, k=3)).title()


def vary(product: Product, turn: int) -> Product:
    dice = Random(f"{product[0]['Handle']} {turn}")
    word, factor = _word(dice), dice.uniform(0.6, 1.6)
    line = f" {_word(Random(turn // 10))}" if turn >= 10 else ""
    changes = {
        "Handle": lambda text: f"{text}--{turn}",
        "Title": lambda text: f"{word} {text}",
        "Vendor": lambda text: text + line,
        "Variant SKU": lambda text: f"{text}/{turn}",
        "Variant Barcode": lambda text: "",
        "Variant Price": lambda text: str(max(round(float(text) * factor), 1)),
        "Variant Compare At Price": lambda text: str(round(float(text) * factor)),
        "Variant Inventory Qty": lambda text: str(dice.choice((0, 0, *range(1, 9)))),
    }
    return [
        row | {name: change(row[name]) for name, change in changes.items() if row.get(name)}
        for row in product
    ]


def write(source: Path | None, size: int, target: Path) -> None:
    """Write `size` products. The first are the source's own, and a file is the same each time."""
    own = read(source) if source else list(demo_pieces())
    products = (vary(product, turn) if turn else product for turn in count() for product in own)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(own[0][0]))
        writer.writeheader()
        for product in islice(products, size):
            writer.writerows(product)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int)
    parser.add_argument("file", type=Path)
    parser.add_argument("--catalogue", type=Path, help="a Shopify product file to repeat")
    options = parser.parse_args(arguments)
    write(options.catalogue, options.size, options.file)


if __name__ == "__main__":
    main()
