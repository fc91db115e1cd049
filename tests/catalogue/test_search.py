"""Phrases as shoppers type them, on a small sample boutique."""

import csv
import io
import random
from importlib import import_module

import pytest
from django.apps import apps

from catalog import changes
from catalog.models import Spelling, Synonym, Variant
from catalog.search.finding import counts, find
from catalog.search.query import Query
from catalog.vocabulary import colors, kinds
from catalog.vocabulary.entries import LANGUAGES, load
from tests.catalogue.conftest import HEADER

# Handle, name, category, description, and variants as colour:size:price[:former price].
PIECES = """
slip | Slip Dress | women's dresses | 100% Silk. Also available in Green. | Black:M:300 Red:S:500
shift | Pleated Shift | women's dresses | 100% Cotton. Made in Italy. | Garnet:M:140:200
tea | Tea Dress | women's dresses | Ana is wearing IT 42. Pair it with wool. | Navy:IT_38:90
blouse | Bow Blouse | women's tops | Long sleeves. 100% Silk. | Olive:S:160
shirt | Harbour Shirt | men's button-ups | 100% Linen. | Sky:L:150
cardigan | Shawl Cardigan | women's knitwear | 100% Cashmere. | Ecru:M:420
trench | City Trench | women's coats & jackets | 100% Cotton. | Black:M:600
coat | Cocoon Coat | women's coats & jackets | 100% Wool. | Grey:M:800
trouser | Side Zip Trouser | women's pants | 100% Wool. | Black:IT_42:280
jean | 501 Jean | men's denim | 100% Cotton. | Indigo:32:190
derby | Derby | men's shoes | 100% Leather. | Brown:EU_42:450
belt | Plain Belt | men's accessories | 100% Leather. | Fathom::120
"""
DRESSES = "slip shift tea"
FINDS = {
    "sentences": {
        "I'm looking for a green top": "blouse",
        "a blue linen shirt, budget $200": "shirt",
        "pair of jeans": "jean",
        "I already own a black coat, now I need trousers": "trouser jean",
        "belt for jeans": "belt",
        "a coat that fits over a cardigan": "coat trench",
        "the kids are away and I want a silk dress": "slip",
        "dress or blouse in silk": "slip blouse",
        "something to throw over a dress": "cardigan coat trench",
        "what to wear under a blazer": "blouse shirt",
        "red wine dress": "shift slip",
        "reorder my harbour": "shirt",
        "need a belt quick": "belt",
        "do you guys sell a silk blouse": "blouse",
        "harbour red": "shirt",
    },
    "prices": {
        "dress no more than $140": "shift tea",
        "I don't want to spend over 100 on a dress": "tea",
        "dress around 150": "shift",
        "dress around 150 or so": "shift",
        "dress, about 140 max": "shift tea",
        "dress 100-350": "slip shift",
        "dress 400+": "slip",
        "dress under two hundred": "shift tea",
        "coat under 0.7k": "trench",
        "robe entre 100 et 200": "shift",
        "Kleid bis 100 €": "tea",
        "red dress under 400": "shift",  # the slip is red only at 500
        "sale": "shift",
        "dress 25% off": "shift",
        "dress not on sale": "slip tea",
    },
    "exclusions": {
        "dress not black": DRESSES,  # the slip comes in red too
        "dress not black under 400": "shift tea",
        "dress, neither red nor black": "tea",
        "wool-free coat": "trench",
        "coat -grey": "trench",
        "outerwear except trench coats": "coat",
    },
    "other words": {
        "burgundy": "shift slip",
        "cream knitwear": "cardigan",
        "blak trench": "trench",
        "trowsers": "trouser jean",
        "trenchcoat": "trench",
        "card igan": "cardigan",
        "cardi": "cardigan",
        "LBD": "slip",
        "long sleeve top": "blouse",
        "Italian dress": "shift",
        "501 jeans": "jean",
        "SKU derby-0": "derby",
    },
    "languages": {
        "pantaloni neri": "trouser",
        "schwarzes Kleid": "slip",
        "Wollmantel für Damen": "coat",
        "gruene Seidenbluse": "blouse",
        "robe noire": "slip",
        "zapatos de hombre": "derby",
        "vestido que no sea rojo": "slip tea",
    },
    "sizes": {
        "black trousers IT 42": "trouser",
        "shoes size 9": "derby",  # in the shopper's own system
        "pants 32": "jean",
        "shoes size EU 42": "derby",
        "black dress in a medium": "slip",
        "dress S or M": "slip shift",
    },
    "not sold": dict.fromkeys(
        [
            *("skirt", "red bicycle", "coat hanger", "kids shoes", "gafas de sol", "skirt under 5"),
            *("belt rack", "seat belt", "red wine", "fishing harbour", "under 5"),
        ],
        "",
    ),
}


@pytest.fixture
def boutique(load):
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow(HEADER)
    for line in PIECES.strip().splitlines():
        handle, name, category, text, variants = line.split(" | ")
        for number, variant in enumerate(variants.split()):
            color, size, price, *was = variant.replace("_", " ").split(":")
            product = [name, text, "Sample House", category, "", "true"] if not number else [""] * 6
            options = ["Color", color, "Size" if size else "", size]
            stock = [f"{handle}-{number}".upper(), "shopify", 2, "deny"]
            rows.writerow([handle, *product, *options, *stock, price, "".join(was), ""])
    load(out.getvalue())


@pytest.fixture
def search(boutique, shopper):
    return lambda query: [
        piece["productId"] for piece in shopper.call("search_products", query=query)["products"]
    ]


def test_a_phrase_finds_what_was_meant(search):
    meant = {text: set(slugs.split()) for cases in FINDS.values() for text, slugs in cases.items()}
    found = {text: set(search(text)) for text in meant}
    assert {text: slugs for text, slugs in found.items() if slugs != meant[text]} == {}


def test_what_suits_a_need_or_a_shade_comes_first(search):
    assert search("warm winter coat for women") == ["coat", "trench"]
    assert search("outfit for a wedding")[0] == "slip"
    assert search("gift for him under 130") == ["belt"]
    assert search("burgundy dress")[0] == "shift"
    assert search("cheapest dress") == ["tea", "shift", "slip"]


def test_qualifiers_are_loosened_with_a_notice_before_any_limit(boutique, shopper):
    result = shopper.call("search_products", query="yellow silk dress under 400")
    assert result["relaxed"] == ["Yellow"]
    assert [piece["productId"] for piece in result["products"]] == ["slip"]
    assert "relaxed" not in shopper.call("search_products", query="silk dress")
    assert shopper.call("search_products", query="green dress")["relaxed"] == ["Green"]


def test_a_piece_named_after_a_kind_that_is_not_sold_stands_in_with_a_notice(boutique, shopper):
    result = shopper.call("search_products", query="shawl")
    assert [piece["productId"] for piece in result["products"]] == ["cardigan"]
    assert result["relaxed"]


def test_a_limit_that_nothing_meets_is_left_out_with_a_notice(boutique, shopper, client):
    def ask(query, **filters):
        result = shopper.call("search_products", query=query, **filters)
        return [piece["productId"] for piece in result["products"]], result.get("relaxed")

    assert ask("dress under 5") == (["tea", "shift", "slip"], ["up to 5.00"])
    assert ask("coat over 900") == (["coat", "trench"], ["from 900.00"])
    assert ask("silk dress size XL under 400") == (["slip"], ["size XL"])
    assert ask("trench on sale") == (["trench"], ["reduced"])
    assert ask("navy dress IT 42") == (["slip"], ["Navy"])  # only the navy one’s model wears it
    assert ask("dress", maxPrice=5) == ask("trench not black") == ([], None)
    assert "leaving out: <strong>Up to" in client.get("/products/?q=dress+under+5").text


def test_kindred_pieces_are_told_from_exact_ones(boutique, shopper, client):
    result = shopper.call("search_products", query="burgundy dress")
    marks = [(piece["productId"], piece.get("closeMatch")) for piece in result["products"]]
    assert marks == [("shift", None), ("slip", True)] and result["exactMatches"] == 1
    assert "1 piece is just what you asked for" in client.get("/products/?q=burgundy+dress").text
    assert "exactMatches" not in shopper.call("search_products", query="red dress")
    assert "come close" not in client.get("/products/?q=red+dress").text


def test_an_unknown_occasion_still_finds_clothes(boutique, shopper):
    result = shopper.call("search_products", query="what should I wear to a hackathon")
    assert result["relaxed"] == ["hackathon"] and result["total"] == 10


def test_each_part_of_a_phrase_can_be_removed(boutique):
    found = find(Query("a black silk dress in size M, under $400"))
    assert [(part.kind, part.label, part.without) for part in found.parts] == [
        ("color", "Black", "a silk dress in size M, under $400"),
        ("material", "Silk", "a black dress in size M, under $400"),
        ("kind", "Dress", "a black silk in size M, under $400"),
        ("size", "Size M", "a black silk dress, under $400"),
        ("price", "Up to $400.00", "a black silk dress in size M"),
    ]
    assert find(Query("show me a dress")).parts[0].without == ""


def test_a_merchants_words_work_at_once(search, edit):
    assert search("spolverino") == search("studio look") == []
    edit("/admin/catalog/synonym/add/", words="spolverino, trench")
    edit("/admin/catalog/synonym/add/", words="studio look", meaning="silk dress or blouse")
    Synonym.objects.create(words="jeans, denim")
    assert search("black spolverino") == ["trench"]
    assert search("studio look under 200") == ["blouse"]
    assert search("jeans") == ["jean"]


def test_a_barcode_finds_its_piece(search):
    Variant.objects.filter(sku="BELT-0").update(barcode="4006381333931")
    assert search("4006381333931") == search("do you have 4006381333931 in stock?") == ["belt"]


def test_any_phrase_keeps_its_limits_and_its_counts(boutique):
    dice = random.Random(7)
    words = [word for cases in FINDS.values() for phrase in cases for word in phrase.split()]
    words += [*"-/%+<½'’\0", "1.2.3", "٣", "ß", "İ", "9" * 30, "free", "with", "to go with"]
    for _ in range(400):
        phrase = " ".join(dice.choices(words, k=dice.randint(1, 7)))
        found = find(Query(phrase, max_price=30000))
        assert all(min(item.price for item in piece.items) <= 30000 for piece in found.pieces)
        assert len({piece.id for piece in found.pieces}) == found.total, phrase
        for color, count in counts(Query(phrase), ["color"])["color"].items():
            assert find(Query(phrase, color=color)).total == count, (phrase, color)


def test_colours_of_an_existing_shop_are_given_families(boutique):
    with changes.changing():
        Variant.objects.filter(color__in=["Garnet", "Fathom"]).update(color_family="")
        Variant.objects.filter(color="Ecru").update(color_family="White")
        Spelling.objects.filter(meaning="Garnet").update(family="")
    import_module("catalog.migrations.0010_color_families").give_families(apps, None)
    families = dict(Variant.objects.values_list("color", "color_family"))
    assert [families[name] for name in ("Garnet", "Fathom", "Ecru")] == ["Red", "Other", "White"]
    assert Spelling.objects.get(meaning="Garnet").family == "Red"
    assert colors.filed_under("Fathom", "new, navy") == "Blue"


@pytest.mark.parametrize(
    ("category", "name", "kind"),
    [
        ("Knitwear", "Shawl Collar Cardigan in Rock", "cardigan"),
        ("Button-Ups", "Oxford Shirt", "button_up"),
        ("Shoes", "Suede Oxford", "oxfords"),
        ("Dresses", "Wrap Skirt", "skirt"),
        ("Coats & Jackets", "Mallory", "outerwear"),
        ("", "Coat with Belt", "coat"),
        ("Abbigliamento", "Gonna a pieghe", "skirt"),
        ("Women", "Chevron", ""),
    ],
)
def test_a_products_kind_comes_from_its_category_and_name(category, name, kind):
    assert kinds.of(category, name) == kind


def test_the_vocabulary_refers_only_to_what_it_has():
    targets = {"best": "kinds", "avoid_kinds": "kinds", "avoid_materials": "materials"}
    targets |= {topic: topic for topic in ("kinds", "colors", "materials")}
    for topic in ("kinds", "colors", "materials", "attributes", "needs"):
        own = dict.fromkeys(("parent", "near", "with", "opposite", "beside"), topic)
        for entry in load(topic).values():
            assert all(entry.label(language) for language in LANGUAGES)
            for field, target in (targets | own).items():
                assert set(entry[field]) <= set(load(target)), (entry.key, field)
