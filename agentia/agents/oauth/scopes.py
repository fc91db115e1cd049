"""What a shopper may grant to an agent. Staff's scopes are in `accounts.staff_scopes`."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy

PROFILE, BAG, CHECKOUT = "profile", "bag", "checkout"
READ_ORDERS, MANAGE_ORDERS, FITTINGS = "orders:read", "orders:manage", "fittings"

#: Each scope, with what it allows in the words of the person who grants it.
SCOPES = {
    PROFILE: gettext_lazy("See your name, sizes and addresses, without street or phone"),
    BAG: gettext_lazy("See and change your bag and wishlist"),
    CHECKOUT: gettext_lazy("Prepare an order or an address for you to confirm"),
    READ_ORDERS: gettext_lazy("See your orders and follow their delivery"),
    MANAGE_ORDERS: gettext_lazy(
        "Prepare a cancellation, change, return or review for you to confirm"
    ),
    FITTINGS: gettext_lazy("Book fittings in your name"),
}
#: The names that UCP platforms ask by, and what each stands for.
UCP_SCOPES = {
    "dev.ucp.shopping.cart:manage": {BAG},
    "dev.ucp.shopping.checkout:manage": {BAG, CHECKOUT},
    "dev.ucp.shopping.order:read": {READ_ORDERS},
}


def own_names(names: Iterable[str]) -> set[str]:
    """Return the scopes with each of UCP's replaced by what it stands for."""
    return {own for name in names for own in UCP_SCOPES.get(name, [name])}


def all_names(own: set[str]) -> frozenset[str]:
    """Return the scopes together with those of UCP's that they amount to."""
    return frozenset(own | {name for name, parts in UCP_SCOPES.items() if parts <= own})
