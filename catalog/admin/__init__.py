from catalog.admin import (
    campaigns,
    content,
    groupings,
    imports,
    markets,
    products,
    reviews,
    sizes,
    stock,
)

__all__ = [
    "campaigns",
    "content",
    "groupings",
    "imports",
    "markets",
    "products",
    "reviews",
    "sizes",
    "stock",
]
