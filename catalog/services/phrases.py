"""Which short texts the shop has to translate, and saving their translations.

An app names its own in its AppConfig: `translated_texts = {"Shop": ["ShippingRate.name"]}`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from django.apps import apps
from django.db.models import Model

from catalog import changes
from catalog.bulk.batches import batched
from catalog.models import Phrase, Product, Variant
from catalog.models.translations import phrase_digest, phrase_key

SECTIONS = ("Shop", "Categories", "Options", "Details", "Pages")
BATCH = 500

#: By section, what yields the texts that are not a whole field of a model.
providers: dict[str, list[Callable[[], Iterable[str]]]] = {section: [] for section in SECTIONS}


def _fields(section: str) -> Iterator[tuple[type[Model], str]]:
    for app in apps.get_app_configs():
        for path in getattr(app, "translated_texts", {}).get(section, ()):
            model, field = path.split(".")
            yield app.get_model(model), field


def _distinct(model: type[Model], field: str, **within: object) -> Iterable[str]:
    rows = model._default_manager.filter(**within).order_by(field)
    return rows.values_list(field, flat=True).distinct()


def sources(section: str) -> dict[str, str]:
    """Return a section's texts in the main language, by `phrase_key`. Numbers need no words."""
    found: dict[str, str] = {}
    columns = (_distinct(model, field) for model, field in _fields(section))
    for texts in (*columns, *(provide() for provide in providers[section])):
        for text in texts:
            if any(map(str.isalpha, text)):
                found.setdefault(phrase_key(text), text)
    return found


def _holders(keys: set[str]) -> Iterator[int]:
    """Yield the products that search finds by any of these texts."""
    places: list[tuple[type[Model], str]] = [(Product, "category__name")]
    places += [*_fields("Options"), *_fields("Details")]
    for model, field in places:
        texts = [text for text in _distinct(model, field) if text and phrase_key(text) in keys]
        for batch in batched(texts, BATCH):
            rows = model._default_manager.filter(**{f"{field}__in": batch})
            yield from rows.values_list("product_id" if model is Variant else "pk", flat=True)


def save(wanted: Mapping[tuple[str, str], str], *, dry_run: bool = False) -> int:
    """Save translations, given by language and source. An empty one is removed.

    Return how many that changed.
    """
    known = {(row.language, row.digest): row for row in Phrase.objects.all()}
    written, removed = [], []
    for (language, source), text in wanted.items():
        digest = phrase_digest(source)
        old = known.get((language, digest))
        if old and not text:
            removed.append(old)
        elif text and not (old and old.text == text):
            written.append(Phrase(language=language, source=source, digest=digest, text=text))
    if (changed := [*written, *removed]) and not dry_run:
        products = set(_holders({phrase_key(row.source) for row in changed}))
        with changes.changing():
            Phrase.objects.bulk_create(
                written,
                BATCH,
                update_conflicts=True,
                unique_fields=["digest", "language"],
                update_fields=["text"],
            )
            Phrase.objects.filter(pk__in=[row.pk for row in removed]).delete()
            changes.touch(products, settings=True)
    return len(changed)
