"""Collections and designers' pages, made in the admin of a shop that was imported."""

import json
import re

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import shelf
from catalog.models import Brand, Collection, Product, Variant
from catalog.search import membership
from catalog.services import collection_picks, phrases
from catalog.shelf import Shelf
from shop.models import Shop

SHOP = """Handle,Title,Vendor,Type,Tags,Option1 Name,Option1 Value,Option2 Name,Option2 Value,\
Variant Price,Variant Compare At Price,Variant Inventory Tracker,Variant Inventory Qty
slip,Silk Slip Dress,Éloïse & Fils,Women's Dresses,Resort,Size,S,Color,Navy,400,,shopify,2
gown,Velvet Gown,Éloïse & Fils,Women's Dresses,,Size,S,Color,Red,1200,1500,shopify,1
coat,Wool Coat,Sample House,Women's Coats,resort,Size,M,Color,Black,900,,shopify,0
derby,Derby Shoe,Sample House,Men's Shoes,,Size,44,Color,Black,410,,shopify,5
"""
ADMIN = "/admin/catalog/collection/"
PRODUCTS = "/admin/catalog/product/"


@pytest.fixture
def ids(load):
    load(SHOP)
    return dict(Product.objects.values_list("slug", "pk"))


@pytest.fixture
def make(ids, edit):
    def make(*rules, slug="edit", **fields):
        rows = {"rules__TOTAL_FORMS": len(rules)}
        for n, (subject, value, *negated) in enumerate(rules):
            rows |= {f"rules__{n}__subject": subject, f"rules__{n}__value": value}
            rows[f"rules__{n}__negated"] = bool(negated)
        return edit(f"{ADMIN}add/", name="The edit", slug=slug, **rows, **fields)

    return make


def shown(client, url):
    html = client.get(url).text
    return re.findall(r'class="card-name"><a href="[^"]*/products/([\w-]+)/', html)


def page_of(slug="edit"):
    return f"{ADMIN}{Collection.objects.get(slug=slug).pk}/change/"


def test_each_rule_finds_its_pieces(make, client):
    cases = {
        ("brand", "eloise and fils"): {"slip", "gown"},
        ("category", "dress"): {"slip", "gown"},
        ("kind", "shoes"): {"derby"},
        ("tag", "RESORT"): {"slip", "coat"},
        ("tag", "resort", "not"): {"gown", "derby"},
        ("gender", "men"): {"derby"},
        ("color", "navy"): {"slip"},
        ("material", "seta"): {"slip"},
        ("min_price", "1,000.00"): {"gown"},
        ("max_price", "410.00"): {"slip", "derby"},
        ("newest", "2"): {"coat", "derby"},
        ("reduced", ""): {"gown"},
        ("in_stock", "", "not"): {"coat"},
    }
    for n, (rule, wanted) in enumerate(cases.items()):
        assert make(rule, slug=f"c{n}").status_code == 302, rule
        assert set(shown(client, f"/collections/c{n}/")) == wanted, rule


def test_rules_combine_and_the_admin_shows_the_count_and_a_sample(make, edit, owner, client):
    make(("tag", "resort"), ("max_price", "500"))
    assert shown(client, "/collections/edit/") == ["slip"]
    edit(page_of(), match="any")  # the price goes through the form again, and must not change
    assert shown(client, "/collections/edit/") == ["slip", "derby", "coat"]
    html = owner.get(page_of()).text
    assert "3 pieces" in html and "Derby Shoe" in html and 'value="500.00"' in html


def test_a_wrong_rule_is_refused_with_the_reason(make):
    wrong = [("brand", "Sampel House"), ("max_price", "cheap"), ("tag", ""), ("reduced", "no")]
    errors = make(*wrong).context["inline_admin_formsets"][0].formset.errors
    assert all(row["value"] for row in errors) and "Sample House" in errors[0]["value"][0]
    assert not Collection.objects.exists()


def test_a_collection_follows_its_pieces_and_costs_no_query_of_its_own(
    make, client, monkeypatch, django_assert_max_num_queries
):
    make(("max_price", "500"))
    pk = Collection.objects.get().pk
    assert shown(client, "/collections/edit/") == ["slip", "derby"]
    variant = Variant.objects.get(product__slug="slip")
    variant.price = 60000
    variant.save()
    assert shown(client, "/collections/edit/") == ["derby"]
    with CaptureQueriesContext(connection) as of_the_listing:
        client.get("/products/?sortBy=newest")
    with django_assert_max_num_queries(len(of_the_listing)):
        assert shown(client, "/collections/edit/?sortBy=newest") == ["derby"]
    for is_behind in (False, True):
        monkeypatch.setattr(Shelf, "is_behind", is_behind)
        pieces = shelf.current().named(["slip", "derby"]).values()
        assert [membership.contains(pk, piece) for piece in pieces] == [False, True]


def test_picks_are_added_ordered_and_taken_out(ids, make, edit, owner, client):
    make(("kind", "shoes"), new_picks=[ids["gown"], ids["slip"]])
    assert shown(client, "/collections/edit/") == ["gown", "slip", "derby"]
    opened, pk = f"{ids['gown']} {ids['slip']}", Collection.objects.get().pk
    action = {"action": "add_to_collection", "_selected_action": [ids["coat"], ids["gown"]]}
    assert "You have chosen 2 products" in owner.post(PRODUCTS, action).text
    owner.post(PRODUCTS, action | {"collection": pk})
    # A form that was opened before the coat was added reorders the others, and keeps the coat.
    edit(page_of(), picks=[ids["slip"], ids["gown"]], picks_opened=opened)
    assert shown(client, "/collections/edit/") == ["slip", "gown", "coat", "derby"]
    edit(page_of(), picks=opened.split(), picks_opened=opened)  # she moved nothing
    assert shown(client, "/collections/edit/")[:2] == ["slip", "gown"]
    edit(page_of(), picks_removed=[ids["slip"]], sort_by="price_asc")
    assert shown(client, "/collections/edit/") == ["derby", "gown", "coat"]
    assert owner.get(f"{PRODUCTS}?picked={pk}").context["cl"].result_count == 2
    owner.post(PRODUCTS, action | {"action": "remove_from_collection", "collection": pk})
    assert shown(client, "/collections/edit/") == ["derby"]
    owner.post(PRODUCTS, action | {"collection": "", "new_name": "Été 2027"})
    assert set(shown(client, "/collections/ete-2027/")) == {"coat", "gown"}
    assert Group.objects.get(name="Manager").permissions.filter(codename="add_collection")


def test_filters_sorting_and_pages_stay_within_it(ids, make, client, monkeypatch):
    monkeypatch.setattr("catalog.views.listing.PER_PAGE", 2)
    make(("gender", "women"), description="For <b>warm</b> nights.")
    collection_picks.add(Collection.objects.get(), [ids["gown"]])
    pages = [shown(client, f"/collections/edit/?page={n}") for n in (1, 2)]
    assert pages == [["gown", "slip"], ["coat"]]
    assert shown(client, "/collections/edit/?color=Black") == ["coat"]
    assert shown(client, "/collections/edit/?q=black") == ["coat"]
    assert shown(client, "/collections/edit/?sortBy=price_asc") == ["slip", "gown"]
    main = client.get("/collections/edit/").text.partition("<main")[2].partition("</main")[0]
    assert 'href="/collections/edit/?page=2"' in main and "/products/?" not in main
    assert 'action="/collections/edit/"' in main and "For &lt;b&gt;warm" in main
    assert (
        'href="/collections/edit/?color=Red"' in client.get("/filters/color/?collection=edit").text
    )
    for asked, canonical in {"?page=2": "?page=2", "?gender=Women&page=2": ""}.items():
        html = client.get(f"/collections/edit/{asked}").text
        assert f'rel="canonical" href="http://testserver/collections/edit/{canonical}"' in html


def test_search_engines_find_them_in_each_language(make, client):
    make(("reduced", ""), description="Less, for now.")
    make(slug="empty")
    shop = Shop.objects.get()
    shop.other_languages = ["it"]
    shop.save()
    phrases.save({("it", "The edit"): "La selezione", ("it", "Less, for now."): "Meno, per ora."})
    html = client.get("/it/collections/edit/").text
    assert "<h1>La selezione</h1>" in html and 'content="Meno, per ora."' in html
    assert 'property="og:title" content="La selezione"' in html
    assert 'hreflang="en" href="http://testserver/collections/edit/"' in html
    graph = json.loads(re.search(r'ld\+json">(.*?)</script>', html)[1])
    assert (graph["@type"], graph["name"]) == ("CollectionPage", "La selezione")
    assert [item["name"] for item in graph["mainEntity"]["itemListElement"]] == ["Velvet Gown"]
    sitemap = client.get("/sitemap.xml").text
    for path in ("/it/collections/edit/", "/designers/", "/designers/eloise-fils/"):
        assert f"<loc>http://testserver{path}</loc>" in sitemap
    assert "/collections/empty/" not in sitemap


def test_old_addresses_lead_to_the_pages(make, edit, client):
    def lands(url):
        return client.get(url, follow=True).redirect_chain[-1][0]

    assert lands("/collections/sale") == "/products/?reduced=on"
    make(("reduced", ""), slug="sale")
    edit(page_of("sale"), slug="Last-Chance")
    for old in ("sale", "sale/", "sale/silk", "last-chance", "LAST-CHANCE/"):
        assert lands(f"/collections/{old}") == "/collections/last-chance/", old
    assert lands("/en-gb/collections/sale") == "/collections/last-chance/"
    assert lands("/collections/last-chance/products/gown") == "/products/gown/"
    assert lands("/collections/vendors?q=%C3%89lo%C3%AFse+%26+Fils") == "/designers/eloise-fils/"
    assert make(slug="vendors").status_code == 200
    edit(page_of("last-chance"), published=False)
    assert lands("/collections/last-chance/").startswith("/products/")


def test_designers_keep_their_addresses_through_renames_and_merges(make, load, edit, owner, client):
    make(("brand", "Sample House"))
    assert shown(client, "/designers/eloise-fils/") == ["slip", "gown"]
    assert 'href="/designers/eloise-fils/"' in client.get("/products/slip/").text
    house, eloise = (Brand.objects.get(slug=slug) for slug in ("sample-house", "eloise-fils"))
    edit(f"/admin/catalog/brand/{house.pk}/change/", slug="house", description="Since last year.")
    load("Handle,Title,Vendor,Variant Price\nhat,Hat,House,9\ncap,Cap,東京,9\nbag,Bag,+++,9\n")
    index = client.get("/designers/").text.partition("<main")[2].partition("</main")[0]
    slugs = ["untitled", "eloise-fils", "house-2", "house", "%E6%9D%B1%E4%BA%AC"]
    assert re.findall(r'href="/designers/(.+?)/"', index) == slugs
    assert shown(client, "/designers/東京/") == ["cap"]
    merge = {"action": "merge", "_selected_action": [house.pk, eloise.pk], "keep": eloise.pk}
    owner.post("/admin/catalog/brand/", merge)
    for old in ("house", "sample-house"):
        assert client.get(f"/designers/{old}/").url == "/designers/eloise-fils/"
    assert "Since last year." in client.get("/designers/eloise-fils/").text
    assert len(shown(client, "/collections/edit/")) == 4
    assert client.get("/designers/nobody/").status_code == 404


def test_agents_list_search_and_open_one(make, shopper):
    def found(result):
        return [product["productId"] for product in result["products"]]

    def on_page(tool, **arguments):
        headers = {"Referer": "http://testserver/collections/edit/"}
        url = f"/webmcp/tools/{tool}"
        reply = shopper.client.post(url, arguments, "application/json", headers=headers)
        return reply.json()["result"]

    make(("gender", "women"))
    assert found(shopper.call("search_products", collection="the edit")) == ["slip", "gown", "coat"]
    assert found(shopper.call("search_products", collection="edit", query="black")) == ["coat"]
    assert "edit" in shopper.call("search_products", collection="edti")["message"]
    assert shopper.call("navigate_to_page", page="home")["collections"] == ["edit"]
    opened = shopper.call("navigate_to_page", page="products", collection="Sample House")
    assert (opened["url"], opened["total"]) == ("/designers/sample-house/", 2)
    context = on_page("get_page_context")
    assert (context["page"], context["title"]) == ("collection", "The edit")
    assert found(on_page("filter_listing", color="Black")) == ["coat"]
