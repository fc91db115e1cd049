from django.apps import AppConfig


class CartConfig(AppConfig):
    name = "cart"
    verbose_name = "Coupons, shipping and tax"

    def ready(self) -> None:
        from cart import models
        from catalog import changes

        for setting in (models.Pickup, models.ShippingZone, models.ShippingRate, models.TaxRate):
            changes.watch(setting, settings=True)
