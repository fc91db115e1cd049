"""The shop's first rows, and its policy pages."""

import re
from collections import Counter
from typing import Any, NamedTuple

from django.apps import apps as installed
from django.apps.registry import Apps

from catalog.models import Policy, TaxClass
from catalog.search.words import terms
from shop.current import setting

# Shoppers' words for what policies call something else.
SENDING_BACK = re.compile(r"\b(?:send|give|take|money)(?: \w+){0,2} back\b", re.IGNORECASE)
POLICY_WORDS = {
    "deliveri": "ship",
    "deliv": "ship",
    "postag": "ship",
    "refund": "return",
    "wash": "care",
    "clean": "care",
}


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
    policy: Policy
    heading: str
    text: str


@setting
def policies() -> dict[str, Policy]:
    return {policy.slug: policy for policy in Policy.objects.all()}


def passages(policy: Policy) -> list[Passage]:
    found, heading = [], ""
    for block in re.split(r"\n\s*\n|\n(?=#)", policy.body.replace("\r", "")):
        text = block.strip()
        if text.startswith("#"):
            heading, _, text = text.lstrip("# ").partition("\n")
        if text:
            found.append(Passage(policy, heading, " ".join(text.split())))
    return found


@setting
def _searchable() -> list[tuple[Passage, set[str], set[str]]]:
    return [
        (passage, set(terms(f"{policy.title} {passage.heading}")), set(terms(passage.text)))
        for policy in policies().values()
        for passage in passages(policy)
    ]


def search_policies(query: str) -> list[Passage]:
    """Best first: rare words count for more, and a heading for double."""
    wanted = set(terms(SENDING_BACK.sub("return", query)))
    wanted |= {POLICY_WORDS[term] for term in wanted if term in POLICY_WORDS}
    rows = _searchable()
    spread = Counter(term for _, heading, text in rows for term in wanted & (heading | text))
    scored = [
        (sum((2 * (term in heading) + (term in text)) / n for term, n in spread.items()), passage)
        for passage, heading, text in rows
    ]
    return [passage for score, passage in sorted(scored, key=lambda pair: -pair[0]) if score]
