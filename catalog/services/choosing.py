"""From a shopper's words for a piece, a size and a colour to one variant."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from catalog import shelf
from catalog.search import sizes
from catalog.search.finding import find
from catalog.search.naming import exactly_named
from catalog.search.query import Query
from catalog.services.labels import label_of
from catalog.shelf import Item, Piece
from catalog.translations import translated
from catalog.vocabulary import colors
from shop import formats
from webmcp.errors import Refusal

MAX_NAMED = 12


def get_piece(slug: str, *, field: str = "product_id") -> Piece:
    """Return the piece with that productId or exact name, or refuse."""
    if piece := shelf.current().piece(slug) or exactly_named(slug):
        return piece
    near = [piece.slug for piece in find(Query(text=slug[:120]), limit=3).pieces]
    hint = f"Did you mean {' or '.join(near)}? Else call" if near else "Call"
    advice = f"{hint} search_products for its productId."
    raise Refusal("PRODUCT_NOT_FOUND", _("No such piece is on sale."), field=field, advice=advice)


def get_pieces(slugs: list[str]) -> list[Piece]:
    found = shelf.current().named(slugs)
    return list(dict.fromkeys(found.get(s) or get_piece(s, field="product_ids") for s in slugs))


def is_size(piece: Piece, item: Item, size: str) -> bool:
    return item.size in sizes.own_labels(piece, size)


def nearest_size(piece: Piece, size: str) -> str:
    """Return a sentence on what a size that the piece is not made in converts to, if anything."""
    near = sizes.own_labels(piece, size, exact=False)
    facts = {"size": sizes.split(sizes.spelled(size))[1], "own": formats.listed(near, "or")}
    wording = _("%(size)s is about %(own)s in this piece. Size conversions are approximate.")
    return wording % facts if near else ""


def matching_items(piece: Piece, *, size: str = "", color: str = "") -> list[Item]:
    """Return the variants in that size and colour, or refuse if the piece is not made so."""
    items = list(piece.items)
    if color and piece.colors:
        items = _in_color(piece, color)
        if not items:
            facts = {"piece": piece.name, "colors": named(color_labels(piece.colors))}
            raise _not_made("color", _("%(piece)s comes in %(colors)s.") % facts)
    if size and piece.sizes:
        labels = sizes.own_labels(piece, size)
        items = [item for item in items if item.size in labels]
        if not items:
            facts = {"piece": piece.name, "sizes": named(piece.sizes_in_stock) or _("none")}
            wording = _("%(piece)s is not made in that size. In stock: %(sizes)s.")
            raise _not_made("size", f"{wording % facts} {nearest_size(piece, size)}".strip())
    return items


def color_labels(colors: Iterable[str]) -> list[str]:
    return [label_of("color", color) for color in colors]


def listed_colors(piece: Piece) -> str:
    """Return a piece's colours as one text, which `color` takes back to mean any of them."""
    return ", ".join(color_labels(piece.colors[:MAX_NAMED]))


def _in_color(piece: Piece, color: str) -> list[Item]:
    wanted = color.casefold()
    if exact := [item for item in piece.items if item.color.casefold() == wanted]:
        return exact
    if shown := [i for i in piece.items if label_of("color", i.color).casefold() == wanted]:
        return shown
    if wanted == listed_colors(piece).casefold():
        return list(piece.items)
    return [item for item in piece.items if wanted in _families(item)]


def options_within(piece: Piece, query: Query) -> dict[str, str]:
    """Return the piece's own names for a filter's size and colour family, where it has a choice."""
    unwanted = {word.casefold() for word in query.exclude}
    allowed = [item for item in piece.items if item.color_family.casefold() not in unwanted]
    color = query.color or len(allowed) < len(piece.items)
    near, asked = sizes.converted(piece, query.size)
    labels = {near} if near else {o for size in query.size for o in sizes.own_labels(piece, size)}
    items = [
        item
        for item in allowed
        if (not query.color or item.color_family in query.color)
        and (not query.size or item.size in labels)
    ]
    if not items:
        return {}
    item = max(items, key=lambda item: item.in_stock)
    return {
        # A converted size is not chosen for her: the page says what her size converts to.
        "size": asked or (item.size if query.size else ""),
        "color": item.color if color and len(piece.colors) > 1 else "",
    }


def _families(item: Item) -> set[str]:
    return {item.color_family.casefold(), colors.family(item.color).casefold()}


def _not_made(field: str, message: str, *, advice: str = "") -> Refusal:
    return Refusal("INVALID_INPUT", message, field=field, advice=advice)


def choose_item(piece: Piece, *, size: str = "", color: str = "", variant_id: str = "") -> Item:
    items = matching_items(piece, size=size, color=color)
    if variant_id:
        items = [item for item in items if str(item.id) == variant_id]
        if not items:
            message = _("That size or colour of %(piece)s is not on sale.") % {"piece": piece.name}
            raise _not_made("variant_id", message, advice="Call get_available_product_variants.")
    if len(items) == 1:
        return items[0]
    stocked = [item for item in items if item.in_stock]
    if not stocked:
        raise shortage(piece, items[0])
    labels, shades = (
        dict.fromkeys(getattr(i, part) for i in stocked) for part in ("size", "color")
    )
    varies = (len({i.size for i in items}) > 1, len({i.color for i in items}) > 1)
    wording = {
        (True, True): _("Choose a size: %(sizes)s; and a colour: %(colors)s."),
        (True, False): _("Choose a size: %(sizes)s."),
        (False, True): _("Choose a colour: %(colors)s."),
        (False, False): _("Choose a style."),
    }
    raise Refusal(
        "VARIANT_REQUIRED",
        wording[varies] % {"sizes": named(list(labels)), "colors": named(color_labels(shades))},
        advice="" if any(varies) else "Give its variantId.",
        variants=[describe_choice(item) for item in stocked[:MAX_NAMED]],
    )


def describe_choice(item: Item) -> dict[str, str]:
    choice = {"variantId": str(item.id), "size": item.size, "color": label_of("color", item.color)}
    return choice | ({"style": translated(item.style)} if item.style else {})


def named(values: list[str]) -> str:
    listed = ", ".join(values[:MAX_NAMED])
    return _("%(values)s and more") % {"values": listed} if len(values) > MAX_NAMED else listed


def shortage_text(piece: Piece, item: Item) -> str:
    facts = {"piece": piece.name, "option": item.size or item.label, "left": item.stock}
    if item.label:
        some, none = (
            _("%(piece)s in %(option)s has only %(left)s left."),
            _("%(piece)s in %(option)s has sold out."),
        )
    else:
        some, none = _("%(piece)s has only %(left)s left."), _("%(piece)s has sold out.")
    text = (some if item.stock else none) % facts
    others = [
        other.size if len(piece.colors) < 2 else other.label
        for other in piece.items
        if other.in_stock and other.id != item.id and other.label
    ]
    also = _("Also in stock: %(options)s.") % {"options": named(others)}
    return f"{text} {also}" if others else text


def shortage(piece: Piece, item: Item) -> Refusal:
    return Refusal("INSUFFICIENT_STOCK", shortage_text(piece, item), available=item.stock or 0)
