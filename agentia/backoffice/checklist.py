"""What stands between a new shop and its first order. Each step checks itself."""

from typing import NamedTuple

from django.conf import settings

from cart.models import ShippingRate, TaxRate
from catalog.models import Policy, Product
from catalog.shelf import shop
from orders import payments


class Step(NamedTuple):
    title: str
    done: bool
    advice: str
    page: str = ""  # the name of an admin URL


def steps() -> list[Step]:
    return [
        Step(
            "Describe the shop",
            bool(shop().email and shop().address),
            "Its e-mail and postal address go on mail and packing slips.",
            "admin:catalog_shop_changelist",
        ),
        Step(
            "Publish a product",
            Product.objects.filter(published=True).exists(),
            "Add one, or import a Shopify or WooCommerce file.",
            "admin:catalog_product_changelist",
        ),
        Step(
            "Set up shipping",
            ShippingRate.objects.exists(),
            "Add a zone with at least one rate.",
            "admin:cart_shippingzone_changelist",
        ),
        Step(
            "Set up tax",
            TaxRate.objects.exists(),
            "Add a rate, or one of 0% if you charge none.",
            "admin:cart_taxrate_changelist",
        ),
        Step(
            "Choose how to be paid",
            bool(payments.methods()),
            "Connect Stripe, or take bank transfers. Until then the shop takes no order.",
            "admin:orders_paymentmethod_changelist",
        ),
        Step(
            "Write your policies",
            Policy.objects.exists(),
            "Shoppers and their agents read them for shipping and returns.",
            "admin:catalog_policy_changelist",
        ),
        Step(
            "Connect a mail server",
            settings.EMAIL_BACKEND != settings.MAIL_TO_FILES,
            "Until EMAIL_URL is set, mail stays on this machine.",
        ),
        Step(
            "Give the shop its address",
            settings.SITE_URL.startswith("https://"),
            "Put it behind a TLS proxy, and set AGENTIA_URL to its https address.",
        ),
    ]
