"""A shop made by release 0.1.0 opens whole. Its backup has sample rows in every table.

A restore first builds that release's own tables and then migrates them, as an upgrade does.
"""

import json
import zipfile
from pathlib import Path

import pytest

from tests.operations.machines import OWNER, Browser, Node, eventually

BACKUP = Path(__file__).with_name("format-1.zip")
GUEST_ORDER = "/account/orders/VE8ZB-PQUAP/?key=ouNu2dWttltYEDdPPaBANBVagU-uw7iJFsZzoeHZRn8"
FITTING = "/fitting/FNDU35SCRWMS:yVU-pnDrYSJK8PUQ8hT-Kd3xElR7dTNnOjDH6lggtXE/"
MEMBERS_ORDER = "C7G6P-5F42L"

MOVED_TABLES = {"catalog_shop": "shop_shop", "catalog_change": "shop_change"}
TRACKING = ("carrier", "tracking_number", "tracking_url")


def as_migrated(table, row):
    """The row with the changes that migrations make on purpose."""
    if table == "accounts_user":
        return row | {"email": row["email"].replace("xn--strae-oqa", "straße")}
    if table in ("orders_order", "orders_returnrequest"):  # their parcels have the tracking now
        return row | {name: None for name in TRACKING if name in row}
    if table == "stylist_usage":  # each row is the whole shop's now
        return row | {"who": None}
    if table == "django_content_type" and f"{row['app_label']}_{row['model']}" in MOVED_TABLES:
        return row | {"app_label": "shop"}
    if table == "django_tasks_database_dbtaskresult":
        return row | {"task_path": row["task_path"].replace("catalog.mail", "shop.mail")}
    return row


def contents(path):
    """A backup's rows by table, and its other files by name."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    tables = {
        Path(name).stem: [json.loads(line) for line in files.pop(name).splitlines()]
        for name in list(files)
        if name.startswith("tables/")
    }
    return tables, files


@pytest.fixture(scope="module", params=["SQLite", "PostgreSQL"])
def shop(request, tmp_path_factory):
    variables = {}
    if request.param == "PostgreSQL":
        variables["DATABASE_URL"] = request.getfixturevalue("postgres").create("upgraded")
    node = Node(tmp_path_factory.mktemp("upgraded"), **variables)
    node.must("restore", BACKUP)
    node.must("backup", node.directory / "upgraded.zip")
    yield node.start("serve").wait()
    node.stop()


def signed_in(shop, email):
    browser = Browser()
    browser.submit(shop, "/account/login/", email=email, password=OWNER["password"])
    return browser


def test_every_row_and_picture_is_still_there(shop):
    before, files = contents(BACKUP)
    after, kept_files = contents(shop.directory / "upgraded.zip")
    for table, rows in before.items():
        assert rows, f"{table} has no sample"
        kept = [
            {name: row.get(name) for name in rows[0]}
            for row in after[MOVED_TABLES.get(table, table)]
        ]
        for row in rows:
            assert as_migrated(table, row) in kept, table
    parcels = {row["order_id"]: row for row in after["orders_shipment"] if not row["replaces_id"]}
    for order in (row for row in before["orders_order"] if row["shipped_at"]):
        assert [parcels[order["id"]][name] for name in TRACKING] == [order[n] for n in TRACKING]
    del files["shop.json"]
    assert files.items() <= kept_files.items()


def test_the_books_balance(shop):
    shop.must("reconcile")


def test_links_in_old_mail_open_and_queued_mail_goes(shop):
    assert "Sample Wool Coat" in Browser().get(shop.url + GUEST_ORDER).text
    assert "Sample Guest" in shop.get(FITTING).text
    assert shop.get("/old-blouse").headers["Location"] == "/products/silk-blouse/"

    def sent():
        return "".join(path.read_text() for path in (shop.directory / "mail").glob("*"))

    eventually(lambda: "Choose your password" in sent() and "Your fitting" in sent())


def test_members_sign_in_to_their_bag_wishlist_and_orders(shop):
    member = signed_in(shop, "member@example.com")
    assert member.call(shop, "get_cart")["cart"]["lines"][0]["productId"] == "wool-coat"
    assert "Sample Wool Coat" in member.get(f"{shop.url}/wishlist/").text
    assert (
        member.call(shop, "get_order_details", orderId=MEMBERS_ORDER)["order"]["total"] == "506.30"
    )
    assert signed_in(shop, "idn@xn--strae-oqa.example").call(shop, "get_account_info")["signedIn"]


@pytest.mark.parametrize(
    ("email", "allowed", "refused"),
    [
        ("editor@example.com", ["shop/shop/1/change", "catalog/policy"], "orders/order"),
        (
            "manager@example.com",
            ["orders/order", "cart/taxrate", "merchandising/desk"],
            "auth/group",
        ),
    ],
)
def test_staff_keep_their_permissions(shop, email, allowed, refused):
    staff = signed_in(shop, email)
    for page in allowed:
        assert staff.get(f"{shop.url}/admin/{page}/").status_code == 200, page
    assert staff.get(f"{shop.url}/admin/{refused}/").status_code == 403
