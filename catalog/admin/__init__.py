from catalog.admin import (
    brands,
    campaigns,
    content,
    groupings,
    guarantee,
    imports,
    markets,
    products,
    reviews,
    searches,
    sizes,
    stock,
)

__all__ = [
    "brands",
    "campaigns",
    "content",
    "groupings",
    "guarantee",
    "imports",
    "markets",
    "products",
    "reviews",
    "searches",
    "sizes",
    "stock",
]
