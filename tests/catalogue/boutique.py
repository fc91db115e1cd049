"""Small product files, written from a few words for each piece."""

import csv
import io

from django.utils.text import slugify

HEADER = [
    *("Handle", "Title", "Type", "Vendor", "Body (HTML)", "Tags", "Option1 Name", "Option1 Value"),
    *("Option2 Name", "Option2 Value", "Variant SKU", "Variant Price"),
    *("Variant Inventory Tracker", "Variant Inventory Qty"),
]


def piece(name, kind, sizes="M", *, brand="Sample", color="", price=200, text="", **more):
    """Return a piece's rows. `sizes` has commas between them, and "!" marks one as sold out."""
    handle = more.get("handle", slugify(name))
    return [
        [
            *(handle, name, kind, brand, text, more.get("tags", ""), "Size", size.strip(" !")),
            *(
                color and "Color",
                color,
                more.get("sku", ""),
                price,
                "shopify",
                int("!" not in size),
            ),
        ]
        for size in sizes.split(",")
    ]


def product_file(*pieces):
    out = io.StringIO()
    csv.writer(out).writerows([HEADER, *(row for rows in pieces for row in rows)])
    return out.getvalue()
