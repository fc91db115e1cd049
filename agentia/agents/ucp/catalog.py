"""The catalogue's three operations: search, lookup and one product's details."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError

from agentia.agents.ucp import amounts, context, schemas, variants
from agentia.agents.ucp.callers import Caller
from agentia.agents.ucp.protocol import Failure, Json, ProtocolError, error, info, present
from agentia.agents.ucp.replies import products
from catalog import links
from catalog.forms import QueryForm
from catalog.search import categories, missed
from catalog.search.finding import Found, find
from catalog.search.query import Query
from catalog.shelf import Item, Piece
from shop import markets

MAX_PAGE = 50
MAX_LISTED_VARIANTS = 100
#: The shop's filters, by their names in a request.
FACETS = {
    "categories": "category",
    "brands": "brand",
    "colors": "color",
    "sizes": "size",
    "materials": "material",
}


def search_catalog(caller: Caller, asked: schemas.Search) -> Json:
    if not (asked.query or asked.filters.model_fields_set or asked.sort_by):
        raise ProtocolError("invalid_request", "Give a query or at least one filter.")
    offset, limit = int(asked.pagination.cursor or 0), min(asked.pagination.limit, MAX_PAGE)
    with context.using(asked.context):
        query, messages = _query(asked.filters, asked.context)
        query = replace(
            query, text=asked.query, sort_by=asked.sort_by, in_stock_only=asked.filters.available
        )
        found = find(query, offset=offset, limit=limit)
        if query.text and not offset:
            missed.count(missed.miss_of(query.text, found), by_agent=True)
        listed = [_listed(piece, found.query, caller.origin) for piece in found.pieces]
        messages += _caveats(found)
    more = offset + limit < found.total
    paging = {"has_next_page": more, "total_count": found.total}
    cursor = {"cursor": str(offset + limit)} if more else {}
    return {"products": listed, "pagination": paging | cursor, **present(messages=messages)}


def _query(filters: schemas.Filters, hints: schemas.Context) -> tuple[Query, list[Json]]:
    """Return the filters as the shop's own, and a message for each that it cannot use."""
    messages, values = [], {}
    for name, facet in FACETS.items():
        values[facet] = list(getattr(filters, name, ()))
        for n, text in enumerate(values[facet]):
            try:
                values[facet][n] = QueryForm.base_fields[facet].clean(text)
            except ValidationError as unknown:
                messages.append(info("unknown_value", f"{name}: {unknown.messages[0]}"))
    query = Query(**values)  # type: ignore[arg-type]
    if filters.price is None:
        return query, messages
    shown = markets.current()
    same = hints.currency.upper() in ("", shown.currency)
    if (given := shown if same else context.market_paying_in(hints.currency)) is None:
        content = f"The price filter was not applied. Give it in {shown.currency}."
        return query, [*messages, info("price_filter_ignored", content)]

    def convert(minor: int) -> int:
        return minor if same else shown.convert(given.exchange.convert_back(minor))

    low, high, unit = filters.price.min, filters.price.max, amounts.factor(given.currency)
    return replace(
        query,
        min_price=convert(-(-low // unit)) or None,
        max_price=None if high is None else convert(high // unit),
    ), messages


def _caveats(found: Found) -> list[Json]:
    messages = []
    if found.relaxed:
        left_out = ", ".join(str(part.value) for part in found.relaxed)
        messages.append(info("relaxed", f"Nothing meets everything. These leave out: {left_out}."))
    for n, piece in enumerate(found.pieces):
        if piece.id in found.close_ids:
            messages.append(info("close_match", "A close match only.", f"$.products[{n}]"))
    return messages


def _is_priced_within(item: Item, query: Query) -> bool:
    high = item.price if query.max_price is None else query.max_price
    return (query.min_price or 0) <= item.price <= high


def _featured_first(items: Sequence[Item]) -> list[Item]:
    return sorted(items, key=lambda item: (not item.in_stock, item.price))


def _listed(piece: Piece, query: Query, origin: str) -> Json:
    """Describe a piece that a search found, led by the variant that fits the search best."""
    wanted = present(**links.options_asked(piece, query))
    items = _featured_first([i for i in piece.items if _is_priced_within(i, query)] or piece.items)
    items.sort(key=lambda item: sum(getattr(item, key) != label for key, label in wanted.items()))
    return products.listed(piece, items[:MAX_LISTED_VARIANTS], origin)


def _passing(piece: Piece, query: Query) -> list[Item]:
    """Return the variants of a known piece that meet a lookup's filters, the featured one first."""
    if query.category and not any(categories.holds(name, piece) for name in query.category):
        return []
    return _featured_first([item for item in piece.items if _is_priced_within(item, query)])


def _resolve(ids: Sequence[str]) -> dict[str, tuple[Piece, Item | None]]:
    """Return what each id names: a variant, a product, or else a variant by its SKU."""
    found: dict[str, tuple[Piece, Item | None]] = {**variants.by_id(ids)}
    found |= {text: (piece, None) for text, piece in variants.pieces_by_id(ids).items()}
    return {**variants.by_sku([text for text in ids if text not in found]), **found}


def lookup_catalog(caller: Caller, asked: schemas.Lookup) -> Json:
    if len(ids := list(dict.fromkeys(asked.ids))) > schemas.MAX_IDS:
        raise ProtocolError("request_too_large", f"Look up at most {schemas.MAX_IDS} ids at once.")
    with context.using(asked.context):
        (query, messages), resolved = _query(asked.filters, asked.context), _resolve(ids)
        pieces = {piece.id: piece for piece, _ in resolved.values()}
        inputs: dict[int, dict[Item, list[Json]]] = {}
        for text in ids:
            if text not in resolved:
                messages.append(info("not_found", text))
                continue
            piece, exact = resolved[text]
            if items := [item for item in _passing(piece, query) if exact in (None, item)]:
                match = {"id": text, "match": "exact" if exact else "featured"}
                inputs.setdefault(piece.id, {}).setdefault(items[0], []).append(match)
        listed = [_matched(pieces[pk], matches, caller.origin) for pk, matches in inputs.items()]
    return {"products": listed, **present(messages=messages)}


def _matched(piece: Piece, matches: Mapping[Item, list[Json]], origin: str) -> Json:
    described = [products.variant(piece, i, origin) | {"inputs": by} for i, by in matches.items()]
    return products.product(piece, described, origin)


def get_product(caller: Caller, asked: schemas.ProductRequest) -> Json:
    with context.using(asked.context):
        query, messages = _query(asked.filters, asked.context)
        piece, exact = _resolve([asked.id]).get(asked.id, (None, None))
        items = _passing(piece, query) if piece else []
        if piece is None or not items or exact not in (None, *items):
            raise Failure(error("not_found", "No such product is on sale within the filters."))
        if exact or not asked.selected:
            selected = products.options_of(exact or items[0])
        else:
            selected = _relaxed(items, asked)
        # With nothing chosen, the caller has yet to learn any variant's id.
        shown = _having(items, selected) if exact or asked.selected else items
        shown.sort(key=lambda item: item != exact)
        described = [products.variant(piece, item, caller.origin) for item in shown]
        product = products.product(piece, described, caller.origin, whole=True)
        product |= present(
            selected=products.selections(selected), options=_signals(piece, selected)
        )
    return {"product": product, **present(messages=messages)}


def _having(items: Sequence[Item], options: Mapping[str, str]) -> list[Item]:
    return [item for item in items if options.items() <= products.options_of(item).items()]


def _relaxed(items: Sequence[Item], asked: schemas.ProductRequest) -> dict[str, str]:
    """Return the selections that some variant has, keeping those that matter most."""
    rank = {name.title(): n for n, name in enumerate(asked.preferences)}
    selected: dict[str, str] = {}
    for wanted in sorted(asked.selected, key=lambda each: rank.get(each.name.title(), len(rank))):
        name = wanted.name.title()
        for item in _having(items, selected):
            label = products.options_of(item).get(name)
            if label and label.casefold() == wanted.label.casefold():
                selected.setdefault(name, label)
    return selected


def _signals(piece: Piece, selected: Mapping[str, str]) -> list[Json]:
    """Return each option's values, and whether each exists and is in stock with the others."""
    options = []
    for name, labels in products.option_values(piece).items():
        others = {key: label for key, label in selected.items() if key != name}
        fitting = [(products.options_of(i).get(name), i) for i in _having(piece.items, others)]
        made = {label for label, _ in fitting}
        stocked = {label for label, item in fitting if item.in_stock}
        values = [{"label": x, "exists": x in made, "available": x in stocked} for x in labels]
        options.append({"name": name, "values": values})
    return options
