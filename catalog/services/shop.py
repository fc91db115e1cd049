"""The shop's first rows, and its policy pages."""

import re
from copy import copy
from typing import Any, NamedTuple

from django.apps import apps as installed
from django.apps.registry import Apps

from catalog.models import Policy, PolicyTranslation, TaxClass
from catalog.translations import content_language
from shop.current import setting


def create_defaults(apps: Apps = installed, **kwargs: Any) -> None:
    """After migrating: give a new database its shop row and the usual tax classes."""
    try:
        shops = apps.get_model("shop", "Shop")
        classes = apps.get_model("catalog", "TaxClass")
    except LookupError:  # migrated back to before they existed
        return
    if not shops.objects.exists():
        shops.objects.bulk_create([shops()])
        usual = [classes(kind=kind, name=name) for kind, name in TaxClass.Kind.choices]
        classes.objects.bulk_create(usual, ignore_conflicts=True)


class Passage(NamedTuple):
    title: str  # of its page
    heading: str
    text: str
    url: str


@setting
def _by_language() -> dict[str, dict[str, Policy]]:
    return {"": {policy.slug: policy for policy in Policy.objects.all()}}


def own_policies() -> dict[str, Policy]:
    """Return the policies by slug, as they are written. They are not for saving."""
    return _by_language()[""]


def policies() -> dict[str, Policy]:
    """Return the policies by slug, translated where they can be. They are not for saving."""
    known, language = _by_language(), content_language()
    if language not in known:
        translations = PolicyTranslation.objects.filter(language=language).select_related("policy")
        rows = {row.policy_id: row for row in translations}
        known[language] = {slug: _in(own, rows.get(own.pk)) for slug, own in known[""].items()}
    return known[language]


def _in(policy: Policy, translation: PolicyTranslation | None) -> Policy:
    """An outdated translation is left out, since it would state terms that no longer hold."""
    shown = copy(policy)
    if translation:
        for name in translation.DIGESTS.keys() - translation.outdated:
            setattr(shown, name, getattr(translation, name) or getattr(policy, name))
    return shown


def passages(policy: Policy) -> list[Passage]:
    found, heading, url = [], "", policy.get_absolute_url()
    for block in re.split(r"\n\s*\n|\n(?=#)", policy.body.replace("\r", "")):
        text = block.strip()
        if text.startswith("#"):
            heading, _, text = text.lstrip("# ").partition("\n")
        if text:
            found.append(Passage(policy.title, heading, " ".join(text.split()), url))
    return found
