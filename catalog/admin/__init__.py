from catalog.admin import campaigns, groupings, imports, products, reviews, shop, sizes, stock

__all__ = ["campaigns", "groupings", "imports", "products", "reviews", "shop", "sizes", "stock"]
