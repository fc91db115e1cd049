from typing import Any

from django.db.models import Max, Min, QuerySet
from django.http import HttpRequest

from agentia.accounts.staff_scopes import STOCK
from agentia.staff.inventory.forms import DraftForm, PublishForm
from agentia.staff.toolkit.declaring import writing_tool
from catalog.models import Photo, Product
from catalog.services import publishing
from catalog.suppliers import importing
from catalog.suppliers.reading import Line
from shop import money
from shop.actors import actor_of
from webmcp.consent import Summary
from webmcp.errors import Refusal, Result


def _lines(variants: list[dict[str, Any]], piece: dict[str, Any]) -> list[Line]:
    given = ({k: v for k, v in variant.items() if v is not None} for variant in variants)
    return [Line(number, **piece, **variant) for number, variant in enumerate(given, 1)]


def _describe_draft(
    request: HttpRequest, *, variants: list[dict[str, Any]], **piece: Any
) -> Summary:
    plan = importing.plan_draft(_lines(variants, piece))
    product, cost = plan.drafts[0], piece["cost"]
    facts = {
        "Price": money.display(piece["price"]),
        "Cost": "" if cost is None else money.display(cost),
        "Brand": product.brand,
        "Category": product.category,
        "For": product.gender,
        "Description": piece["description"],
    }
    return Summary(
        f"Add {product} as a draft?",
        [(f"{each.variant} {each.variant.sku}", f"{each.quantity:+}") for each in plan.arrivals],
        facts=[(name, str(value)) for name, value in facts.items() if value],
    )


@writing_tool(
    "catalog.add_product",
    scope=STOCK,
    form=DraftForm,
    consent=_describe_draft,
    destructive=False,
    optional=("variants",),
    output={"productId": str, "variants": [{"variantId": str, "sku": str, "stock": int}]},
)
def draft_product(request: HttpRequest, *, variants: list[dict[str, Any]], **piece: Any) -> Result:
    """Add one new product as a draft, with its stock."""
    product = importing.draft(actor_of(request), _lines(variants, piece))
    rows = [
        {"variantId": str(v.pk), "sku": v.sku, "stock": v.stock} for v in product.variants.all()
    ]
    return {"productId": product.slug, "variants": rows}


def _chosen(product_ids: list[str]) -> QuerySet[Product]:
    """Return the products with these slugs, or refuse unless all of them can be published."""
    chosen = Product.objects.filter(slug__in=product_ids)
    if missing := set(product_ids) - set(chosen.values_list("slug", flat=True)):
        message = f"The shop has no {min(missing)[:80]}."
        raise Refusal("PRODUCT_NOT_FOUND", message, advice="Call find_stock.")
    if free := chosen.exclude(pk__in=publishing.priced(chosen)).order_by("pk").first():
        message = f"{free} has no price yet. Give it one on its page."
        raise Refusal("INVALID_INPUT", message, field="product_ids")
    return chosen


def _describe_publishing(request: HttpRequest, *, product_ids: list[str]) -> Summary:
    chosen = _chosen(product_ids).order_by("pk")
    pictured = set(Photo.objects.filter(product__in=chosen).values_list("product", flat=True))
    prices = chosen.values_list("pk", "name").annotate(
        Min("variants__price"), Max("variants__price")
    )
    rows = [
        (
            name if pk in pictured else f"{name} (no photo)",
            " – ".join(map(money.display, sorted({least, most}))),
        )
        for pk, name, least, most in prices
    ]
    note = "Shoppers can then see and buy them at these prices."
    return Summary("Publish these pieces?", rows, note=note)


@writing_tool(
    "catalog.change_product",
    form=PublishForm,
    consent=_describe_publishing,
    destructive=False,
    idempotent=True,
    output={"published": int},
)
def publish_products(request: HttpRequest, *, product_ids: list[str]) -> Result:
    """Put drafts on sale, once she approves."""
    return {"published": publishing.publish(_chosen(product_ids))}
