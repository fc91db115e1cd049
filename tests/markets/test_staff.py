"""Markets and fixed prices in the admin, in product files and on the desk, and the reports."""

import csv
import io

import pytest
from django.core.management import CommandError, call_command

from agentia.staff.merchandising.models import ChangeSet
from cart.models import ShippingZone
from catalog.bulk import batches
from orders.models import Order
from tests.helpers import Agent
from tests.markets.milan import MARKETS, MILAN, TOKYO, ZURICH, bag, price, variant, visitor, words
from tests.merchandising import desk
from tests.orders.counter import refund

FILE = """\
Handle,Title,Option1 Name,Option1 Value,Variant Price,Included / Switzerland,Price / Switzerland,\
Compare At Price / Switzerland,Price / Japan,Price / Canada
cape,Cape,Size,S,610.00,TRUE,"1’200.50",1500,"¥98,000",900
cape,,,M,610.00,TRUE,,,,
"""


def run(command, *arguments):
    out = io.StringIO()
    call_command(command, *arguments, stdout=out)
    return out.getvalue()


def test_a_market_that_could_not_work_is_refused_with_the_reason(milan, swiss):
    for terms, reason in [
        ((["IT"], "CHF", "1"), "the shop’s own country"),
        ((["LI", "NO"], "NOK", "11"), "“Switzerland” already has Liechtenstein"),
        ((["DE"], "EUR", "1.1"), "so the rate is 1"),
        ((["JP"], "JPY", "160", "1/0.99"), "JPY has no decimals"),
        ((["JP"], "YEN", "160"), "three-letter currency code"),
        ((["JP"], "JPY", "0"), "must be above zero"),
    ]:
        assert reason in words(milan.send_market("Other", *terms))
    milan.market("Japan", ["JP"], "jpy", "163.27", "100")
    assert "€185.00 is ¥30,300" in words(milan.owner.client.get(MARKETS))


def test_a_price_is_fixed_for_one_size_or_all_and_then_holds_the_currency(milan, swiss, coat):
    def prices():
        found = visitor("CH").call("get_available_product_variants", productId=coat)["variants"]
        return [each["price"] for each in found]

    assert "needs a fixed price" in words(milan.send_fixed(coat, swiss, "", "900"))
    assert "above zero" in words(milan.send_fixed(coat, swiss, "0"))
    milan.send_fixed(coat, swiss, "CHF 555,50")
    assert prices() == ["470.00", "555.50"]
    url = f"/admin/catalog/variant/{variant(coat).pk}/change/"
    assert milan.owner.client.post(url, {"sku": "C-1"}).status_code == 302
    assert 'value="555.50"' in milan.owner.client.get(url).text
    milan.fix(coat, swiss, "600")
    milan.set_rate(swiss, "2")
    assert prices() == ["600.00", "600.00"]
    assert 'name="currency"' not in milan.owner.client.get(f"{MARKETS}{swiss.pk}/change/").text
    milan.fix(coat, swiss, "")
    assert prices() == ["1000.00", "1000.00"]


@pytest.mark.django_db(transaction=True)
def test_a_product_file_fixes_prices_and_the_export_keeps_them(milan, swiss, tmp_path, monkeypatch):
    japan = milan.market("Japan", ["JP"], "JPY", "163")
    (path := tmp_path / "products.csv").write_text(FILE, encoding="utf-8")
    assert "once the shop has a market of that name" in run("import_products", path)
    fixed = {str(swiss.pk): [1200_50, 1500_00], str(japan.pk): [98_000, None]}
    assert (variant("cape", "S").market_prices, variant("cape").market_prices) == (fixed, None)
    path.write_text(run("export_products"), encoding="utf-8")
    assert "1 unchanged" in run("import_products", path)

    monkeypatch.setattr(batches, "MAX_ROWS", 1)  # so that the edits are staged
    path.write_text("Handle,Option1 Value,Price / Japan\ncape,S,\ncape,M,70000\n")
    assert "none → Japan ¥70,000" in run("import_products", path, "--dry-run")
    run("import_products", path)
    assert variant("cape", "S").market_prices == {str(swiss.pk): [1200_50, 1500_00]}
    assert price(visitor("JP"), "cape") == "70000"
    path.write_text("Handle,Option1 Value,Price / Japan\ncape,M,€70\n", encoding="utf-8")
    with pytest.raises(CommandError):
        run("import_products", path)
    assert variant("cape").market_prices == {str(japan.pk): [70_000, None]}


def test_the_desk_moves_fixed_prices_and_its_rollback_restores_them(milan, swiss, coat):
    milan.fix(coat, swiss, "549.90")
    staff = milan.owner
    desk.begin(staff, {coat: 549})
    assert "Fixed ones move by the same percentage" in words(staff.client.get(desk.DESK))

    def previewed():
        staff.client.cookies["desk_preview"] = ChangeSet.objects.latest("pk").pk
        return words(staff.client.get(f"/products/{coat}/", {"country": "CH"}))

    assert "CHF 495.00" in previewed() and price(visitor("CH"), coat) == "549.90"
    commit = desk.commit(staff)
    assert price(visitor("CH"), coat) == "495.00"
    desk.ok(staff.call("begin_rollback", commitId=commit))
    assert "CHF 549.90" in previewed()
    desk.commit(staff)
    assert price(visitor("CH"), coat) == "549.90"


def test_staff_see_the_shops_currency_whatever_they_browse_in(milan, swiss, coat):
    milan.market("Japan", ["JP"], "JPY", "160")
    orders = []
    for where in (MILAN, ZURICH, TOKYO):
        bag(shopper := Agent(), coat, coat)
        orders.append(milan.order(shopper, where))
    refund(milan.owner, orders[1], **{f"line{orders[1].lines.get().pk}": 1})
    milan.set_rate(swiss, "5")
    client = milan.owner.client
    client.get("/", {"country": "JP"})
    # €1,232, CHF 952 at 0.94 and ¥161,920 at 160, less CHF 470.
    home = words(client.get("/admin/"))
    assert "€2,756.77" in home and "After €500.00 in refunds" in home
    assert "€2,500.00" in words(client.get(desk.DESK))
    assert milan.owner.call("list_products")["products"][0]["price"] == "610.00"
    by_value = words(client.get("/admin/orders/order/", {"o": "6"}))
    assert by_value.index("¥161,920") < by_value.index("CHF 952.00") < by_value.index("€1,232.00")
    assert "CHF 470.00" in words(client.get("/admin/orders/refund/"))

    chosen = {"action": "export_csv", "_selected_action": [order.pk for order in orders]}
    exported = b"".join(client.post("/admin/orders/order/", chosen)).decode("utf-8-sig")
    names = ("Currency", "Total", "Refunded", "Charged in", "Exchange rate", "Charged total")
    assert [" ".join(map(row.get, names)) for row in csv.DictReader(io.StringIO(exported))] == [
        "EUR 1232.00 0.00 EUR 1 1232.00",
        "EUR 1012.77 500.00 CHF 0.94 952.00",
        "EUR 1012.00 0.00 JPY 160 161920",
    ]
    Order.objects.filter(currency="EUR").update(exchange_rate=2)
    with pytest.raises(CommandError):
        call_command("reconcile")
    Order.objects.filter(currency="EUR").update(exchange_rate=1)


def test_the_checklist_names_a_market_that_nothing_ships_to_and_trusts_pounds(milan, swiss):
    def checklist():
        return words(milan.owner.client.get("/admin/"))

    milan.rate("GB", 20)
    assert "Set the UK’s parcel limit" in checklist() and "Ship to your markets" not in checklist()
    milan.market("UK", ["GB"], "GBP", "0.85")
    zone = ShippingZone.objects.get()
    zone.countries = ["IT", "CH", "GB"]
    zone.save()
    assert "Shoppers in Liechtenstein see" in checklist() and "parcel limit" not in checklist()
