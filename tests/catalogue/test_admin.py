import pytest
from axe_playwright_python.sync_playwright import Axe
from django.apps import apps
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from catalog.models import (
    BulkJob,
    Category,
    CollectionPick,
    CollectionRule,
    DiscountPeriod,
    PastRate,
    PricePeriod,
    Product,
    Review,
    Spelling,
    StagedEdit,
    StockMove,
    Variant,
)
from catalog.models.slugs import FormerSlug
from catalog.models.vectors import ProductVector, VectorSpace, WordVector
from catalog.services import stock
from shop.models import Shop
from tests.helpers import BLOUSE, Agent

ROOT = "/admin/catalog"


def change_url(row):
    return f"{ROOT}/{row._meta.model_name}/{row.pk}/change/"


def act(client, action, rows, **more):
    data = {"action": action, "_selected_action": [row.pk for row in rows], **more}
    return client.post(f"{ROOT}/{rows[0]._meta.model_name}/", data, follow=True)


def found(shopper, **filters):
    return {piece["productId"] for piece in shopper.call("filter_apparel", **filters)["products"]}


def test_every_model_has_a_list_and_a_page(demo, load, owner):
    load()
    for model in set(apps.get_app_config("catalog").get_models()) - {
        FormerSlug,
        CollectionPick,
        CollectionRule,
        BulkJob,
        StagedEdit,
        DiscountPeriod,
        PastRate,
        PricePeriod,
        ProductVector,
        VectorSpace,
        WordVector,
    }:
        url = f"{ROOT}/{model._meta.model_name}/?q=a"
        owner.get(url, follow=True)  # the first visit also fills the process's caches
        with CaptureQueriesContext(connection) as queries:
            listed = owner.get(url, follow=True)
        assert (listed.status_code, len(queries) < 20) == (200, True), model
        if row := model.objects.first():
            assert owner.get(change_url(row)).status_code == 200


def test_a_product_is_found_by_its_words_or_by_a_sku_within_the_filters(demo, owner):
    def listed(**query):
        return [row.slug for row in owner.get(f"{ROOT}/product/", query).context["cl"].result_list]

    variant = Variant.objects.get(product__slug="garnet-silk-bow-blouse", size="M")
    assert listed(q="bow garn") == listed(q=f" {variant.sku} ") == [variant.product.slug]
    assert listed(q=variant.sku, gender__exact="Men") == []
    assert len(listed(q=" ")) == 50


def test_a_new_product_goes_on_sale_with_its_opening_stock(edit, shopper):
    variant = {"option1": "x-large", "option2": "Olive", "price": "19.99", "opening_stock": 4}
    fields = {f"variants__0__{name}": value for name, value in variant.items()}
    edit(f"{ROOT}/product/add/", name="Parka", slug="parka", option2_name="Colour", **fields)
    assert found(shopper, size="XL", color="Green", maxPrice=20) == {"parka"}
    assert list(StockMove.objects.values_list("change", "reason")) == [(4, "received")]


def test_a_product_needs_a_variant(edit):
    assert edit(f"{ROOT}/product/add/", name="Parka", slug="parka").status_code == 200
    assert not Product.objects.exists()


def test_saving_keeps_the_demos_own_colour_families(demo, edit):
    jeans = Variant.objects.filter(color_family="Indigo").first().product
    edit(change_url(jeans), variants__0__option1="24", variants__0__price="99")
    assert set(jeans.variants.values_list("color_family", flat=True)) == {"Indigo"}
    assert jeans.variants.get(size="24").price == 9900


def test_stock_is_adjusted_with_a_reason_and_never_below_zero(load, owner):
    load()
    medium = Variant.objects.get(sku="0012")
    steps = [("received", 5, 8), ("damaged", 2, 6), ("damaged", 7, 6), ("counted", 1, 1)]
    for reason, quantity, expected in steps:
        data = {"variant": medium.pk, "reason": reason, "quantity": quantity, "note": "Note"}
        page = owner.post(f"{ROOT}/stockmove/add/", data, follow=True)
        medium.refresh_from_db()
        assert medium.stock == expected
        assert ("has only 6 left" in page.text) == (quantity == 7)
    assert medium.moves.filter(by__email="owner@example.com").count() == 3
    assert not list(stock.discrepancies())
    assert owner.post(f"{ROOT}/stockmove/{medium.moves.first().pk}/delete/").status_code == 403


def test_a_product_is_deleted_with_its_ledger(load, owner):
    load()
    pk = Product.objects.get(slug="wrap-dress").pk
    owner.post(f"{ROOT}/product/{pk}/delete/", {"post": "yes"})
    assert not Product.objects.filter(pk=pk).exists()


def test_corrections_show_at_once_and_survive_the_next_import(load, edit, owner, shopper):
    load()
    edit(change_url(Spelling.objects.get(written="Fathom")), meaning="Deep Sea", family="Green")
    shoes, dresses = Category.objects.get(name="Shoes"), Category.objects.get(name="Dresses")
    edit(f"{ROOT}/spelling/add/", kind="size", written="44", meaning="EU 44", category=shoes.pk)
    edit(change_url(Product.objects.get(slug="derby")), gender="Women")
    edit(change_url(dresses), name="Gowns")
    for _ in range(2):
        assert found(shopper, color="Green", category="Gowns") == {"column-dress"}
        assert found(shopper, gender="Women", size="EU 44") == {"derby"}
        assert "0 new, 0 changed, 4 unchanged" in load()
    edit(f"{ROOT}/synonym/add/", words="derby, gibson")
    assert shopper.call("search_products", query="gibson")["total"] == 1


def test_merged_categories_stay_merged(load, owner, shopper):
    load()
    rows = list(Category.objects.all())
    assert "Choose the name to keep" in act(owner, "merge", rows).text
    act(owner, "merge", rows, keep=rows[0].pk)
    load()
    assert Category.objects.get().name == "Dresses"
    assert len(found(shopper, category="Dresses")) == 3


def test_publishing_leaves_out_what_has_no_price(load, owner):
    load()
    rows = list(Product.objects.all())
    act(owner, "unpublish", rows)
    assert "Left out 1" in act(owner, "publish", rows).text
    assert Product.objects.get(published=False).slug == "sample-swatch"
    assert b"Derby Shoe" in b"".join(act(owner, "export", rows).streaming_content)


def test_moderation_recounts_the_rating(demo, owner):
    product = Review.objects.first().product
    reviews = list(product.reviews.all())
    for action, count in (("hide", 0), ("show", len(reviews)), ("delete_selected", 0)):
        act(owner, action, reviews, post="yes")
        product.refresh_from_db()
        assert product.review_count == count


def test_the_currency_is_fixed_once_there_are_prices(load, edit):
    url = f"/admin/shop/shop/{Shop.objects.get_or_create()[0].pk}/change/"
    edit(url, currency="EUR")
    load()
    edit(url, currency="JPY", name="Sample Boutique")
    assert Shop.objects.values_list("name", "currency").get() == ("Sample Boutique", "EUR")


def upload(client, text):
    file = SimpleUploadedFile("products.csv", text.encode())
    return client.post(f"{ROOT}/productimport/add/", {"file": file}, follow=True)


def test_an_upload_is_previewed_then_imported_once(owner, sample):
    preview = upload(owner, sample)
    assert "4 new" in preview.text and "Negative stock (-2)" in preview.text
    assert not Product.objects.exists()
    for _ in range(2):
        assert "4 new" in owner.post(preview.request["PATH_INFO"], follow=True).text
    assert Product.objects.count() == 4


def test_a_bad_upload_names_its_rows_as_text(owner, sample):
    page = upload(owner, sample.replace("295.00", "<b>")).text
    assert "6 Variant Price “&lt;b&gt;” is not an amount" in " ".join(strip_tags(page).split())


@pytest.mark.parametrize("granted", [[], ["view_productimport", "add_productimport"]])
def test_importing_needs_the_right_to_change_products(owner, sample, django_user_model, granted):
    path = upload(owner, sample).request["PATH_INFO"]
    clerk = django_user_model.objects.create_user("clerk@example.com", "unused", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__in=granted))
    client = Agent().sign_in(clerk.email).client
    assert (upload(client, sample).status_code, client.post(path).status_code) == (403, 403)


def test_a_size_is_added_in_the_browser(page):
    page.goto("/account/login/?next=/admin/catalog/productimport/add/")
    page.get_by_role("main").get_by_label("mail").fill("staff@example.com")
    page.get_by_role("main").get_by_label("Password").fill("password123")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Preview").wait_for()
    page.goto(change_url(Product.objects.get(slug=BLOUSE)))
    # Preloading would copy the admin's imported styles inline, which the policy refuses.
    assert Axe().run(page, options={"preload": False}).violations_count == 0
    page.get_by_text("Add another Variant").click()
    for name, value in (("option1", "2XL"), ("price", "185"), ("opening_stock", "2")):
        page.locator(f"#id_variants-5-{name}").fill(value)
    page.get_by_role("button", name="Save", exact=True).first.click()
    page.get_by_text("was changed successfully").wait_for()
    assert Variant.objects.get(product__slug=BLOUSE, size="XXL").stock == 2
