"""The listing, and search as you type."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.functional import cached_property
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from catalog import shelf
from catalog.forms import MAX_VALUES, ListingForm, QueryForm, query_from
from catalog.links import listing_url
from catalog.recommending.service import recommend
from catalog.search import missed
from catalog.search.finding import Found, counts, find
from catalog.search.parts import Part
from catalog.search.query import LIST_FILTERS, Query
from catalog.services.labels import label_of
from catalog.services.showcases import Showcase
from catalog.shelf import Piece
from catalog.views.chips import Chip, chips, quoted
from catalog.views.facets import Facet, Option, facets, sorts
from shop import formats
from webmcp.forms import check_count, wire_name
from webmcp.registry import offers

PER_PAGE = 24
SUGGESTED = 6
MAX_VALUE_LENGTH = 256  # longer than any valid one, and so still refused
LIFTED = {"gender": "gender", "size": "size", "sort_by": "sort"}  # a filter, and its kind of part
PARAMETERS = (*map(wire_name, ListingForm.base_fields), "page")
LIST_FIELDS: dict[str, Any] = {name: ListingForm.base_fields[name] for name in LIST_FILTERS}


def page_number(text: str) -> int:
    """Return the number of a page, which is 1 for any text that is no such number."""
    return max(int(text[:9]), 1) if text.isdecimal() else 1


class Paging(NamedTuple):
    page: int
    previous: str
    numbers: tuple[tuple[Any, str], ...]
    next: str


def paging(page: int, pages: int, url: Callable[[int], str]) -> Paging | None:
    """Return what `catalog/paging.html` draws, if there is more than one page."""

    def link(number: Any) -> str:
        return url(number) if isinstance(number, int) and 1 <= number <= pages else ""

    if pages == 1:
        return None
    numbers = Paginator(range(pages), 1).get_elided_page_range(page, on_each_side=1, on_ends=1)
    linked = tuple((number, link(number)) for number in numbers)
    return Paging(page, link(page - 1), linked, link(page + 1))


@lru_cache
def _form_of(parameters: tuple[str, ...]) -> Any:
    """Return a form of these filters alone. Copying the others' fields would slow every search."""
    names = (name for name in ListingForm.base_fields if wire_name(name) in parameters)
    return QueryForm.only(*names, paged=False)


def _given(parameters: QueryDict, name: str) -> Any:
    if name not in LIST_FILTERS:
        return str(parameters[name])[:MAX_VALUE_LENGTH]
    texts = parameters.getlist(name)[: MAX_VALUES + 1]
    return tuple(text[: MAX_VALUE_LENGTH * 4] for text in texts)  # one may hold several


class Listing:
    """All that a listing's address means. Nothing is worked out until it is asked for."""

    def __init__(self, parameters: QueryDict, showcase: Showcase | None = None) -> None:
        self.showcase = showcase
        self.given = {name: _given(parameters, name) for name in PARAMETERS if name in parameters}
        self._scope: dict[str, Any] = {showcase.kind: showcase.slug} if showcase else {}
        self.key = shelf.Varied((self.given | self._scope).items())
        self.phrase: str = self.given.get("q", "")

    @cached_property
    def _read(self) -> tuple[Query, list[tuple[str, str, str]]]:
        """Return the valid filters, and the label, text and error of each value that is not."""
        single = {name: text for name, text in self.given.items() if name not in LIST_FILTERS}
        form = _form_of(tuple(single))(single)
        form.full_clean()
        refused = [
            (form[name].label, self.given[wire_name(name)], errors[0])
            for name, errors in form.errors.items()
        ]
        for name in filter(self.given.__contains__, LIST_FILTERS):
            field, kept = LIST_FIELDS[name], []
            for number, text in enumerate(field.split(self.given[name])[: MAX_VALUES + 1], 1):
                try:
                    check_count(number, 1, MAX_VALUES)
                    kept.append(field.item.clean(text))
                except ValidationError as error:
                    refused.append((field.label, text, error.messages[0]))
            form.cleaned_data[name] = kept
        return query_from(form.cleaned_data | self._scope), refused

    @property
    def asked(self) -> Query:
        """Return the valid filters, as they were typed."""
        return self._read[0]

    @cached_property
    def _wanted_page(self) -> int:
        return page_number(self.given.get("page", ""))

    @cached_property
    def found(self) -> Found:
        found = find(self.asked, offset=(self._wanted_page - 1) * PER_PAGE, limit=PER_PAGE)
        if found.total and not found.pieces:
            return find(self.asked, offset=(found.total - 1) // PER_PAGE * PER_PAGE, limit=PER_PAGE)
        return found

    @property
    def query(self) -> Query:
        """Return the filters in force, with those that the search's words imply."""
        return self.found.query

    @property
    def pieces(self) -> list[Piece]:
        return self.found.pieces

    @property
    def relaxed(self) -> tuple[Part, ...]:
        return self.found.relaxed

    def left_out(self) -> str:
        return formats.listed(part.label for part in self.relaxed)

    @property
    def total(self) -> int:
        return self.found.total

    @cached_property
    def pages(self) -> int:
        return max(ceil(self.total / PER_PAGE), 1)

    @property
    def page(self) -> int:
        return min(self._wanted_page, self.pages)

    @cached_property
    def title(self) -> str:
        asked = self.asked
        if self.showcase:
            return self.showcase.name
        if asked.text:
            return quoted(Truncator(asked.text).chars(60))
        categories = formats.listed(label_of("category", name) for name in asked.category[:4])
        if categories and len(asked.category) < 4:
            wording = {"Women": _("Women’s %(category)s"), "Men": _("Men’s %(category)s")}
            return wording.get(asked.gender, "%(category)s") % {"category": categories}
        if 0 < len(asked.brand) < 3:
            return formats.listed(asked.brand)
        if asked.gender:
            return label_of("gender", asked.gender)
        if asked.reduced:
            return _("Reduced")
        return _("New in") if asked.sort_by == "newest" else _("The collection")

    @property
    def page_title(self) -> str:
        if self.page == 1:
            return self.title
        return _("%(title)s, page %(page)s") % {"title": self.title, "page": self.page}

    @cached_property
    def path(self) -> str:
        """Return the address without its filters."""
        return listing_url(Query(**self._scope))

    def problems(self) -> list[str]:
        """Return why parts of the address were ignored."""
        wording = _("%(filter)s: we left out “%(value)s”. %(reason)s")
        problems = [
            wording % {"filter": label, "value": Truncator(text).chars(40), "reason": reason}
            for label, text, reason in self._read[1]
        ]
        if (self.given.get("page") or "1") != str(self.page):
            wording = _("There is no such page, so this is page %(page)s.")
            problems.append(wording % {"page": self.page})
        return problems

    def _lifted(self, name: str) -> Query:
        """Return the query with what its phrase says of one filter set as that filter instead.

        The filter's links start from this, so that they never contradict the phrase.
        """
        part = next((part for part in self.found.parts if part.kind == LIFTED.get(name)), None)
        if not part:
            return self.asked
        return replace(self.asked, text=part.without, **{name: getattr(self.query, name)})

    def facet(self, name: str) -> Facet:
        return Facet(name, self._lifted(name), counts(self.asked, [name])[name])

    @cached_property
    def facets(self) -> list[Facet]:
        return list(facets(self.asked, self._lifted))

    @cached_property
    def sorts(self) -> list[Option]:
        return sorts(self._lifted("sort_by"))

    @cached_property
    def chips(self) -> list[Chip]:
        return list(chips(self.asked, self.found.parts))

    def ways_out(self) -> list[tuple[Chip, int]]:
        """Return the filters whose removal would find something, and how much."""
        totals = ((chip, find(chip.without, limit=1).total) for chip in self.chips)
        return [(chip, total) for chip, total in totals if total]

    def popular(self) -> list[Piece]:
        return [each.piece for each in recommend(None, "", Query(), limit=4)]


@offers("site", "listing")
@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    shown = Listing(request.GET)
    if shown.phrase and len(shown.given) == 1:  # sorting, filtering and paging are no new search
        miss = shelf.remembered(
            ("miss", shown.key), lambda: missed.miss_of(shown.asked.text, shown.found)
        )
        missed.count(miss, by_agent=False)
    return render(request, "catalog/listing.html", {"listing": shown})


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    query = Query(text=request.GET.get("q", "").strip()[:200])
    if not request.headers.get("HX-Request"):
        return redirect(listing_url(query))
    if not query.text:
        return HttpResponse()
    context = {"found": find(query, limit=SUGGESTED), "url": listing_url(query)}
    return render(request, "catalog/suggestions.html", context)
