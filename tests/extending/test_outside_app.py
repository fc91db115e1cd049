"""The manual's apps and theme, from its own text, in a real shop under the real server."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.helpers import call, tool_names
from tests.manual import add_to, first_example, write_examples
from tests.operations.machines import OWNER, SETUP, Browser, Node
from tests.stylist.loopback import Model, use

CARE = {"success": True, "care": "Dry clean only"}
ICON = '<svg xmlns="http://www.w3.org/2000/svg"><title>Our own</title></svg>'
PAGES = """
from django.http import HttpResponse
from django.urls import path

urlpatterns = [
    path("admin/care-report/", lambda request: HttpResponse("Our report")),
    path("<slug:slug>/", lambda request, slug: HttpResponse(f"Our page {slug}")),
]
"""
PRIVACY = """
def export(user): return {"orders": ["Mending"]}
def erase(user): pass
"""
STOCK = """
from catalog.models import Product, Variant
coat = Product.objects.create(slug="coat", name="Coat", care="Dry clean only", published=True)
Variant.objects.create(product=coat, sku="COAT", size="M", price=50000)
"""


@pytest.fixture(scope="module")
def model():
    model = Model()
    yield model
    model.stop()


@pytest.fixture(scope="module")
def node(tmp_path_factory, model):
    own = tmp_path_factory.mktemp("own")
    write_examples("docs/extending.md", own)
    example = first_example("docs/adding-a-tool.md")
    add_to(own / "care/tools.py", example)
    grouped = example.replace("form=CareForm", 'form=CareForm, group="product"')
    add_to(own / "care/tools.py", grouped.replace("get_care_advice", "get_care_here"))
    add_to(own / "care/urls.py", PAGES)
    add_to(own / "care/privacy.py", PRIVACY)
    add_to(own / "theme/static/favicon.svg", ICON)
    for app in ("boutique", "care"):
        add_to(own / app / "__init__.py", "")
    node = Node(
        tmp_path_factory.mktemp("shop"),
        PYTHONPATH=str(own),
        AGENTIA_APPS="boutique, care,",
        AGENTIA_THEME_DIR=str(own / "theme"),
        OPENAI_BASE_URL=f"{model.url}/v1",
    )
    node.must("makemigrations", "boutique")  # it runs the system checks too
    node.must(*SETUP)
    node.must("shell", "-c", STOCK)
    yield node.start("serve").wait()
    node.stop()


@pytest.fixture
def tab(node, launch):
    with launch("--enable-features=WebMCP").new_context(base_url=node.url) as browser:
        yield browser.new_page()


def test_a_browsers_agent_calls_the_tool_on_any_page(tab):
    for path in ("/", "/cart/", "/enquiries/"):
        tab.goto(path)
        assert call(tab, "get_care_advice", productId="coat") == CARE
        assert "get_care_here" not in tool_names(tab)
    tab.goto("/products/coat/")
    assert call(tab, "get_care_here", productId="coat") == CARE


def test_a_remote_agent_calls_the_tool(node):
    params = {"name": "get_care_advice", "arguments": {"productId": "coat"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    assert (
        Browser().post(f"{node.url}/mcp", json=body).json()["result"]["structuredContent"] == CARE
    )


def test_the_stylist_calls_the_tool(node, model):
    model.will(use("get_care_advice", productId="coat"), "Have it dry cleaned.")
    browser = Browser()
    browser.get(node.url)
    message = {"message": "How do I wash it?", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert "dry cleaned" in browser.post(f"{node.url}/stylist/message", message).text
    assert "get_care_advice" in json.dumps(model.requests[0]["tools"])
    assert model.results == [{"tool_result": CARE}]


def test_a_tool_acts_for_the_shopper_and_the_apps_page_shows_it(node, tab):
    tab.goto("/")
    assert call(tab, "ask_boutique", text="A green cape")["success"]
    tab.goto("/enquiries/")
    expect(tab.locator(".enquiries")).to_contain_text("A green cape")
    expect(tab.locator(".enquiries")).to_have_css("padding-top", "64px")
    assert "A green cape" not in node.get("/enquiries/").text


def test_the_apps_rows_are_in_the_admin_and_in_a_persons_data(node):
    owner = Browser()
    owner.submit(node, "/account/login/", **OWNER)
    owner.call(node, "ask_boutique", text="A red scarf")
    assert "A red scarf" in owner.get(f"{node.url}/admin/boutique/enquiry/").text
    data = owner.get(f"{node.url}/account/data/").json()
    assert [enquiry["text"] for enquiry in data["enquiries"]] == ["A red scarf"]
    assert json.loads(data["tool_calls"][0]["arguments"]) == {"text": "A red scarf"}
    assert (data["orders"], data["care.orders"]) == ([], ["Mending"])


def test_the_shops_addresses_win_over_an_apps(node):
    assert node.get("/our-story/").text == "Our page our-story"
    assert node.get("/admin/care-report/").text == "Our report"
    assert "Our page" not in node.get("/cart/").text
    for path in ("/admin/", "/admin/orders/order/", "/admin/no/such/page/"):
        assert "login" in node.get(path).headers["Location"]


def test_the_check_names_what_would_break_the_shop(tmp_path):
    add_to(tmp_path / "blog/privacy.py", "def export(user): return {}")
    add_to(tmp_path / "blog/upkeep.py", "def main(): pass")
    add_to(tmp_path / "blog/urls.py", PAGES + 'urlpatterns += [path("blog/", print, name="home")]')
    done = Node(tmp_path / "shop", PYTHONPATH=str(tmp_path), AGENTIA_APPS="blog").run("check")
    assert done.returncode == 1
    assert "blog.privacy has no function erase()" in done.stderr
    assert "blog.upkeep has no function run()" in done.stderr
    assert "blog.urls and agentia.storefront.urls both have a URL named 'home'" in done.stderr


def test_the_apps_upkeep_runs(node):
    with closing(sqlite3.connect(node.directory / "shop.sqlite3", 60, isolation_level=None)) as db:
        old = "(visitor, text, asked_at) VALUES ('', 'Old', '2001-01-01')"
        db.execute(f"INSERT INTO boutique_enquiry {old}")
        node.must("shell", "-c", "from agentia.operations import scheduler; scheduler.run()")
        assert not db.execute("SELECT 1 FROM boutique_enquiry WHERE text = 'Old'").fetchall()


def test_the_themes_templates_extend_the_shops(tab):
    tab.goto("/products/")
    expect(tab.get_by_role("link", name="Coat").first).to_be_visible()
    expect(tab.get_by_text("Made in our own workshop")).to_have_css("font-size", "12px")


def test_the_themes_static_file_replaces_the_shops_under_a_hashed_name(node):
    address = re.search(r"/static/favicon\.\w{12}\.svg", node.get("/").text)[0]
    assert node.get(address).text == ICON


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("AGENTIA_APPS", "bootique", "'bootique', which Python cannot find"),
        ("AGENTIA_APPS", "json.missing.app", "which Python cannot find"),
        ("AGENTIA_APPS", "./boutique", "which Python cannot find"),
        ("AGENTIA_APPS", "shop", "which the shop has already"),
        ("AGENTIA_THEME_DIR", "no-such-theme", "holds templates/ or static/"),
    ],
)
def test_a_wrong_name_gets_a_clear_error(tmp_path, variable, value, words):
    done = Node(tmp_path, **{variable: value}).run("check")
    assert done.returncode == 1
    assert done.stderr.startswith(f"A setting is wrong: {variable}") and words in done.stderr


def test_the_check_names_the_faults_of_a_theme(tmp_path):
    folder = tmp_path / "theme/templates"
    head = "{% block head %}{% static '/gone.css' %}{% static name %}{% endblock %}"
    add_to(folder / "base.html", '{% extends "base.html" %}' + head)
    add_to(folder / "catalog/card.html", "{% block details %}")
    add_to(folder / "icons.html", "{% static 'favicon.svg#top' %}{% static 'gone.svg' %}")
    (folder / "accents.txt").write_bytes("é".encode("cp1252"))
    done = Node(tmp_path / "shop", AGENTIA_THEME_DIR=str(folder.parent)).run("check")
    assert done.returncode == 1 and "identified 4 issues" in done.stderr
    assert "base.html: (agentia.E003) There is no static file '/gone.css'" in done.stderr
    assert "card.html: (agentia.E003) Unclosed tag on line 1" in done.stderr
    assert "accents.txt: (agentia.E003) Save this template as UTF-8" in done.stderr


def test_a_backup_says_when_it_lacks_an_apps_data(node, tmp_path):
    node.must("backup", tmp_path / "whole.zip")
    done = Node(node.directory).run("backup", tmp_path / "part.zip")
    assert done.returncode == 1 and "lacks the data of boutique" in done.stderr
    assert (tmp_path / "part.zip").exists()
