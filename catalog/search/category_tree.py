"""Which categories stand under which, by the kinds that their names mean."""

from collections.abc import Iterable, Iterator

from catalog.vocabulary import kinds

MAX_DEPTH = 2


def _parent(category: str, by_kind: dict[str, str]) -> str:
    """Return the narrowest other category that holds all of this one's kind."""
    lineage = kinds.lineage(kinds.named(category))
    above = lineage[1:] if kinds.spanned_by(category) else lineage
    return next((by_kind[kind] for kind in above if kind in by_kind), "")


def nested(categories: Iterable[str]) -> dict[str, int]:
    """Return the categories with each one's depth, each followed by those under it."""
    names = list(categories)
    by_kind = {kinds.spanned_by(name): name for name in reversed(names)}
    under: dict[str, list[str]] = {}
    for name in names:
        under.setdefault(_parent(name, by_kind), []).append(name)

    def walk(parent: str, depth: int) -> Iterator[tuple[str, int]]:
        for name in under.get(parent, ()):
            yield name, min(depth, MAX_DEPTH)
            yield from walk(name, depth + 1)

    return dict(walk("", 0))
