"""The listing, and search as you type."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil
from typing import Any

from django.core.paginator import Paginator
from django.forms import BoundField
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_safe

from catalog.forms import ListingForm, query_from
from catalog.links import listing_url
from catalog.search.finding import Found, find
from catalog.search.query import LIST_FILTERS, Query
from catalog.services.advice import recommend
from catalog.shelf import Piece
from catalog.views.facets import Chip, Facet, Option, chips, facets, sorts
from webmcp.forms import wire_name
from webmcp.registry import offers

PER_PAGE = 24
SUGGESTED = 6
MAX_VALUE_LENGTH = 256  # longer than any valid one, and so still refused
SET_BY_LINKS = {"q", "gender", "category", "color", "size", "brand", "sort_by"}
PARAMETERS = (*map(wire_name, ListingForm.base_fields), "page")


def page_number(text: str) -> int:
    """Return the number of a page, which is 1 for any text that is no such number."""
    return max(int(text[:9]), 1) if text.isdecimal() else 1


class Listing:
    """All that a listing's address means. Nothing is worked out until it is asked for."""

    def __init__(self, parameters: QueryDict) -> None:
        given = (name for name in PARAMETERS if name in parameters)
        self.given = {name: str(parameters[name])[:MAX_VALUE_LENGTH] for name in given}
        self.key = tuple(self.given.items())

    @cached_property
    def _bound(self) -> Any:
        form = ListingForm(self.given)
        form.full_clean()
        return form

    @cached_property
    def asked(self) -> Query:
        """Return the valid filters, as they were typed."""
        return query_from(self._bound.cleaned_data)

    @cached_property
    def _wanted_page(self) -> int:
        return page_number(self.given.get("page", ""))

    @cached_property
    def _found(self) -> Found:
        found = find(self.asked, offset=(self._wanted_page - 1) * PER_PAGE, limit=PER_PAGE)
        if found.total and not found.pieces:
            return find(self.asked, offset=(found.total - 1) // PER_PAGE * PER_PAGE, limit=PER_PAGE)
        return found

    @property
    def query(self) -> Query:
        """Return the filters in force, with those that the search's words imply."""
        return self._found.query

    @property
    def pieces(self) -> list[Piece]:
        return self._found.pieces

    @property
    def total(self) -> int:
        return self._found.total

    @property
    def pages(self) -> int:
        return max(ceil(self.total / PER_PAGE), 1)

    @property
    def page(self) -> int:
        return min(self._wanted_page, self.pages)

    @property
    def title(self) -> str:
        asked = self.asked
        if asked.text:
            return f"“{Truncator(asked.text).chars(60)}”"
        if asked.gender and asked.category:
            return f"{asked.gender}’s {asked.category[0]}"
        mood = "Reduced" if asked.reduced else "New in" if asked.sort_by == "newest" else ""
        return ", ".join(asked.category or asked.brand) or asked.gender or mood or "The collection"

    @property
    def page_title(self) -> str:
        return f"{self.title}, page {self.page}" if self.page > 1 else self.title

    def problems(self) -> list[str]:
        """Return why parts of the address were ignored."""
        problems = [
            f"{self._bound[name].help_text}: we left out "
            f"“{Truncator(self.given[wire_name(name)]).chars(40)}”. {errors[0]}"
            for name, errors in self._bound.errors.items()
        ]
        if (self.given.get("page") or "1") != str(self.page):
            problems.append(f"There is no such page, so this is page {self.page}.")
        return problems

    @cached_property
    def form(self) -> Any:
        firsts = {name: "".join(getattr(self.query, name)[:1]) for name in LIST_FILTERS}
        return ListingForm(initial={**vars(self.query), **firsts, "q": self.query.text})

    def carried_fields(self) -> Iterator[tuple[BoundField, str]]:
        """Yield the fields that links set, each with a description that lists its choices."""
        for field in (self.form[name] for name in self.form.fields if name in SET_BY_LINKS):
            choices = "|".join(value for value, _ in getattr(field.field, "choices", ()) if value)
            yield field, f"{field.help_text}: {choices}" if choices else field.help_text

    def facets(self) -> list[Facet]:
        return list(facets(self.query))

    @cached_property
    def sorts(self) -> list[Option]:
        return sorts(self.query)

    @cached_property
    def chips(self) -> list[Chip]:
        return list(chips(self.query))

    def ways_out(self) -> list[tuple[Chip, int]]:
        """Return the filters whose removal would find something, and how much."""
        totals = ((chip, find(chip.without, limit=1).total) for chip in self.chips)
        return [(chip, total) for chip, total in totals if total]

    def popular(self) -> list[Piece]:
        return list(recommend(None, limit=4))

    def paging(self) -> dict[str, Any]:
        def url(number: Any) -> str:
            return listing_url(self.asked, number) if number in range(1, self.pages + 1) else ""

        paginator = Paginator(range(self.total), PER_PAGE)
        numbers = paginator.get_elided_page_range(self.page, on_each_side=1, on_ends=1)
        return {
            "previous": url(self.page - 1),
            "numbers": [(number, url(number)) for number in numbers],
            "next": url(self.page + 1),
        }


@offers("site", "listing")
@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    return render(request, "catalog/listing.html", {"listing": Listing(request.GET)})


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    query = Query(text=request.GET.get("q", "").strip()[:200])
    if not request.headers.get("HX-Request"):
        return redirect(listing_url(query))
    if not query.text:
        return HttpResponse()
    context = {"found": find(query, limit=SUGGESTED), "url": listing_url(query)}
    return render(request, "catalog/suggestions.html", context)
