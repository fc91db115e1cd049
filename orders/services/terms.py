"""The terms that an order is placed under, and what checkout must say of them."""

import re
from typing import NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from catalog.models import Policy
from catalog.services import policy_text
from catalog.services.shop import own_policies, policies
from orders.models import Terms
from shop import consumer_law, languages, mail
from shop.current import get_shop, setting
from webmcp import consent

#: How the slug or title of the terms of sale reads, in the shop's languages.
TERMS_OF_SALE = re.compile(
    r"\b(terms|conditions|termini|condizioni|t[eé]rminos|condiciones|agb|cgv)\b|bedingungen",
    re.IGNORECASE,
)


class Link(NamedTuple):
    name: str
    url: str


def terms_of_sale() -> list[Policy]:
    """They go by their own titles, so that every language has the same ones."""
    own = own_policies().values()
    return [policies()[p.slug] for p in own if TERMS_OF_SALE.search(f"{p.slug} {p.title}")]


def pay_button(country: str) -> str:
    """Return the name that the law gives the button that orders, or nothing if it gives none."""
    return _("Order and pay") if consumer_law.distance_rules_apply(country) else ""


def links(country: str) -> list[Link]:
    """Return what a buyer there should read first. Without terms of sale, that is every policy."""
    found = [Link(p.title, p.get_absolute_url()) for p in terms_of_sale() or policies().values()]
    if consumer_law.distance_rules_apply(country):
        found.append(Link(_("Right of withdrawal"), reverse("withdrawal_terms")))
    if consumer_law.eu_rules_apply(country):
        found.append(Link(_("Legal guarantee"), reverse("guarantee")))
    return found


def _text(name: str) -> str:
    context = {"shop": get_shop(), "link": mail.absolute(reverse("withdraw"))}
    return re.sub(r"\n{3,}", "\n\n", render_to_string(f"orders/terms/{name}.txt", context)).strip()


def withdrawal_terms() -> str:
    """Return the instructions on withdrawal and the model form, written as a policy is."""
    return _text("withdrawal")


@setting
def _drawn_up() -> dict[tuple[str, str, bool], dict[str, object]]:
    return {}


def current(country: str) -> Terms:
    """Return the terms for a buyer there, in the language in use. They are not saved."""
    withdraws, known = consumer_law.distance_rules_apply(country), _drawn_up()
    key = (languages.active(), languages.local_path("/"), withdraws)
    if key not in known:
        first = terms_of_sale()
        ordered = [*first, *(policy for policy in policies().values() if policy not in first)]
        fields: dict[str, object] = {
            "language": languages.active(),
            "sections": [[_("Seller"), _text("seller")], *([p.title, p.body] for p in ordered)],
            "withdrawal": withdrawal_terms() if withdraws else "",
        }
        known[key] = fields | {"digest": consent.digest(fields)}
    return Terms(**known[key])


def keep(country: str) -> Terms:
    """Return the stored version of the current terms, which is written on its first use."""
    terms = current(country)
    fields = {name: getattr(terms, name) for name in ("language", "sections", "withdrawal")}
    return Terms.objects.get_or_create(digest=terms.digest, defaults=fields)[0]


def as_html(terms: Terms) -> list[SafeString]:
    texts = [f"# {title}\n\n{body}" for title, body in terms.sections]
    return [policy_text.to_html(text) for text in (*texts, terms.withdrawal)]


def as_attachment(terms: Terms) -> mail.Attachment:
    """Return the terms as a file, since a link to them is no durable medium."""
    parts = [f"{title}\n{'=' * len(title)}\n\n{body}" for title, body in terms.sections]
    text = "\n\n\n".join([*parts, terms.withdrawal]).strip()
    return ("terms.txt", f"{text}\n", "text/plain")
