"""What to try when a phrase's own price, size, stock or reduction leaves nothing."""

from dataclasses import replace

from catalog.search import parts, sizes
from catalog.search.matching import Match
from catalog.search.query import Query
from catalog.search.reading import Reading, read
from catalog.search.size_runs import system_in
from catalog.shelf.index import Index
from shop import markets

#: The kinds of part that can be left out, the most readily first, and their filters when unset.
LIMITS: dict[str, dict] = {
    "sale": {"reduced": False},
    "price": {"min_price": None, "max_price": None},
    "stock": {"in_stock_only": False},
    "size": {"size": ()},
}


def best_match(index: Index, asked: Query) -> Match:
    """Return what a query finds. Filters given beside its phrase are never left out."""
    reading = read(asked.text)
    match = Match(index, asked, reading)
    if (not match.ids or match.relaxed) and (local := _in_local_sizes(reading)):
        match = min(match, Match(index, asked, local), key=_shortfall)
    said = [kind for kind in LIMITS if any(part.kind == kind for _, part in reading.parts)]
    if match.ids or not said or not reading.wishes:
        return match
    loosest = Match(index, asked, _without(reading, said))
    if not loosest.ids:
        return match
    single = [Match(index, asked, _without(reading, [kind])) for kind in said if said[1:]]
    return min([*single, loosest], key=_shortfall)


def _shortfall(match: Match) -> tuple[bool, int]:
    return not match.ids, len(match.relaxed)


def _in_local_sizes(reading: Reading) -> Reading | None:
    """Read a bare number in the shopper's own system: "size 10" is US 10 in the United States."""
    written = reading.filters.size
    if not written or not all(size[0].isdigit() for size in written):
        return None
    system = system_in(markets.current().country)
    local = [name for size in written if (name := f"{system} {size}") in sizes.matches()]
    if not local:
        return None
    _, value, label = parts.of_sizes(local)
    named = [
        (place, part._replace(value=value, label=label) if part.kind == "size" else part)
        for place, part in reading.parts
    ]
    return replace(reading, filters=replace(reading.filters, size=local), parts=named)


def _without(reading: Reading, kinds: list[str]) -> Reading:
    unset = {name: value for kind in kinds for name, value in LIMITS[kind].items()}
    own = reading.filters
    reading = replace(
        reading,
        filters=replace(own, **unset),
        left_out=tuple(part for _, part in reading.parts if part.kind in kinds),
    )
    if "sale" in kinds:
        reading = replace(reading, min_percent_off=0, full_price=False)
    if "price" in kinds:
        limit = own.min_price if own.max_price is None else own.max_price
        reading = replace(reading, target_price=None, unmet_price=reading.target_price or limit)
    return reading
