"""Reads what the shop's other languages say of products."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from sys import intern
from typing import NamedTuple

from catalog.bulk.batches import batched
from catalog.models import Phrase, ProductTranslation
from catalog.models.translations import phrase_digest

MAX_PARAMETERS = 5_000


class Translations(NamedTuple):
    """A product's names and descriptions by language, and its short texts in all of them."""

    names: dict[str, str]
    descriptions: dict[str, str]
    phrases: tuple[str, ...]  # for search alone


def _phrases(texts: Iterable[str], languages: Collection[str]) -> dict[str, list[str]]:
    digests, found = {text: phrase_digest(text) for text in texts if text}, defaultdict(list)
    for batch in batched(list(digests.values()), MAX_PARAMETERS):
        rows = Phrase.objects.filter(digest__in=batch, language__in=languages)
        for digest, text in rows.values_list("digest", "text"):
            found[digest].append(intern(text))
    return {text: found[digest] for text, digest in digests.items() if digest in found}


def read(texts: Mapping[int, set[str]], languages: Collection[str]) -> dict[int, Translations]:
    """Return the translations of the products that have any. `texts` holds their short texts."""
    phrases, found = _phrases(set().union(*texts.values()), languages), {}
    for pk, own in texts.items():
        known = sorted({phrase for text in own for phrase in phrases.get(text, ())})
        found[pk] = Translations({}, {}, tuple(known))
    rows = ProductTranslation.objects.filter(product__in=list(texts), language__in=languages)
    for pk, language, name, text in rows.values_list("product", "language", "name", "description"):
        if name:
            found[pk].names[intern(language)] = name
        if text:
            found[pk].descriptions[intern(language)] = text
    return {pk: translations for pk, translations in found.items() if any(translations)}
