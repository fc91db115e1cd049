"""The passages of the policies and other pages, and on the boutique, that answer a question."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from catalog import shelf
from catalog.search.words import terms
from catalog.services.shop import Passage, passages, policies
from catalog.translations import translated
from shop import languages
from shop.current import get_shop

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
#: What people say when they ask where the boutique is, or when it is open.
VISIT_WORDS = (
    "address boutique store showroom located location directions visit contact hours open close "
    "indirizzo negozio orari orario aperto aperti apertura adresse laden geschäft öffnungszeiten "
    "geöffnet magasin horaires ouvert ouverte ouverture dirección tienda horario abierto abren"
)
WHERE = frozenset(terms("where dove wo où dónde"))  # the boutique, if nothing else answers


#: Each gives sentences on the boutique that another app knows, such as the hours of fittings.
about_visits: list[Callable[[], str]] = []
#: Each yields the passages of more pages: a page's as the reader sees them, and as written.
other_passages: list[Callable[[], Iterable[tuple[list[Passage], list[Passage]]]]] = []


def _one_line(text: str) -> str:
    return ", ".join(filter(None, (line.strip(" ,.") for line in text.splitlines())))


def _visit() -> Passage | None:
    shop = get_shop()
    facts = (
        (_("Address: %s."), _one_line(shop.address)),
        (_("Opening hours: %s."), _one_line(translated(shop.opening_hours))),
    )
    said = [wording % fact for wording, fact in facts if fact]
    text = " ".join(filter(None, [*said, *(about() for about in about_visits)]))
    return Passage(shop.name, _("The boutique"), text, reverse("home")) if text else None


class _Row(NamedTuple):
    passage: Passage
    heading: set[str]
    text: set[str]


def _rows() -> Iterator[_Row]:
    """Yield every passage. A translated one is found by its page's own heading too."""
    with languages.for_staff():
        originals = policies()
    pages = [(passages(policy), passages(originals[slug])) for slug, policy in policies().items()]
    for shown, own in [*pages, *(page for others in other_passages for page in others())]:
        for passage, original in zip(shown, own if len(own) == len(shown) else shown, strict=True):
            heading = f"{original.title} {original.heading} {passage.title} {passage.heading}"
            yield _Row(passage, set(terms(heading)), set(terms(f"{original.text} {passage.text}")))
    if visit := _visit():
        yield _Row(visit, set(terms(VISIT_WORDS)), set(terms(visit.text)))


def search(query: str) -> list[Passage]:
    """Return the best first: rare words count for more, and a heading for double."""
    wanted = set(terms(SENDING_BACK.sub("return", query)))
    wanted |= {POLICY_WORDS[term] for term in wanted if term in POLICY_WORDS}
    rows = shelf.remembered("policy passages", lambda: list(_rows()))
    spread = Counter(term for row in rows for term in wanted & (row.heading | row.text))
    scored = [
        (sum((2 * (term in heading) + (term in text)) / n for term, n in spread.items()), passage)
        for passage, heading, text in rows
    ]
    found = [passage for score, passage in sorted(scored, key=lambda pair: -pair[0]) if score]
    return found or (list(filter(None, [_visit()])) if wanted & WHERE else [])
