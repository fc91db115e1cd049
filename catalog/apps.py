from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save


class CatalogConfig(AppConfig):
    name = "catalog"
    verbose_name = "Catalogue"
    translated_texts = {
        "Shop": [
            "Collection.name",
            "Collection.description",
            "Brand.description",
            "Brand.warnings",
            "Campaign.name",
            "SizeChart.name",
            "SizeChart.note",
        ],
        "Categories": ["Category.name"],
        "Options": ["Variant.color", "Variant.color_family", "Variant.style", "Variant.size"],
        "Details": [
            f"Product.{name}" for name in ("fabric", "fit", "collar", "sleeve", "care", "origin")
        ],
    }

    def ready(self) -> None:
        from catalog import changes, models
        from catalog.services import price_history
        from catalog.services.shop import create_defaults
        from catalog.tasks import photo_deleted

        changes.price_watchers.append(price_history.record)
        changes.watch(models.Product, lambda product: [product.pk])
        changes.watch(models.Variant, lambda row: [row.product_id])
        for part in (models.ProductTranslation, models.Photo):
            changes.watch(part, lambda row: [row.product_id], prices=False)
        changes.watch(models.CampaignPrice, lambda row: [row.variant.product_id])
        for grouping in (models.Brand, models.Category):
            changes.watch(
                grouping, lambda row: row.products.values_list("pk", flat=True), prices=False
            )
        changes.watch(models.Campaign, lambda campaign: campaign.product_ids(), settings=True)
        for setting in (
            models.Brand,
            models.Category,
            models.Collection,
            models.CollectionRule,
            models.GuaranteeNotice,
            models.Phrase,
            models.Policy,
            models.PolicyTranslation,
            models.Synonym,
            models.SizeChart,
            models.SizeRow,
            models.TaxClass,
        ):
            changes.watch(setting, settings=True)
        post_delete.connect(photo_deleted, sender=models.Photo)
        post_delete.connect(price_history.offer_deleted, sender=models.CampaignPrice)
        post_save.connect(price_history.market_saved, sender="shop.Market")
        post_migrate.connect(create_defaults, sender=self)
