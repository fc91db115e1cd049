"""Gives the demo shop its translations, which a language model wrote."""

from typing import Any

from agentia.demo.sources import data
from catalog import changes
from catalog.models import Policy, PolicyTranslation, Product, ProductTranslation
from catalog.services import phrases


def translate() -> None:
    """Translate a shop that `load` has just filled."""
    files = {
        code: data(f"translations/{code}") for code in data("house")["shop"]["other_languages"]
    }
    products = Product.objects.in_bulk(field_name="slug")
    policies = Policy.objects.in_bulk(field_name="slug")
    with changes.changing():
        for code, file in files.items():
            ProductTranslation.objects.bulk_create(
                _current(ProductTranslation(product=products[slug], language=code, **words))
                for slug, words in file["piece"].items()
            )
            PolicyTranslation.objects.bulk_create(
                _current(PolicyTranslation(policy=policies[slug], language=code, **words))
                for slug, words in file["policy"].items()
            )
            phrases.save({(code, source): text for source, text in file["texts"].items()})
        changes.touch([product.pk for product in products.values()], settings=True)


def _current(translation: Any) -> Any:
    translation.mark_current(translation.DIGESTS)
    return translation
