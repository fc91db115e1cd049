import pytest

from catalog import changes
from catalog.models import Product, Variant


@pytest.fixture
def coat(demo):
    """Three options, prices that differ, no picture, no brand and no size chart."""
    with changes.changing():
        product = Product.objects.create(slug="coat", name="Wrap Coat", published=True)
        rows = [
            ("S", "Camel", "Short", 40000, 2),
            ("M", "Camel", "Short", 42000, 0),
            ("S", "Camel", "Long", 45000, 9),
            ("S", "Navy", "Long", 45000, 0),
            ("M", "Navy", "Long", 45000, 5),
        ]
        Variant.objects.bulk_create(
            Variant(
                product=product,
                **dict.fromkeys(("option1", "size"), size),
                **dict.fromkeys(("option2", "color"), color),
                **dict.fromkeys(("option3", "style"), style),
                price=price,
                stock=stock,
            )
            for size, color, style, price, stock in rows
        )
        changes.touch([product.pk])
    return product
