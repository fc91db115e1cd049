from cart.models.alerts import StockAlert
from cart.models.bags import Bag, WishlistItem
from cart.models.coupons import AutomaticDiscount, Coupon, CouponUse
from cart.models.shipping import Pickup, ShippingRate, ShippingZone
from cart.models.tax import TaxRate

__all__ = [
    "AutomaticDiscount",
    "Bag",
    "Coupon",
    "CouponUse",
    "Pickup",
    "ShippingRate",
    "ShippingZone",
    "StockAlert",
    "TaxRate",
    "WishlistItem",
]
