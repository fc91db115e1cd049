from cart.admin import alerts, bags, coupons, shipping, tax

__all__ = ["alerts", "bags", "coupons", "shipping", "tax"]
