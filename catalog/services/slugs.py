"""The slugs that pages have had. One that is in use again means its new holder."""

from collections.abc import Collection

from catalog import models
from catalog.models import Brand, FormerSlug, Policy, Product

Slugged = Product | Policy | Brand | models.Collection


def record_change(row: Slugged, *, former: str) -> None:
    """Remember the slug that a row had until it was saved, if that differs."""
    if former != row.slug:
        kind = str(row._meta.model_name)
        same_kind = FormerSlug.objects.exclude(**{kind: None})
        same_kind.filter(slug__in=[former, row.slug]).delete()
        FormerSlug.objects.create(slug=former, **{kind: row})


def renamed_products(among: Collection[str] | None = None) -> dict[str, str]:
    """Map products' former slugs, all or just those given, to their present ones."""
    return _renamed(Product, among)


def renamed_policies(among: Collection[str] | None = None) -> dict[str, str]:
    """Map policies' former slugs, all or just those given, to their present ones."""
    return _renamed(Policy, among)


def present_slug(model: type[Slugged], former: str) -> str:
    """Return the slug of the row that once had this one, or else this one."""
    return _renamed(model, [former]).get(former, former)


def _renamed(model: type[Slugged], among: Collection[str] | None) -> dict[str, str]:
    kind = str(model._meta.model_name)
    rows = FormerSlug.objects.exclude(**{kind: None}).exclude(slug__in=model.objects.values("slug"))
    if among is not None:
        rows = rows.filter(slug__in=among)
    return dict(rows.values_list("slug", f"{kind}__slug"))
