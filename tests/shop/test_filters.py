"""The listing's filters, counts and orders, against plain SQL."""

import random
from dataclasses import replace

import pytest
from django.db import connection

from catalog import changes
from catalog.models import Brand, Category, Product, Variant
from catalog.search.finding import counts, find
from catalog.search.query import SORTS, Query
from shop.current import visit
from tests.helpers import Agent
from tests.storefront.reading import cards, link

CHOICES = {
    "category": ["Shirts", "Button-Ups", "Dresses", "Archive"],
    "brand": ["Alba", "Brume", "Corte | Nord", "Dunes"],
    "color": ["Black", "Blue", "Red"],
    "size": ["S", "M", "L"],
    "material": ["Linen", "Silk", "Wool"],
}
COLUMNS = {
    "category": "c.name",
    "brand": "b.name",
    "color": "v.color_family",
    "size": "v.size",
    "material": "p.fabric",
}
HOLDS = {"Shirts": ["Shirts", "Button-Ups"]}
IN_STOCK = "(v.stock > 0 OR NOT v.tracked)"


@pytest.fixture
def dice(db):
    """Fills the shop at random. Some pieces have more prices than the index has tiers."""
    dice = random.Random(15)
    with changes.changing():
        brands = Brand.objects.bulk_create(Brand(name=name) for name in CHOICES["brand"])
        kinds = Category.objects.bulk_create(Category(name=name) for name in CHOICES["category"])
        products = Product.objects.bulk_create(
            Product(
                slug=f"p{n}",
                name=f"No. {n}",
                brand=dice.choice(brands),
                category=dice.choice(kinds),
                gender=dice.choice(["Women", "Men", ""]),
                fabric=dice.choice([*CHOICES["material"], ""]),
                published=dice.random() < 0.9,
                review_count=(reviews := dice.randrange(2)),
                review_stars=reviews * dice.randint(1, 5),
            )
            for n in range(90)
        )
        Variant.objects.bulk_create(
            Variant(
                product=product,
                option1=str(n),
                size=dice.choice(CHOICES["size"]),
                color=(color := dice.choice([*CHOICES["color"], ""])),
                color_family=color,
                price=dice.randrange(50, 300) * 100,
                compare_at=40_000 if product.slug.endswith("7") else None,
                stock=dice.choice([0, 0, 3]),
                tracked=dice.random() < 0.95,
            )
            for product in products
            for n in range(dice.choice([1, 2, 4, 16]))
        )
        changes.touch(product.pk for product in products)
    return dice


def a_query(dice):
    def some(values):
        return dice.sample(values, dice.choice([0, 0, 0, 1, 2]))

    return Query(
        **{facet: some(values) for facet, values in CHOICES.items()},
        exclude=some([value for facet in COLUMNS if facet != "size" for value in CHOICES[facet]]),
        gender=dice.choice(["", "Women", "Men"]),
        min_price=dice.choice([None, None, dice.randrange(50, 150) * 100]),
        max_price=dice.choice([None, dice.randrange(150, 300) * 100]),
        min_rating=dice.choice([None] * 7 + [3]),
        in_stock_only=dice.random() < 0.3,
        reduced=dice.random() < 0.1,
        sort_by=dice.choice(["", *SORTS]),
    )


def by_sql(query):
    terms = [("p.published", [])]
    for facet, column in COLUMNS.items():
        unwanted = [value for value in query.exclude if value in CHOICES[facet]]
        for operator, values in (("IN", getattr(query, facet)), ("NOT IN", unwanted)):
            if held := [each for value in values for each in HOLDS.get(value, [value])]:
                terms.append((f"{column} {operator} ({', '.join(['%s'] * len(held))})", held))
    optional = {
        "p.gender IN (%s, '')": query.gender,
        "v.price >= %s": query.min_price,
        "v.price <= %s": query.max_price,
        "p.review_stars >= %s": query.min_rating,
    }
    terms += [(sql, [value]) for sql, value in optional.items() if value]
    terms += [(IN_STOCK, [])] if query.size or query.in_stock_only else []
    terms += [("v.compare_at > v.price", [])] if query.reduced else []
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT p.id FROM catalog_product p"
            " JOIN catalog_variant v ON v.product_id = p.id"
            " JOIN catalog_brand b ON b.id = p.brand_id"
            " JOIN catalog_category c ON c.id = p.category_id"
            f" WHERE {' AND '.join(sql for sql, _ in terms)}",
            [value for _, values in terms for value in values],
        )
        return {pk for (pk,) in cursor.fetchall()}


def test_filters_counts_and_pages_agree_with_sql(dice):
    totals = []
    for _ in range(70):
        with changes.changing():  # the index must follow changes too
            variant = Variant.objects.order_by("pk")[dice.randrange(200)]
            variant.stock, variant.price = dice.choice([0, 2]), dice.randrange(50, 300) * 100
            variant.save()
        query = a_query(dice)
        with visit():
            total, numbers = find(query).total, counts(query)
            pieces = [p for n in range(0, total, 7) for p in find(query, offset=n, limit=7).pieces]
        assert sorted(piece.id for piece in pieces) == sorted(by_sql(query)), query
        assert pieces == sorted(pieces, key=lambda piece: not piece.in_stock), query
        stocked = [piece for piece in pieces if piece.in_stock]
        order = {"newest": lambda p: -p.id, "price_asc": lambda p: p.cheapest.price}
        assert stocked == sorted(stocked, key=order.get(query.sort_by, lambda p: 0)), query
        for facet, values in {**CHOICES, "gender": ["Women", "Men"]}.items():
            each = {value: len(by_sql(replace(query, **{facet: value}))) for value in values}
            assert numbers[facet] == {v: n for v, n in each.items() if n}, (facet, query)
        totals.append(total)
    assert sum(total > 0 for total in totals) > 40


def test_the_page_and_the_tool_take_one_value_or_several(dice, client):
    query = Query(color=["Black", "Blue"], brand=["Corte | Nord"], exclude=["Wool"])
    wanted = set(Product.objects.filter(pk__in=by_sql(query)).values_list("slug", flat=True))
    page = client.get("/products/?color=Black&color=blue&brand=Corte+|+Nord&exclude=wool")
    assert set(cards(page)) == wanted != set()
    assert link(page, "Remove Black") == "/products/?brand=Corte+%7C+Nord&color=Blue&exclude=wool"
    arguments = {"color": ["black", "Blue"], "brand": "Corte | Nord", "exclude": "wool"}
    result = Agent().call("search_products", **arguments)
    assert result["total"] == len(wanted) and result["products"][0]["brand"] == "Corte | Nord"
    for bad in ({}, {"color": []}, {"color": 1}, {"color": ["Red", 1]}, {"brand": ["Nobody"]}):
        assert Agent().call("search_products", **bad)["error"] == "INVALID_INPUT", bad


def test_a_category_stands_under_the_one_that_holds_it(dice, client):
    text = client.get("/products/").text
    shirts = text.index('href="/products/?category=Shirts" rel')
    assert text[shirts:].split("<li")[1].startswith(' class="under-1"')
    assert "Button-Ups" in text[shirts:].split("<li")[1]
