"""The seller and the buyer, as a document keeps them."""

from contextlib import suppress
from typing import TypedDict

from django_countries import countries

from cart.places import country_code, home
from cart.tax.territories import EU, UK, territory_of
from catalog.look.current import printed_logo
from orders.models import BillingAddress, Order
from shop.current import get_shop
from webmcp.errors import Refusal

ITALY = "IT"


class Seller(TypedDict):
    brand: str
    logo: str  # a file's name
    name: str
    address: list[str]
    country: str
    vat_area: str
    email: str
    vat_number: str
    other_tax_numbers: str
    company_register: str
    exemption_reason: str


class Buyer(TypedDict):
    lines: list[str]
    company: str
    full_name: str
    street: str
    zip_code: str
    city: str
    state: str
    country: str
    email: str
    tax_number: str
    fiscal_code: str
    sdi_code: str
    pec: str
    asked: bool  # whether she gave billing details


def issues_receipts() -> bool:
    """Tell whether the shop's invoices must go through the state's exchange, as in Italy."""
    return get_shop().country == ITALY


def seller() -> Seller:
    shop, areas = get_shop(), territory_of(home()).areas
    return Seller(
        brand=shop.name,
        logo=printed_logo(),
        name=shop.seller_name,
        address=_with_country(shop.seller_address, str(shop.country)),
        country=str(shop.country),
        vat_area=next((area for area in (UK, EU) if area in areas), ""),
        email=shop.email,
        vat_number=shop.vat_number,
        other_tax_numbers=shop.other_tax_numbers,
        company_register=shop.company_register,
        exemption_reason=shop.exemption_reason,
    )


def missing_of_seller() -> list[str]:
    """Return what documents must say of the seller and the settings lack, in words for staff."""
    shop = get_shop()
    wanted = {"legal name": shop.legal_name}
    if territory_of(home()).in_vat_area:
        wanted["VAT number (or the reason for your exemption)"] = (
            shop.vat_number or shop.exemption_reason
        )
    wanted["address"] = shop.seller_address
    return [name for name, value in wanted.items() if not value]


def _with_country(address: str, country: str) -> list[str]:
    """Return an address's lines, with its country at the end unless the owner wrote it there."""
    lines = [line.strip() for line in address.splitlines() if line.strip()]
    with suppress(Refusal):
        if lines and country_code(lines[-1].rpartition(",")[2] or "?") == country:
            return lines
    return [*lines, countries.name(country)]


def buyer(order: Order) -> Buyer:
    billing = BillingAddress.objects.filter(order=order).first()
    at, named = billing or order, billing or BillingAddress()
    return Buyer(
        lines=[line for line in (named.company, *at.address_lines) if line],
        company=named.company,
        full_name=at.full_name,
        street=at.street,
        zip_code=at.zip_code,
        city=at.city,
        state=at.state,
        country=str(at.country),
        email=order.email,
        tax_number=named.tax_number,
        fiscal_code=named.fiscal_code,
        sdi_code=named.sdi_code,
        pec=named.pec,
        asked=billing is not None,
    )
