from django.apps import AppConfig
from django.db.models.signals import m2m_changed


class CartConfig(AppConfig):
    name = "cart"
    verbose_name = "Coupons, shipping and tax"
    translated_texts = {
        "Shop": ["AutomaticDiscount.name", "ShippingRate.name", "Pickup.instructions"]
    }

    def ready(self) -> None:
        from cart import coupons, models
        from cart.tax import exports
        from catalog import changes
        from catalog.shelf import pricing

        for setting in (models.Pickup, models.ShippingZone, models.ShippingRate, models.TaxRate):
            changes.watch(setting, settings=True)
        for discount in (models.Coupon, models.AutomaticDiscount):
            changes.watch(discount, settings=True)
        for limits in (models.Coupon.brands, models.Coupon.categories, models.Coupon.collections):
            m2m_changed.connect(coupons.limits_changed, sender=limits.through)
        pricing.take_export_tax_from(exports.for_market)
