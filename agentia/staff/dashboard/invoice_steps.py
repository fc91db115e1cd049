"""The launch checklist's steps for what invoices and customs need from the owner."""

from collections.abc import Iterator

from django.utils.text import get_text_list

from agentia.staff.dashboard.steps import Step
from cart.models import ShippingZone
from cart.places import Place, home
from cart.tax.rules import Destination
from cart.tax.territories import territory_of
from catalog.models import Product
from catalog.services.customs import LACKING
from orders.documents.customs import lacks_eori
from shop.current import get_shop


def seller() -> Step:
    """Return the step that names the seller's details which invoices still lack."""
    shop = get_shop()
    wanted = {"legal name": shop.legal_name}
    if territory_of(home()).in_vat_area:
        wanted["VAT number (or the reason for your exemption)"] = (
            shop.vat_number or shop.exemption_reason
        )
    missing = [name for name, value in wanted.items() if not value]
    return Step(
        "Name the seller",
        not missing,
        f"Invoices and receipts need your {get_text_list([*missing], 'and')}, and cannot be "
        "changed once issued. A company also gives its entry in the register. To go on from "
        "another system’s invoice numbers, add a number series before the first sale.",
        "admin:shop_shop_changelist",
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
