"""What a gift card's variants are called in other currencies."""

import pytest

from cart.models import Bag
from cart.quotes import quote
from catalog.models import Variant
from shop import markets
from shop.models import Market
from tests.helpers import Agent


@pytest.mark.parametrize(
    ("option", "name", "abroad"),
    [
        ("style", "€1,000.00", "CHF 940"),
        ("size", "1.000 €", "CHF 940"),
        ("style", "No. 5, EUR 1000", "No. 5, CHF 940"),
    ],
)
def test_an_amount_in_its_name_follows_the_currency(maison, option, name, abroad):
    Market.objects.create(name="Switzerland", countries=["CH"], currency="CHF", rate="0.94")
    slug = maison.card_product(1000)
    variant, other = Variant.objects.filter(product__slug=slug)
    other.delete()
    variant.option1, variant.size = name, ""
    setattr(variant, option, name)
    variant.save()
    assert Agent().call("add_to_cart", productId=slug)["success"]
    for country, label in (("FR", name), ("CH", abroad), ("FR", name)):
        with markets.using(markets.for_country(country)):
            assert [line.label for line in quote(Bag.objects.get()).lines] == [label]
