"""The launch checklist's steps for what invoices and customs need from the owner."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from agentia.staff.dashboard.steps import Step
from cart.models import ShippingZone
from cart.places import Place
from cart.tax.rules import Destination
from cart.tax.territories import UK
from catalog.models import Product
from catalog.services.customs import LACKING
from orders.documents.customs import lacks_eori
from orders.documents.parties import missing_of_seller
from orders.models import Document
from shop.current import get_shop


def seller() -> Step:
    """Return the step that names the seller's details which invoices still lack."""
    missing = missing_of_seller()
    return Step(
        "Name the seller",
        not missing,
        f"Invoices and receipts need your {get_text_list([*missing], 'and')}, and must be "
        "amended if issued without. A company also gives its entry in the register. To go on from "
        "another system’s invoice numbers, add a number series before the first sale.",
        "admin:shop_shop_changelist",
    )


def uk_vat_number() -> Iterator[Step]:
    """Yield a step for a shop abroad that charges UK VAT, and has no number to print for it."""
    there = Destination(Place(UK))
    charges = there.is_export and any(rate.percent and rate.country == UK for rate in there.rates)
    if charges and not get_shop().other_tax_numbers:
        advice = "You charge UK VAT. Enter your number for it under “Other tax numbers”."
        yield Step("Give your UK VAT number", False, advice, "admin:shop_shop_changelist")


def amendments() -> Iterator[Step]:
    """Yield a step for documents that lack the seller's details, once the settings have them."""
    if not missing_of_seller() and (count := Document.objects.filter(incomplete=True).count()):
        yield Step(
            f"Amend {count} document{pluralize(count)}",
            False,
            "They were issued before you named the seller in full. Select them, and choose "
            "“Amend with the seller’s details”. Each buyer is mailed an amendment.",
            "admin:orders_document_changelist",
            query="?incomplete__exact=1",
        )


def customs() -> Iterator[Step]:
    """Yield a step for a shop that exports, while its customs invoices would have blanks."""
    if not _ships_exports():
        return
    on_sale = Product.objects.filter(published=True)
    wanted = {
        "your EORI number, in the shop’s settings": lacks_eori(),
        "HS codes": on_sale.filter(LACKING["hs_code"]).exists(),
        "countries of origin": on_sale.filter(LACKING["made_in"]).exists(),
    }
    if missing := [name for name, lacking in wanted.items() if lacking]:
        advice = (
            f"Exports still need {'; '.join(missing)}. Codes and countries go on a category, or "
            "on products by the list’s action “Set HS code or origin”."
        )
        yield Step("Prepare for customs", False, advice, "admin:catalog_category_changelist")


def _ships_exports() -> bool:
    zones = [list(zone.countries) for zone in ShippingZone.objects.all()]
    places = (Place(str(country)) for zone in zones for country in zone)
    return [] in zones or any(Destination(place).is_export for place in places)
