"""Ready-made staff groups. Each is made once, and is then the owner's to change."""

from fnmatch import fnmatch
from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps
from django.db.migrations import CreateModel

# Patterns of permissions. None changes accounts or groups, by which anyone could become an owner.
_SEE_CATALOGUE = ["shop.view_*", "catalog.view_*"]
_FULFIL = ["orders.view_*", "orders.change_order", "orders.change_return*"]
GROUPS = {
    "Manager": [
        "shop.*",
        "catalog.*",
        "look.*",
        "menus.*",
        "cart.*",
        "orders.*",
        "fittings.*",
        "merchandising.*",
        "reports.*",
        "clients.*",
        "lab.*",
        "redirects.*",
        "pages.*",
        "webhooks.*",
        "api.*",
        "accounts.view_user",
        "oauth.view_*",
        "webmcp.view_*",
        "ucp.view_*",
        "django_tasks_database.view_*",  # failed mail, but never its text
        "django_tasks_database.change_*",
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
                "missedsearch",
                "campaign*",
                "collection*",
                "stockmove",
                "supplier*",
            )
        ),
        "cart.*_coupon",
        "cart.*_automaticdiscount",
        "redirects.*",
        "pages.*",
        "merchandising.view_*",
        "reports.view_*",
        "merchandising.*_changeset",
        "lab.view_*",
    ],
    "Fulfilment": [*_SEE_CATALOGUE, *_FULFIL, "catalog.add_stockmove"],
    "Sales assistant": [
        *_SEE_CATALOGUE,
        *_FULFIL,
        "orders.add_order",
        "catalog.add_stockmove",
        "clients.view_client",
        "clients.add_note",
        "accounts.view_user",
    ],
    "Client care": [
        *_SEE_CATALOGUE,
        *_FULFIL,
        "orders.add_order",
        "orders.add_refund",
        "catalog.change_review",
        "cart.view_coupon",
        "cart.view_automaticdiscount",
        "fittings.*",
        "clients.*",
        "accounts.view_user",
    ],
}


def create_groups(apps: Apps = installed, plan: Any = (), **kwargs: Any) -> None:
    """Make the missing groups, and give the others their share of the models just added."""
    try:
        groups, permissions = (apps.get_model("auth", name) for name in ("Group", "Permission"))
    except LookupError:  # migrated back to before they existed
        return
    added = {
        (migration.app_label, operation.name_lower)
        for migration, backwards in plan
        for operation in migration.operations
        if isinstance(operation, CreateModel) and not backwards
    }
    rows = permissions.objects.values_list(
        "pk", "content_type__app_label", "content_type__model", "codename"
    )
    for name, patterns in GROUPS.items():
        group, is_new = groups.objects.get_or_create(name=name)
        group.permissions.add(
            *(
                pk
                for pk, app, model, codename in rows
                if (is_new or (app, model) in added)
                and any(fnmatch(f"{app}.{codename}", pattern) for pattern in patterns)
            )
        )
