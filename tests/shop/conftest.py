import pytest

from catalog.models import Variant
from catalog.services import stock


@pytest.fixture
def variant(demo):
    """Finds a variant, and sets its stock or other fields if asked."""

    def variant(slug, size, *, left=None, **fields):
        found = Variant.objects.get(product__slug=slug, size=size)
        if left is not None:
            stock.count(found.pk, stock=left)
        for name, value in fields.items():
            setattr(found, name, value)
        if fields:
            found.save(update_fields=fields)
        found.refresh_from_db()
        return found

    return variant
