from django.apps import AppConfig


class CartConfig(AppConfig):
    name = "cart"
    verbose_name = "Coupons, shipping and tax"
    translated_texts = {"Shop": ["ShippingRate.name", "Pickup.instructions"]}

    def ready(self) -> None:
        from cart import models
        from cart.tax import exports
        from catalog import changes
        from catalog.shelf import pricing

        for setting in (models.Pickup, models.ShippingZone, models.ShippingRate, models.TaxRate):
            changes.watch(setting, settings=True)
        pricing.take_export_tax_from(exports.for_market)
