"""Ready-made staff groups. Each is made once, and is then the owner's to change."""

from fnmatch import fnmatch
from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps

# Patterns of permissions. None changes accounts or groups, by which anyone could become an owner.
_SEE_CATALOGUE = ["catalog.view_*"]
_FULFIL = ["orders.view_*", "orders.change_order", "orders.change_return*"]
GROUPS = {
    "Manager": [
        "catalog.*",
        "cart.*",
        "orders.*",
        "fittings.*",
        "merchandising.*",
        "lab.*",
        "redirects.*",
        "accounts.view_user",
        "webmcp.view_*",
    ],
    "Merchandiser": [
        *_SEE_CATALOGUE,
        *(
            f"catalog.*_{model}"
            for model in (
                "product*",
                "spelling",
                "variant",
                "photo",
                "brand",
                "category",
                "size*",
                "synonym",
                "campaign*",
                "stockmove",
            )
        ),
        "cart.*_coupon",
        "redirects.*",
        "merchandising.view_*",
        "merchandising.*_changeset",
        "lab.view_*",
    ],
    "Fulfilment": [*_SEE_CATALOGUE, *_FULFIL, "catalog.add_stockmove"],
    "Client care": [
        *_SEE_CATALOGUE,
        *_FULFIL,
        "orders.add_refund",
        "catalog.change_review",
        "cart.view_coupon",
        "fittings.*",
        "accounts.view_user",
    ],
}


def create_groups(apps: Apps = installed, **kwargs: Any) -> None:
    try:
        groups, permissions = (apps.get_model("auth", name) for name in ("Group", "Permission"))
    except LookupError:  # migrated back to before they existed
        return
    rows = permissions.objects.values_list("pk", "content_type__app_label", "codename")
    known = {f"{app}.{codename}": pk for pk, app, codename in rows}
    present = set(groups.objects.values_list("name", flat=True))
    for name, patterns in GROUPS.items():
        if name not in present:
            granted = [pk for key, pk in known.items() if any(fnmatch(key, p) for p in patterns)]
            groups.objects.create(name=name).permissions.set(granted)
