from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models import Field


class ShopConfig(AppConfig):
    name = "shop"
    translated_texts = {"Shop": ["Shop.headline", "Shop.introduction", "Shop.opening_hours"]}

    def ready(self) -> None:
        from shop import changelog, folding, models

        for model in (models.Shop, models.Market, models.WaysIn):
            changelog.on_change(model, lambda row: changelog.log_settings())
        Field.register_lookup(folding.FoldedContains)
        connection_created.connect(folding.add_sqlite_function)
