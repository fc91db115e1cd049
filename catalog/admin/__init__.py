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
    "sizes",
    "stock",
]
