"""What stands between a new shop and its first order. Each step checks itself."""

from collections.abc import Iterator

from django.conf import settings
from django.utils.text import Truncator

from agentia.agents.stylist.usage import current_failure
from agentia.staff.dashboard import invoice_steps, legal_steps
from agentia.staff.dashboard.steps import Step
from cart import places, rates
from cart.models import ShippingRate, TaxRate
from cart.places import Place
from cart.tax import rules, vat_rates
from catalog.look import current as look
from catalog.models import Policy, Product
from orders import payments
from orders.payments import refusals
from shop import markets
from shop.current import get_shop
from shop.models import Shop


def steps() -> list[Step]:
    """Return the checklist's steps in order, each marked as done or not."""
    refused = refusals.warning()
    return [
        Step(
            "Describe the shop",
            bool(get_shop().email and get_shop().address),
            "Its e-mail and postal address go on mail and packing slips.",
            "admin:shop_shop_changelist",
        ),
        invoice_steps.seller(),
        *invoice_steps.uk_vat_number(),
        *invoice_steps.amendments(),
        Step(
            "Publish a product",
            Product.objects.filter(published=True).exists(),
            "Add one, or import a Shopify or WooCommerce file.",
            "admin:catalog_product_changelist",
        ),
        Step(
            "Choose your look",
            look.is_chosen(),
            "Add your logo, and choose colours and type, or save them as they are.",
            "admin:look_look_changelist",
        ),
        Step(
            "Set up shipping",
            ShippingRate.objects.exists(),
            "Add a zone with at least one rate. Shoppers abroad pay in your currency until you "
            "add a market.",
            "admin:cart_shippingzone_changelist",
        ),
        Step(
            "Set up tax",
            TaxRate.objects.exists(),
            "Add a rate, or one of 0% if you charge none.",
            "admin:cart_taxrate_changelist",
        ),
        *_open_tax_questions(),
        *_open_market_questions(),
        Step(
            "Choose how to be paid",
            bool(payments.methods()) and not refused,
            refused
            or "Connect Stripe, or take bank transfers. Until then the shop takes no order.",
            "admin:orders_paymentmethod_changelist",
        ),
        Step(
            "Write your policies",
            Policy.objects.exists(),
            "Shoppers and their agents read them for shipping and returns.",
            "admin:catalog_policy_changelist",
        ),
        *legal_steps.steps(),
        *invoice_steps.customs(),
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
        Step(
            "Require a second factor of staff",
            get_shop().staff_second_factor,
            "A password alone opens refunds and every client’s details. An owner adds her own "
            "passkey or authenticator app, and then requires one of everyone.",
            "security",
        ),
        *_stylist(),
    ]


def _open_tax_questions() -> Iterator[Step]:
    """Yield the steps that only some shops face, for as long as they are open."""
    if get_shop().prices_include_tax and get_shop().export_prices == Shop.ExportPrices.UNCONFIRMED:
        yield Step(
            "Confirm your export prices",
            False,
            "Exports carry none of your tax. Buyers abroad can pay the net price, 100 for a piece "
            "listed at 120 with 20% included. Until you choose, they pay the listed price.",
            "admin:shop_shop_changelist",
            "admin/cart/taxrate/export_prices.html",
        )
    if rules.lacks_home_region():
        yield Step(
            "Give the shop’s state or province",
            False,
            "Your tax rates go by region, and an order to be collected pays the rate of yours.",
            "admin:shop_shop_changelist",
        )
    if vat_rates.lacks_uk_parcel_limit():
        advice, page = vat_rates.UK_LIMIT_ADVICE, "admin:cart_taxrate_changelist"
        yield Step("Set the UK’s parcel limit", False, advice, page)


def _open_market_questions() -> Iterator[Step]:
    """Yield a step while a market cannot be shipped to. A shop needs no market to sell abroad."""
    if closed := [c for c in markets.abroad() if not rates.options(Place(c), goods=0, grams=0)]:
        names = Truncator(", ".join(sorted(map(places.name_of, closed)))).chars(120)
        advice = f"Shoppers in {names} see prices in their market, but no zone has a rate there."
        yield Step("Ship to your markets", False, advice, "admin:cart_shippingzone_changelist")


def _stylist() -> list[Step]:
    """Return a step for the stylist while its model fails. Having no model is no fault."""
    if failure := current_failure():
        return [Step("Mend the stylist", False, failure, "admin:stylist_usage_changelist")]
    return []
