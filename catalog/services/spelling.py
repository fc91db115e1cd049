"""What a variant's options mean: its size, colour, colour family and style."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache

from django.db.models import Q
from django_tasks import task

from catalog import bulk, changes, normalize
from catalog.models import Product, Spelling, Variant
from catalog.vocabulary import colors

SIZE, COLOR = "size", "color"
OPTIONS = ("option1", "option2", "option3")
OPTION_NAMES = ("option1_name", "option2_name", "option3_name")
DERIVED = ("size", "color", "color_family", "style")
ROLE_WORDS = {
    COLOR: ("color", "colour", "couleur", "farbe", "kleur", "shade"),
    SIZE: ("size", "taille", "grosse", "groesse", "talla", "taglia", "maat", "pointure", "waist"),
}
MAX_VARIANTS_AT_ONCE = 5000
MAX_SPELLINGS_A_QUERY = 50  # SQLite limits the depth of a condition
UNTELLING_NAMES = ("", "title", "style", "option", "variant")


@lru_cache(maxsize=4096)
def role(name: str, value: str = "") -> str:
    """Whether an option is the size or the colour: by its name or, failing that, its value."""
    key = normalize.name_key(name)
    if key in UNTELLING_NAMES:
        return SIZE if normalize.is_size(value) else COLOR if colors.is_color(value) else ""
    return next((kind for kind, words in ROLE_WORDS.items() if any(w in key for w in words)), "")


def option_spellings() -> list[Spelling]:
    """Return the spellings of sizes and colours. Of two that are alike, the later holds."""
    return list(Spelling.objects.filter(kind__in=(SIZE, COLOR)).order_by("pk"))


class Speller:
    """The shop's spellings, read once. One that it has not met is tidied, and kept by `save`."""

    def __init__(self, spellings: Iterable[Spelling] | None = None) -> None:
        rows = option_spellings() if spellings is None else spellings
        self._known = {(s.kind, s.written.casefold(), s.brand_id, s.category_id): s for s in rows}
        self._new: list[Spelling] = []

    @cached_property
    def _families(self) -> dict[str, str]:
        in_use = Variant.objects.exclude(color_family="").order_by("color_family")
        return dict(in_use.values_list("color", "color_family").distinct())

    def derive(self, product: Product, options: Sequence[str]) -> dict[str, str]:
        """The `DERIVED` fields of the product's variant that has these options."""
        found, others = dict.fromkeys(DERIVED, ""), []
        for name, value in zip(OPTION_NAMES, options, strict=True):
            kind = role(getattr(product, name), value)
            if value and kind and not found[kind]:
                spelling = self._spelling(kind, value, product)
                found[kind] = spelling.meaning
                if kind == COLOR:
                    found["color_family"] = spelling.family
            elif value:
                others.append(value)
        return found | {"style": " / ".join(others)}

    def _spelling(self, kind: str, written: str, product: Product) -> Spelling:
        key = (kind, written.casefold())
        for brand in (product.brand_id, None):
            for category in (product.category_id, None):
                if known := self._known.get((*key, brand, category)):
                    return known
        meaning = normalize.size_label(written) if kind == SIZE else normalize.titled(written)
        new = self._known[*key, None, None] = Spelling(kind=kind, written=written, meaning=meaning)
        if kind == COLOR:
            new.family = self._families.get(meaning) or colors.filed_under(meaning, product.tags)
        self._new.append(new)
        return new

    def save(self) -> None:
        Spelling.objects.bulk_create(self._new)
        self._new = []


def options_of(variant: Variant) -> tuple[str, ...]:
    return variant.option1, variant.option2, variant.option3


def written_color(product: Product, variant: Variant) -> str:
    """Return the variant's option that is its colour, as it is written there."""
    named = zip(OPTION_NAMES, options_of(variant), strict=True)
    return next((v for name, v in named if v and role(getattr(product, name), v) == COLOR), "")


def respell(variants: Q) -> None:
    """Derive these variants' sizes and colours afresh, after their options or a spelling change."""
    speller = Speller()
    with bulk.Job("Respelling sizes and colours") as job:
        for variant in bulk.in_batches(Variant.objects.filter(variants), "product"):
            job.set(variant, **speller.derive(variant.product, options_of(variant)))
        with changes.changing():
            job.go_live()
            speller.save()


def spellings_changed(spellings: Collection[str]) -> None:
    """Respell the variants that have these options: now in a small shop, else in the background.

    The caller's transaction is open, and in a large shop even finding them would prolong it.
    """
    if Variant.objects.order_by()[MAX_VARIANTS_AT_ONCE:].exists():
        respell_later.enqueue(sorted(spellings))
    else:
        _respell_written(spellings)


@task(priority=-10)
def respell_later(spellings: list[str]) -> None:
    """Respell the variants that have these options, once no other large job is running."""
    with bulk.turn(wait=True):
        _respell_written(spellings)


def _respell_written(spellings: Collection[str]) -> None:
    respell(written_as(spellings) if len(spellings) <= MAX_SPELLINGS_A_QUERY else Q())


def written_as(spellings: Iterable[str]) -> Q:
    """The variants that have any of these as an option."""
    # SQLite ignores the case of ASCII letters only, so the usual cases are spelled out.
    forms = {
        form for text in spellings for form in (text, text.lower(), text.upper(), text.title())
    }
    tests = [(f"{option}__iexact", form) for form in forms for option in OPTIONS]
    return Q(*tests, _connector=Q.OR) if tests else Q(pk=None)
