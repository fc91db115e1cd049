"""Reading pieces from the database."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from sys import intern

from django.db.models import Min, Q, QuerySet

from catalog.bulk import edits
from catalog.models import Campaign, CampaignPrice, Photo, Product, Variant
from catalog.services.spelling import OPTIONS
from catalog.shelf import prior_prices, wordings
from catalog.shelf.pieces import DETAILS, Item, Overlay, Picture, Piece
from catalog.shelf.pricing import AS_STORED, Basis
from catalog.vocabulary.entries import tokens


def candidates() -> QuerySet[Product]:
    """Return the products that may be on sale: the published, and those that a live job edits."""
    return Product.objects.filter(
        Q(published=True) | Q(pk__in=edits.live(Product).values("row_id"))
    )


def read(ids: Collection[int], campaign_ids: Collection[int], overlay: Overlay) -> Iterator[Piece]:
    """Those of the products that are published and have a variant."""
    prices, placed = _campaign_terms(ids, campaign_ids)
    pictures = defaultdict(list)
    photos = Photo.objects.filter(product__in=ids).exclude(file="")
    for pk, name, alt, copies, color in edits.live_values(
        photos, "product_id", "file", "alt", "renditions", "color"
    ):
        pictures[pk].append(Picture(intern(name), alt, copies or None, intern(color)))
    rows = edits.live_values(
        Product.objects.filter(pk__in=ids),
        *("pk", "tax_class_id", "slug", "name", "brand__name", "category__name", "gender"),
        *("description", "tags", "featured", "review_count", "review_stars", "published"),
        *("size_system", "colorway_group", *DETAILS, "gift_card"),
    )
    products = list(rows)
    cards = {row[0] for row in products if row[-1]}
    items, sold = _items({row[0]: row[1] for row in products}, cards, prices, overlay)
    _name_colors(pictures, items)
    for pk, tax_class_id, *row in products:
        slug, name, brand, category, gender, text, tags, featured, count, stars, *rest = row
        published, size_system, colorway_group, *details, gift_card = rest
        if published and items[pk]:
            yield Piece(
                id=pk,
                slug=slug,
                own_name=name,
                brand=intern(brand or ""),
                category=intern(category or ""),
                gender=intern(gender),
                own_description=text,
                tags=tags,
                featured=overlay.featured.get(pk, featured or pk in placed),
                review_count=count,
                rating=round(stars / count, 1) if count else None,
                details=tuple(map(intern, details)),
                items=_without_name(items[pk], name),
                pictures=tuple(pictures[pk]),
                sold=sold[pk],
                tax_class_id=tax_class_id,
                size_system=intern(size_system),
                colorway_group=colorway_group,
                gift_card=gift_card,
            )


def _name_colors(pictures: dict[int, list[Picture]], items: dict[int, list[Item]]) -> None:
    """Change each picture's colour from an option's spelling to the shop's, or else to none."""
    written = {
        pk: names for pk, own in pictures.items() if (names := {p.color for p in own} - {""})
    }
    unlike = [pk for pk, names in written.items() if names - {item.color for item in items[pk]}]
    if not unlike:
        return
    meanings: dict[tuple[int, str], str] = {}
    rows = Variant.objects.filter(product__in=unlike)
    for pk, color, *options in edits.live_values(rows, "product_id", "color", *OPTIONS):
        meanings |= {(pk, name.casefold()): color for name in (color, *options) if name}
    for pk in unlike:
        pictures[pk] = [
            p._replace(color=meanings.get((pk, p.color.casefold()), "")) for p in pictures[pk]
        ]


def _without_name(items: list[Item], name: str) -> tuple[Item, ...]:
    """Drop an only variant's style if it just repeats the name, as Shopify's "Title" often does."""
    if len(items) == 1 and (style := items[0].style) and set(tokens(style)) <= set(tokens(name)):
        return (items[0]._replace(style=""),)
    return tuple(items)


def add_translations(pieces: Collection[Piece], languages: Collection[str]) -> None:
    """Give pieces that have just been read what those languages say of them."""
    originals = {}
    for piece in pieces:
        texts = {piece.category, *piece.details}
        texts.update(text for item in piece.items for text in (item.color, item.style))
        originals[piece.id] = wordings.Original(piece.own_name, piece.own_description, texts)
    found = wordings.read(originals, languages)
    for piece in pieces:
        piece.translations = found.get(piece.id)


def _campaign_terms(
    ids: Collection[int], campaign_ids: Collection[int]
) -> tuple[dict[int, int], set[int]]:
    """Where running campaigns overlap, the lowest price wins and every placement holds."""
    if not campaign_ids:
        return {}, set()
    offers = CampaignPrice.objects.filter(campaign__in=campaign_ids, variant__product__in=ids)
    placed = Campaign.featured.through.objects.filter(campaign__in=campaign_ids, product__in=ids)
    lowest = offers.values_list("variant_id").annotate(lowest=Min("price"))
    return dict(lowest), set(placed.values_list("product_id", flat=True))


@lru_cache(maxsize=2048)
def _shared(number: int) -> int:
    """One object for a number that many variants hold, as `intern` gives for a string."""
    return number


_basis = lru_cache(maxsize=16_384)(Basis)


def _items(
    tax_classes: dict[int, int | None],
    gift_cards: Collection[int],
    campaign_prices: dict[int, int],
    overlay: Overlay,
) -> tuple[dict[int, list[Item]], dict[int, int]]:
    """Return the items and the units sold of the products that `tax_classes` has."""
    items: dict[int, list[Item]] = defaultdict(list)
    units: dict[int, int] = defaultdict(int)
    rows = edits.live_values(
        Variant.objects.filter(product__in=list(tax_classes)),
        *("product_id", "pk", "size", "color", "color_family", "style", "sku", "price"),
        *(
            "compare_at",
            "stock",
            "tracked",
            "backorder",
            "ships_on",
            "grams",
            "sold",
            "taxable",
            "market_prices",
            "barcode",
        ),
    )
    for product, pk, size, color, family, style, sku, regular, compare_at, *rest in rows:
        stock, tracked, backorder, ships_on, grams, sold, taxable, by_market, barcode = rest
        staged, offer = overlay.prices.get(pk), campaign_prices.get(pk)
        if staged is not None and overlay.campaign:
            offer = min(staged, offer or staged)
        elif staged is not None:
            regular = staged
        if product in gift_cards:  # worth its price, so never reduced, and taxed when it is spent
            offer, compare_at, taxable = None, None, False
        fixed = prior_prices.fixed_prices(overlay.fixed_prices.get(pk, by_market))
        basis = _basis(regular, offer, compare_at, tax_classes[product], taxable, fixed)
        items[product].append(
            Item(
                pk,
                intern(size),
                intern(color),
                intern(family),
                style,
                sku,
                *AS_STORED.prices(basis),
                stock if tracked and not backorder else None,
                _shared(grams),
                basis,
                max(stock, 0) if tracked and backorder else 0 if ships_on else None,
                ships_on,
                barcode,
            )
        )
        units[product] += sold
    _add_prior_prices(items.values())
    return items, units


def _add_prior_prices(lists: Collection[list[Item]]) -> None:
    """Give each variant that is said to be reduced what it cost before, in place."""
    bases = {i.id: i.basis for own in lists for i in own if prior_prices.is_announced(i.basis)}
    priors = prior_prices.read(bases) if bases else {}
    for own in lists:
        for n, item in enumerate(own):
            if prior := priors.get(item.id):
                own[n] = item._replace(basis=_basis(*item.basis._replace(prior=prior)))
