import pytest
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from agentia.accounts import signin
from agentia.accounts.models import User
from agentia.staff.dashboard.groups import GROUPS, create_groups
from cart.models import ShippingZone, TaxRate
from catalog.models import Brand, Category, Product, Variant
from orders.models import Order
from tests.helpers import Agent, assert_accessible


@pytest.fixture
def owner(db):
    User.objects.create_superuser("owner@example.com")
    return Agent().sign_in("owner@example.com").client


def order(total, status="PROCESSING", **fields):
    amounts = {"subtotal": total, "total": total, "currency": "USD"}
    return Order.objects.create(status=status, country="US", **amounts, **fields)


def colleague(group):
    User.objects.create_user("colleague@example.com", is_staff=True).groups.set(
        Group.objects.filter(name=group)
    )
    return Agent().sign_in("colleague@example.com").client


def test_low_stock_is_what_is_tracked_and_on_sale(owner):
    coat = Product.objects.create(slug="coat", name="Coat")
    draft = Product.objects.create(slug="draft", name="Draft", published=False)
    Variant.objects.create(product=draft, price=1)
    for size, stock, tracked in [("S", 3, True), ("M", 4, True), ("L", 0, False), ("XL", 0, True)]:
        Variant.objects.create(product=coat, option1=size, stock=stock, tracked=tracked, price=1)
    assert [str(v) for v in owner.get("/admin/").context["low_stock"].first] == ["XL", "S"]
    listed = owner.get("/admin/catalog/variant/?level=low&product__published__exact=1")
    assert [str(v) for v in listed.context["cl"].result_list] == ["XL", "S"]


@pytest.mark.parametrize("model", [Brand, Category])
def test_a_grouping_counts_its_products(owner, model):
    name = model._meta.model_name
    full, empty = (model.objects.create(name=name) for name in ("Full", "Empty"))
    for slug in ("coat", "cape"):
        Product.objects.create(slug=slug, name=slug, **{name: full})
    rows = owner.get(f"/admin/catalog/{name}/?o=-2").context["cl"].result_list
    assert [(row, row.held) for row in rows] == [(full, 2), (empty, 0)]


def test_the_checklist_ticks_itself_and_its_links_open(owner):
    before = owner.get("/admin/").context["steps_done"]
    TaxRate.objects.create(percent=0)
    home = owner.get("/admin/")
    assert home.context["steps_done"] == before + 1
    for step in filter(lambda step: step.page, home.context["steps"]):
        assert owner.get(reverse(step.page), follow=True).status_code == 200


def test_the_home_makes_no_more_queries_for_more_orders(owner, django_assert_num_queries):
    order(1)
    owner.get("/admin/")
    with CaptureQueriesContext(connection) as few:
        owner.get("/admin/")
    count = len(few)
    for _ in range(20):
        order(1)
    with django_assert_num_queries(count):
        owner.get("/admin/")


def test_staff_see_only_the_figures_that_they_may(db):
    page = colleague("Merchandiser").get("/admin/").text
    assert "Low stock" in page
    assert "Today’s sales" not in page
    assert "Launch checklist" not in page


@pytest.mark.parametrize(
    ("group", "allowed", "refused"),
    [
        ("Manager", "cart/taxrate/add", "auth/group/add"),
        ("Merchandiser", "catalog/product/add", "orders/order"),
        ("Fulfilment", "orders/order", "cart/coupon/add"),
        ("Client care", "accounts/user", "accounts/user/add"),
    ],
)
def test_each_group_opens_its_own_doors(db, group, allowed, refused):
    client = colleague(group)
    assert client.get(f"/admin/{allowed}/").status_code == 200
    assert client.get(f"/admin/{refused}/").status_code == 403


def test_an_owners_changes_to_a_group_outlast_a_migration(db):
    Group.objects.get(name="Manager").permissions.clear()
    create_groups()
    assert Group.objects.count() == len(GROUPS)
    assert not Group.objects.get(name="Manager").permissions.exists()


def test_the_admin_signs_in_and_out_through_the_shop(owner):
    token = owner.cookies[signin.COOKIE].value
    owner.post("/admin/logout/")
    owner.cookies[signin.COOKIE] = token
    landed, _ = owner.get("/admin/", follow=True).redirect_chain[-1]
    assert landed == "/account/login/?next=%2Fadmin%2F"


def test_every_list_opens(staff):
    for model in admin.site._registry:
        path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        assert staff.client.get(path, follow=True).status_code == 200, path


def test_the_admin_is_accessible_and_fits_a_phone(open_page, live_server):
    page = open_page(viewport={"width": 390, "height": 800})
    token = signin.issue_token(User.objects.get(email="staff@example.com"))
    page.context.add_cookies([{"name": signin.COOKIE, "value": token, "url": live_server.url}])
    page.goto("/admin/")
    page.get_by_text("Launch checklist").click()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.goto("/admin/cart/coupon/add/")
    page.get_by_label("Starts: time").fill("09:00")
    page.goto(f"/admin/cart/shippingzone/{ShippingZone.objects.get().pk}/change/")
    page.get_by_label("Delete").first.check()
