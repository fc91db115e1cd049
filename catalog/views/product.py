"""A piece's page."""

from math import ceil
from typing import NamedTuple

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from catalog import shelf
from catalog.links import with_query
from catalog.models import Review
from catalog.recommending.service import Recommendation, for_piece
from catalog.search.query import Query
from catalog.search.words import text_of
from catalog.services import colorways, reviews, size_tables, sizing
from catalog.services.choosing import matching_items, nearest_size
from catalog.services.showcases import Showcase, designer_named
from catalog.shelf import Item, Picture, Piece
from catalog.views.listing import MAX_VALUE_LENGTH, page_number
from webmcp.errors import Refusal
from webmcp.registry import offers


class Choice(NamedTuple):
    name: str
    item: Item
    url: str
    chosen: bool
    in_stock: bool


class Showing:
    """A piece with the options that its address chooses. Nothing is worked out until asked for.

    A colour and a style are always chosen, and narrow the sizes. The size is the shopper's to pick.
    """

    def __init__(self, piece: Piece, parameters: QueryDict) -> None:
        self.piece = piece
        asked = parameters.get("variant")
        self._variant = (
            next((i for i in piece.items if str(i.id) == asked), None) if asked else None
        )
        self._size, self._color, self._style = (
            getattr(self._variant, name)
            if self._variant
            else parameters.get(name, "")[:MAX_VALUE_LENGTH]
            for name in ("size", "color", "style")
        )
        self.key = (piece.id, self._size, self._color, self._style, bool(self._variant) and asked)
        last = max(ceil(piece.review_count / reviews.PER_PAGE), 1)
        self.review_page = min(page_number(parameters.get("reviews", "")), last)
        self.has_older_reviews = self.review_page < last

    def _matching(self, **option: str) -> list[Item]:
        try:
            return matching_items(self.piece, **option)
        except Refusal:
            return []

    @cached_property
    def _sized(self) -> set[Item]:
        if self._variant:
            return {self._variant}
        return set(self._matching(size=self._size)) if self._size else set()

    @cached_property
    def item(self) -> Item:
        """Return the variant nearest to what was asked for, and else to the first picture."""
        if self._variant:
            return self._variant
        lead = self.piece.pictures[0].color if self.piece.pictures else ""
        colored = set(self._matching(color=self._color))
        return max(
            self.piece.items,
            key=lambda i: (
                i in colored,
                i.style == self._style,
                i in self._sized,
                i.in_stock,
                i.color == lead,
            ),
        )

    @cached_property
    def size(self) -> str:
        """Return the chosen size, if there is one."""
        return self.item.size if self.item in self._sized or len(self._row) == 1 else ""

    @cached_property
    def _row(self) -> list[Item]:
        look = (self.item.color, self.item.style)
        return [item for item in self.piece.items if (item.color, item.style) == look]

    @property
    def in_stock(self) -> bool:
        return any(item.in_stock for item in self._row)

    @property
    def is_preorder(self) -> bool:
        return self.in_stock and not any(item.ships_now for item in self._row)

    def may_be_sold_out(self) -> bool:
        """Tell whether any variant is sold out, without working out which colour is shown."""
        return not all(item.in_stock for item in self.piece.items)

    def sold_out(self) -> list[Item]:
        """Return the sold-out sizes of the chosen colour, first the one that was asked for."""
        gone = [item for item in self._row if not item.in_stock]
        return sorted(gone, key=lambda item: item not in self._sized)

    @property
    def price_varies(self) -> bool:
        return len({item.price for item in self._row}) > 1

    @property
    def is_chosen(self) -> bool:
        """Tell whether Add to bag would add `item`, with nothing more to pick."""
        return bool(self.size) and self.item.in_stock

    @property
    def cheapest(self) -> Item:
        return min(self._row, key=lambda item: (not item.in_stock, item.price))

    def problem(self) -> str:
        if self._color and not self._matching(color=self._color):
            return _("This piece is not made in that colour.")
        if self._size and not self._sized:
            return nearest_size(self.piece, self._size) or _("This piece is not made in that size.")
        if self._size and self.item not in self._sized:
            look = self.item._replace(size="").label
            return _("%(look)s is not made in that size.") % {"look": look}
        if self.size and self.in_stock and not self.item.in_stock:
            return _("Size %(size)s has sold out.") % {"size": self.size}
        return ""

    def _look(self, item: Item) -> dict[str, str]:
        return {"color": item.color if len(self.piece.colors) > 1 else "", "style": item.style}

    def _url(self, item: Item, size: str) -> str:
        return with_query(self.piece.url, size=size, **self._look(item))

    def url(self) -> str:
        return self._url(self.item, self.size)

    def asked_url(self) -> str:
        """Return the page's address with its options alone, so that it can key a cached block."""
        return with_query(self.piece.url, size=self._size, color=self._color, style=self._style)

    def _choices(self, option: str, items: list[Item]) -> list[Choice]:
        best: dict[str, Item] = {getattr(item, option): item for item in items}
        for item in items:
            name = getattr(item, option)
            best[name] = max(best[name], item, key=self._likeness)
        stocked = {getattr(item, option) for item in items if item.in_stock}
        size, chosen = self.size if self._size else "", getattr(self.item, option)
        return [
            Choice(name, item, self._url(item, size), name == chosen, name in stocked)
            for name, item in best.items()
            if name
        ]

    def _likeness(self, item: Item) -> tuple[bool, bool]:
        return item.style == self.item.style, item.in_stock

    def colors(self) -> list[Choice]:
        return self._choices("color", list(self.piece.items))

    def colorways(self) -> list[Choice]:
        """Return the piece's own colours and those sold as other products, if there are any."""
        if not (others := colorways.others(self.piece)):
            return []
        choices = []
        for piece in sorted([self.piece, *others], key=lambda piece: piece.id):
            is_own = piece.id == self.piece.id
            if is_own and len(piece.colors) > 1:
                choices += self.colors()
            else:
                name = colorways.color_of(piece)
                choices.append(Choice(name, piece.cheapest, piece.url, is_own, piece.in_stock))
        return choices

    def styles(self) -> list[Choice]:
        return self._choices("style", [i for i in self.piece.items if i.color == self.item.color])

    def sizes(self) -> list[Choice]:
        return [
            Choice(
                item.size, item, self._url(item, item.size), item.size == self.size, item.in_stock
            )
            for item in self._row
            if item.size
        ]

    def summary(self) -> str:
        """Return the start of the description as plain text, for search engines."""
        text = " ".join(text_of(self.piece.description).split())
        return Truncator(text).chars(160) or self.piece.name

    def pictures(self) -> list[Picture]:
        return list(self.piece.pictures_of(self.item.color))

    def designer(self) -> Showcase | None:
        return designer_named(self.piece.brand)

    def size_guide_url(self) -> str:
        """Return the address of the size guide, which leads back here, if it has a table."""
        if not (sizing.chart_for(self.piece) or size_tables.is_convertible(self.piece)):
            return ""
        return with_query(reverse("size_guide"), productId=self.piece.slug, **self._look(self.item))

    def reviews(self) -> list[Review]:
        return reviews.reviews_of(self.piece, page=self.review_page)

    def recommended(self) -> dict[str, list[Recommendation]]:
        return for_piece(self.piece, Query(), limit=4)


@offers("site", "product")
@require_safe
def product(request: HttpRequest, slug: str) -> HttpResponse:
    if not (piece := shelf.current().piece(slug)):
        raise Http404
    if slug != piece.slug:
        return redirect(f"{piece.url}?{request.GET.urlencode()}".rstrip("?"), permanent=True)
    context = {"piece": piece, "showing": Showing(piece, request.GET)}
    return render(request, "catalog/product.html", context)
