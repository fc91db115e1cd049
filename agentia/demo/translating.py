"""Gives the demo shop its translations, which a language model wrote."""

from agentia.demo.loading import data
from catalog import changes
from catalog.models import Policy, PolicyTranslation, Product, ProductTranslation
from catalog.services import phrases


def translate() -> None:
    """Translate a shop that `load` has just filled."""
    files = {
        code: data(f"translations/{code}") for code in data("house")["shop"]["other_languages"]
    }
    products = dict(Product.objects.values_list("slug", "pk"))
    policies = dict(Policy.objects.values_list("slug", "pk"))
    with changes.changing():
        for code, file in files.items():
            ProductTranslation.objects.bulk_create(
                ProductTranslation(product_id=products[slug], language=code, **words)
                for slug, words in file["piece"].items()
            )
            PolicyTranslation.objects.bulk_create(
                PolicyTranslation(policy_id=policies[slug], language=code, **words)
                for slug, words in file["policy"].items()
            )
            phrases.save({(code, source): text for source, text in file["texts"].items()})
        changes.touch(products.values(), settings=True)
