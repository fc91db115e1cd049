"""Collections and designers as shoppers meet them. Once read, none of this asks the database."""

from dataclasses import dataclass
from urllib.parse import quote, unquote

from django.urls import ResolverMatch
from django.utils.text import Truncator

from catalog import shelf
from catalog.models import Brand, Collection
from catalog.pictures import StoredPicture
from catalog.search.query import Query
from catalog.translations import translated
from shop import languages
from shop.current import setting
from shop.folding import fold


@dataclass(frozen=True, slots=True)
class Showcase:
    """A published collection or a designer: a listing with a page of its own."""

    kind: str  # "collection" or "designer", which is its route and its field of a `Query`
    id: int  # of the Collection or the Brand
    slug: str
    own_name: str  # in the main language
    own_description: str
    picture: StoredPicture | None

    @property
    def name(self) -> str:
        return self.own_name if self.kind == "designer" else translated(self.own_name)

    @property
    def description(self) -> str:
        return translated(self.own_description)

    @property
    def summary(self) -> str:
        """Return the start of the description on one line, for search engines."""
        return Truncator(" ".join(self.description.split())).chars(160)

    @property
    def url(self) -> str:
        return path_of(self.kind, self.slug)

    @property
    def query(self) -> Query:
        """Return the query for its pieces, which `find` gives in their order."""
        return (
            Query(collection=self.slug) if self.kind == "collection" else Query(designer=self.slug)
        )


def path_of(kind: str, slug: str) -> str:
    return languages.local_path(f"/{kind}s/{quote(slug)}/")


_FIELDS = ("pk", "slug", "name", "description", "picture")


@setting
def collections() -> dict[str, Showcase]:
    """Return the published collections by slug, in the order of their names."""
    rows = Collection.objects.filter(published=True).values_list(*_FIELDS)
    return {row[1]: Showcase("collection", *row) for row in rows}


def collection_with_id(pk: int) -> Showcase | None:
    return next((each for each in collections().values() if each.id == pk), None)


@setting
def designers() -> dict[str, Showcase]:
    """Return every brand by slug, in the order of their names, even one with nothing on sale."""
    rows = sorted(Brand.objects.values_list(*_FIELDS), key=lambda row: fold(row[2]))
    return {row[1]: Showcase("designer", *row) for row in rows}


@setting
def _designers_by_name() -> dict[str, Showcase]:
    return {each.own_name: each for each in designers().values()}


def designer_named(brand: str) -> Showcase | None:
    return _designers_by_name().get(brand) if brand else None


def designers_on_sale() -> list[Showcase]:
    """Return the designers that have a piece on sale, in the order of their names."""
    return shelf.look_up(
        "designers on sale",
        lambda index: [d for d in designers().values() if index.get("brand", d.own_name)],
    )


def of_query(query: Query) -> Showcase | None:
    """Return the collection or the designer that a query looks within."""
    if query.collection:
        return collections().get(query.collection)
    return designers().get(query.designer) if query.designer else None


def of_route(match: ResolverMatch | None) -> Showcase | None:
    """Return the collection or the designer whose page an address is, if it is one."""
    if not match or match.url_name not in ("collection", "designer"):
        return None
    known = collections() if match.url_name == "collection" else designers()
    return known.get(unquote(match.kwargs["slug"]))


def called(text: str) -> Showcase | None:
    """Return the collection, or else the designer, that has this slug or this name."""
    wanted = fold(text)
    for known in (collections(), designers()):
        named = (s for s in known.values() if wanted in (fold(s.name), fold(s.own_name)))
        if found := known.get(text.lower()) or next(named, None):
            return found
    return None
