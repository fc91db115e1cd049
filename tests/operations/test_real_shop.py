"""A real shop on SQLite, from set-up to its move to PostgreSQL."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
import requests

from tests.operations.machines import OWNER, SETUP, Browser, Node, eventually
from tests.stylist.loopback import Model
from tests.webmcp.test_checks import token

SITE = "https://shop.example"
PROXIED = {"Host": "shop.example", "X-Forwarded-Proto": "https"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("shop"))
    node.must(*SETUP)
    return node


@pytest.fixture(scope="module")
def behind_tls(shop):
    node = Node(shop.directory, AGENTIA_URL=SITE, AGENTIA_ORIGIN_TRIAL_TOKEN=token()).start("serve")
    try:
        yield node.wait()
    finally:
        node.stop()


def test_behind_a_tls_proxy_cookies_are_secure_and_http_is_redirected(behind_tls):
    page = behind_tls.get("/account/login/", headers=PROXIED)
    assert "Sample House" in page.text
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert page.cookies and all(cookie.secure for cookie in page.cookies)
    plain = behind_tls.get("/cart/", headers={"Host": "shop.example"})
    assert plain.headers["Location"] == f"{SITE}/cart/"


def test_only_the_health_check_answers_to_any_host(behind_tls):
    stranger = {"Host": "other.example.com", "X-Forwarded-Proto": "https"}
    assert behind_tls.get("/", headers=stranger).status_code == 400
    assert behind_tls.get("/healthz", headers={"Host": "web1:8000"}).status_code == 200


def test_a_real_shop_shows_nothing_of_the_demo(behind_tls):
    assert "demo" not in behind_tls.get("/account/login/", headers=PROXIED).text.lower()


def test_the_deployment_check_is_clean(behind_tls):
    assert "no issues" in behind_tls.must("check", "--deploy", "--fail-level=WARNING")


def test_twenty_slow_model_calls_hold_up_no_page(shop):
    model = Model()
    gate = model.gate()
    model.will(*[[gate, "Here you are."]] * 20)
    node = Node(shop.directory, OPENAI_BASE_URL=model.url).start("serve")

    def ask(number):
        return Browser().submit(node, "/stylist/", message=f"A coat, size {number}?").text

    with ThreadPoolExecutor(20) as pool:
        try:
            node.wait()
            replies = pool.map(ask, range(20))
            eventually(lambda: len(model.requests) == 20)
            assert node.get("/products/").status_code == 200
            gate.set()
            assert all("Here you are." in reply for reply in replies)
        finally:
            model.stop()
            node.stop()


def test_the_demo_refuses_a_real_shop(shop):
    done = shop.run("demo", "--port=0")
    assert done.returncode == 1
    assert "holds a real shop" in done.stderr


def test_a_taken_port_is_named(shop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "Choose another with --port"
            in shop.run("serve", "--port", taken.getsockname()[1]).stderr
        )


def test_a_shop_moves_to_postgresql_with_nothing_lost(shop, postgres, tmp_path):
    # The demo's rows stand in for a trading shop's: orders, reviews, a ledger and pictures.
    fill = (
        "from agentia.demo.loading import load; load();"
        "Shop.objects.update(kind='real', name='Sample House')"
    )
    shop.must("shell", "--command", fill)
    before, after = tmp_path / "before.zip", tmp_path / "after.zip"
    shop.must("backup", before)
    moved = Node(tmp_path / "moved", DATABASE_URL=postgres.create("moved"))

    moved.must("restore", before)

    moved.must("backup", after)
    assert contents(after) == contents(before)
    assert len(contents(before)["tables/orders_order.jsonl"]) > 10
    assert "never overwrites" in moved.run("restore", before).stderr
    try:
        moved.start("serve").wait()
        owner = Browser()
        owner.submit(moved, "/account/login/", **OWNER)
        assert "Launch checklist" in owner.get(f"{moved.url}/admin/").text
        # A new row gets a new id.
        added = owner.submit(moved, "/admin/auth/group/add/", name="Stylists")
        assert "was added successfully" in added.text
        picture = next(name for name in contents(before) if name.endswith(".svg"))
        assert requests.get(f"{moved.url}/{picture}", timeout=60).text.startswith("<svg")
    finally:
        moved.stop()


def contents(path):
    with ZipFile(path) as archive:
        return {
            name: sorted(
                json.dumps(json.loads(line), sort_keys=True) for line in archive.open(name)
            )
            if name.endswith((".json", ".jsonl"))
            else archive.read(name)
            for name in archive.namelist()
        }


def test_a_wrong_variable_is_named_without_a_traceback(tmp_path):
    done = Node(tmp_path, AGENTIA_URL="shop.example").run("serve", "--port=0")
    assert done.returncode == 1
    assert done.stderr.startswith("A setting is wrong: AGENTIA_URL")
