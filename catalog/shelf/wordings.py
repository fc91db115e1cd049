"""Reads what the shop's other languages say of products."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from sys import intern
from typing import NamedTuple

from catalog.bulk.batches import batched
from catalog.models import Phrase, ProductTranslation
from catalog.models.translations import is_made_from, phrase_digest

MAX_PARAMETERS = 5_000


class Original(NamedTuple):
    """What a product says in the main language."""

    name: str
    description: str
    short_texts: set[str]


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


def read(originals: Mapping[int, Original], languages: Collection[str]) -> dict[int, Translations]:
    """Return the translations of the products that have any, less those that are outdated."""
    texts = set().union(*(own.short_texts for own in originals.values()))
    phrases, found = _phrases(texts, languages), {}
    for pk, own in originals.items():
        known = sorted({phrase for text in own.short_texts for phrase in phrases.get(text, ())})
        found[pk] = Translations({}, {}, tuple(known))
    rows = ProductTranslation.objects.filter(product__in=list(originals), language__in=languages)
    columns = ("product", "language", "name", "title_digest", "description", "body_digest")
    for pk, language, name, name_digest, text, text_digest in rows.values_list(*columns):
        if name and is_made_from(name_digest, originals[pk].name):
            found[pk].names[intern(language)] = name
        if text and is_made_from(text_digest, originals[pk].description):
            found[pk].descriptions[intern(language)] = text
    return {pk: translations for pk, translations in found.items() if any(translations)}
