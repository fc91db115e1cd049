import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentia.storefront.redirects.models import Redirect
from catalog.models import Policy, Product

HEADER = "Redirect from,Redirect to\n"


def test_the_usual_old_addresses_lead_to_their_pages(load, client):
    load()
    Policy.objects.create(slug="returns", title="Returns", body="Thirty days.")
    for old, new in {
        "/products/derby": "/products/derby/",
        "/collections/spring/products/derby?variant=1": "/products/derby/",
        "/en-gb/products/derby": "/products/derby/",
        "/product/derby/": "/products/derby/",
        "/collections/all": "/products/",
        "/collections/womens-dresses": "/products/?gender=Women&category=Dresses",
        "/collections/sample-house": "/designers/sample-house/",
        "/collections/vendors?q=Sample Cobbler": "/designers/sample-cobbler/",
        "/collections/silk": "/products/?q=silk",
        "/collections/unheard-of": "/products/",
        "/pages/returns": "/policies/returns/",
        "/policies/refund-policy": "/policies/returns/",
    }.items():
        assert client.get(old, follow=True).redirect_chain[-1] == (new, 301), old
    for missing in ("/pages/nothing", "/products/sample-swatch/", "/%00", "/%2F[x"):
        assert client.get(missing, follow=True).status_code == 404


def test_listed_redirects_hold_only_where_there_is_no_page(load, client):
    load()
    text = f"{HEADER}/products/Old-Derby,/products/derby\n/products/derby,/cart/\n"
    assert "2 new" in load(text, command="import_redirects")
    assert "0 new" in load(text, command="import_redirects")
    assert client.get("/products/old-derby/?utm=1")["Location"] == "/products/derby"
    assert client.get("/products/old-derby", follow=True).request["PATH_INFO"] == "/products/derby/"
    with CaptureQueriesContext(connection) as queries:
        assert client.get("/products/derby/").status_code == 200
    assert not [query for query in queries if "redirect" in query["sql"]]


def test_bad_redirects_are_all_named(load):
    with pytest.raises(CommandError) as refused:
        load(f"{HEADER}/a,/b\n/b,/a/\n/c,javascript:x\n/d,/\n", command="import_redirects")
    places = [line.partition(":")[0] for line in str(refused.value).splitlines()[1:]]
    assert places == [f"Row {n}, Redirect to" for n in (2, 3, 4)]
    assert not Redirect.objects.exists()


def test_staff_upload_and_edit_redirects(owner, edit):
    file = SimpleUploadedFile("redirects.csv", f"{HEADER}/a,/b\n".encode())
    owner.post("/admin/redirects/redirect/import/", {"file": file})
    assert "leads back" in edit("/admin/redirects/redirect/add/", old="/B/", new="/a").text
    assert list(Redirect.objects.values_list("old", "new")) == [("/a", "/b")]


def test_former_slugs_lead_to_the_present_one_until_they_are_used_again(load, edit, client):
    load()
    derby = Product.objects.get(slug="derby")
    for slug in ("gibson", "derby", "Blücher", "oxford"):
        edit(f"/admin/catalog/product/{derby.pk}/change/", slug=slug)
    for old in ("/products/derby/", "/products/gibson", "/products/Blücher/", "/product/derby/"):
        assert client.get(old, follow=True).redirect_chain[-1] == ("/products/oxford/", 301), old
    Product.objects.create(slug="gibson", name="Draft", published=False)
    assert client.get("/products/gibson/").status_code == 404
    assert client.get("/products/%00/").status_code == 404


def test_a_policys_former_slug_leads_to_it(edit, client):
    policy = Policy.objects.create(slug="returns", title="Returns", body="Thirty days.")
    edit(f"/admin/catalog/policy/{policy.pk}/change/", slug="exchanges")
    for old in ("/policies/returns/", "/policies/refund-policy"):
        assert client.get(old, follow=True).redirect_chain[-1] == ("/policies/exchanges/", 301)
