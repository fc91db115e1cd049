import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agentia.agents.api import tokens
from agentia.operations import scheduler
from cart.models import StockAlert
from catalog.models import StockBooking, StockMove, Variant
from tests.counter.till import BELT, CLIENT, COAT, Till, left
from tests.helpers import race
from tests.inventory.stockroom import Screen
from tests.orders.counter import emails, work

SOLD_OUT, BACKORDER = "MC-M-CA-C", "UJ 48"


def test_a_delivery_is_booked_once_to_the_ledger_and_wakes_those_who_wait(owner):
    variant = Variant.objects.get(sku=SOLD_OUT)
    StockAlert.objects.create(variant=variant, email="waiting@example.com", confirmed=True)
    screen = Screen(owner.client, "received", SOLD_OUT, BELT)
    first, second = (screen.send("3", " 2 ", note="DDT 12") for _ in range(2))
    assert first.url == second.url and "+5 in all" in owner.client.get(first.url).text
    moves = StockMove.objects.filter(reason="received").order_by("change")
    assert [(m.change, m.note, m.by) for m in moves] == [(n, "DDT 12", owner.user) for n in (2, 3)]
    assert "booked already" in screen.send(3, 9).text
    assert (left(SOLD_OUT), left(BELT)) == (3, 3)
    scheduler.run()
    assert len(emails("waiting@example.com")) == 1


def test_a_delivery_note_that_is_entered_again_is_questioned(owner):
    Screen(owner.client, "received", BELT).send(2, note="DDT 12")
    screen = Screen(owner.client, "received", BELT)
    assert "looks like a delivery" in screen.send(2, note="ddt 12").text and left(BELT) == 3
    screen.send(2, note="ddt 12", again="on")
    assert left(BELT) == 5


def test_the_grid_has_a_row_for_each_colour_and_a_column_for_each_size(owner):
    phone = Till(owner.client, "phone")
    phone.fill(**CLIENT, shippingMethod="COLLECTION")
    phone.sell(COAT)
    page = owner.client.get("/admin/inventory/find/", {"scan": COAT})
    rows = page.context["grids"][0].rows
    assert {name: [cell and cell.variant.size for cell in row] for name, row in rows.items()} == {
        "Camel / Court": ["S", "M", "L"],
        "Camel / Long": ["S", "M", None],
        "Navy / Long": ["S", "M", "L"],
    }
    assert "5 in stock" in page.text and "1 set aside" in page.text
    assert "(draft)" in owner.client.get("/admin/inventory/find/", {"q": "etude"}).text
    assert "not counted" in owner.client.get("/admin/inventory/find/", {"scan": "12345678"}).text


def answered(page, *answers):
    names = [field.name for _, field in page.context["questions"]]
    return dict(zip(names, answers, strict=True))


def test_a_count_asks_about_a_sale_made_meanwhile_and_replaces_a_colleagues_count(owner):
    mine, hers = (Screen(owner.client, "counted", COAT, BELT) for _ in range(2))
    order = Till(owner.client).sell(COAT, BELT)
    asked = hers.send(3, "")
    assert order.number in asked.text and left(COAT) == 5
    hers.send(3, "", **answered(asked, "yes"))  # she counted it, and then it was sold
    assert left(COAT) == 2
    mine.send(5, 0, **answered(mine.send(5, 0), "no"))  # it had gone before she counted
    assert (left(COAT), left(BELT)) == (5, 0)


def test_a_count_asks_about_each_delivery_but_not_about_a_backorder_or_an_undone_sale(owner):
    screen, phone = Screen(owner.client, "counted", COAT, BACKORDER), Till(owner.client, "phone")
    phone.fill(**CLIENT, shippingMethod="COLLECTION")
    work(owner, phone.sell(COAT), "cancel")
    phone.sell(BACKORDER)
    for units in (2, 3):
        Screen(owner.client, "received", COAT).send(units)
    answers = answered(screen.send(7, 0), "yes", "no")
    half = screen.send(7, 0, **dict([*answers.items()][:1]))
    assert half.text.count("checked") == 1 and left(COAT) == 11
    screen.send(7, 0, **answers)
    assert (left(COAT), left(BACKORDER)) == (10, -1)


def test_a_count_leaves_backorders_owed_and_a_delivery_fills_them(owner):
    phone = Till(owner.client, "phone")
    phone.fill(**CLIENT, shippingMethod="COLLECTION")
    phone.sell(BACKORDER, BACKORDER)
    assert "2 owed" in owner.client.get("/admin/inventory/find/", {"scan": BACKORDER}).text
    Screen(owner.client, "counted", BACKORDER).send(0)
    assert left(BACKORDER) == -2
    Screen(owner.client, "received", BACKORDER).send(5)
    assert left(BACKORDER) == 3


def test_a_wrong_figure_books_nothing_and_keeps_what_was_typed(owner):
    screen = Screen(owner.client, "damaged", COAT, BELT)
    for figure, complaint in (("two", "Enter a number"), ("-1", "or equal to 0"), ("2", "only 1")):
        page = screen.send("4", figure).text
        assert complaint in page and 'value="4"' in page and screen.names[COAT] in page
    assert "Enter a quantity" in screen.send("", "").text
    assert not StockBooking.objects.exists()
    screen.send(4, 1)
    assert (left(COAT), left(BELT)) == (2, 0)


def test_her_agent_looks_up_stock_and_books_in_a_delivery(owner):
    Variant.objects.filter(sku=BELT).update(barcode="8001234567897")
    [draft] = owner.call("find_stock", draftsOnly=True)["variants"]
    assert (draft["name"], draft["stock"], draft["draft"]) == ("Robe à l’étude", 1, True)
    lines = [
        {"sku": COAT.lower(), "quantity": 2},
        {"barcode": "8001234567897", "quantity": 3},
        {"variantId": draft["variantId"], "quantity": 1},
        {"sku": COAT, "quantity": 1},
    ]
    delivery = {"reason": "received", "note": "DDT 7", "lines": lines}
    wrong = delivery | {"lines": [*lines, {"sku": "NONE", "quantity": 1}]}
    assert "Line 5: the shop has no NONE" in owner.call("adjust_stock", **wrong)["message"]
    assert owner.call("adjust_stock", **delivery)["units"] == 7
    assert owner.call("adjust_stock", **delivery)["error"] == "ALREADY_BOOKED"
    assert (left(COAT), left(BELT)) == (9, 4)
    seen = owner.call("find_stock", query=COAT)
    Till(owner.client).sell(COAT)
    count = {"reason": "counted", "lines": [{"sku": COAT, "quantity": 7}], "mark": seen["mark"]}
    asked = owner.call("adjust_stock", **count)
    [move] = asked["moves"]
    assert (asked["error"], move["change"], left(COAT)) == ("STOCK_MOVED", -1, 8)
    for answer, stock in (("inCount", 6), ("notInCount", 7)):
        result = owner.call("adjust_stock", **count, **{answer: [move["moveId"]]})
        assert result["variants"][0]["stock"] == stock
    for words in ("mc-l-c", "L-CA", "manteau -ca-"):  # the start of a SKU, and its middle
        assert owner.call("find_stock", query=words)["total"] == 8


def test_a_token_books_by_itself_only_with_the_stock_scope(owner, client):
    delivery = {"reason": "received", "lines": [{"sku": BELT, "quantity": 2}]}
    for scopes, stock in ((["read", "propose"], 1), (["stock"], 3)):
        secret = tokens.create(user=owner.user, name="Warehouse", scopes=scopes)[1]
        headers = {"Authorization": f"Bearer {secret}"}
        client.post("/api/tools/adjust_stock", delivery, "application/json", headers=headers)
        assert left(BELT) == stock


def test_a_long_delivery_takes_no_more_queries_than_a_short_one(owner):
    def queries(variants):
        lines = [{"variantId": str(variant.pk), "quantity": 2} for variant in variants]
        with CaptureQueriesContext(connection) as made:
            assert owner.call("adjust_stock", reason="received", lines=lines)["success"]
        return len(made)

    queries(Variant.objects.all()[:1])
    assert queries(Variant.objects.all()[:2]) == queries(Variant.objects.all())


def test_reconcile_names_a_booking_that_differs_from_the_ledger(owner, capsys):
    Screen(owner.client, "received", BELT).send(2)
    right = StockBooking.objects.get().changes
    StockBooking.objects.update(changes=dict.fromkeys(right, 3))
    with pytest.raises(CommandError):
        call_command("reconcile")
    assert "its moves do not match" in capsys.readouterr().err
    StockBooking.objects.update(changes=right)


def test_a_screen_sent_twice_at_once_beside_a_sale_books_once(transactional_db, owner):
    screen, till = Screen(owner.client, "received", COAT), Till(owner.client)
    till.do(scan=COAT)
    race(lambda: screen.send(3), lambda: screen.send(3), till.send)
    assert left(COAT) == 8
