from catalog.models.campaigns import Campaign, CampaignPrice
from catalog.models.collections import Collection, CollectionPick, CollectionRule
from catalog.models.content import Policy, Synonym
from catalog.models.deliveries import StockBooking, Supplier, SupplierItem, SupplierSheet
from catalog.models.guarantee import GuaranteeNotice
from catalog.models.imports import ProductImport, Spelling
from catalog.models.jobs import BulkJob, Stageable, StagedEdit
from catalog.models.prices import DiscountPeriod, PastRate, PricePeriod
from catalog.models.products import Brand, Category, Gender, Photo, Product, StockMove, Variant
from catalog.models.reviews import Review
from catalog.models.searches import MissedSearch
from catalog.models.sizes import SizeChart, SizeRow
from catalog.models.slugs import FormerSlug
from catalog.models.tax import TaxClass
from catalog.models.translations import Phrase, PolicyTranslation, ProductTranslation
from catalog.models.vectors import ProductVector, VectorSpace, WordVector

#: The models that a bulk job can add rows to. Each refers only to those before it.
STAGEABLE: list[type[Stageable]] = [
    Brand,
    Category,
    Product,
    Variant,
    Photo,
    Campaign,
    CampaignPrice,
]

__all__ = [
    "STAGEABLE",
    "Brand",
    "BulkJob",
    "Campaign",
    "CampaignPrice",
    "Category",
    "Collection",
    "CollectionPick",
    "CollectionRule",
    "DiscountPeriod",
    "FormerSlug",
    "Gender",
    "GuaranteeNotice",
    "MissedSearch",
    "PastRate",
    "Photo",
    "Phrase",
    "Policy",
    "PolicyTranslation",
    "PricePeriod",
    "Product",
    "ProductImport",
    "ProductTranslation",
    "ProductVector",
    "Review",
    "SizeChart",
    "SizeRow",
    "Spelling",
    "StagedEdit",
    "StockBooking",
    "StockMove",
    "Supplier",
    "SupplierItem",
    "SupplierSheet",
    "Synonym",
    "TaxClass",
    "Variant",
    "VectorSpace",
    "WordVector",
]
