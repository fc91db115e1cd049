import csv
import io

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from orders.models import Order, RefundLine, ReturnRequest
from tests.helpers import ADDRESS
from tests.orders.counter import buy, refund, said, state, work

pytestmark = pytest.mark.usefixtures("boutique")
LIST = "/admin/orders/order/"


def act(staff, action, *orders):
    return staff.client.post(LIST, {"action": action, "_selected_action": [o.pk for o in orders]})


def test_every_model_has_pages_whose_queries_do_not_grow(agent, staff):
    models = set(apps.get_app_config("orders").get_models()) - {RefundLine}  # inside its refund
    assert all(map(admin.site.is_registered, models))

    def visit(sizes):
        order = buy(agent, sizes)
        work(staff, order, "ship")
        for line in order.lines.all():
            work(staff, order, "open_return", lineId=line.pk, reason="Fit")
            work(staff, order, "receive", row=ReturnRequest.objects.first().pk)
        work(staff, order, "refund_return", row=ReturnRequest.objects.first().pk)
        with CaptureQueriesContext(connection) as queries:
            for model in models:
                url = f"/admin/orders/{model._meta.model_name}/"
                for page in (url, f"{url}?q=x", f"{url}{model.objects.latest('pk').pk}/change/"):
                    assert staff.client.get(page).status_code == 200, page
        return len(queries)

    assert visit("M") >= visit("SML")


def test_orders_are_found_by_number_mail_name_and_tracking(agent, staff):
    order = buy(agent, fullName="Sample Seeker")
    work(staff, order, "ship", trackingNumber="T789")
    for term in (order.number.lower(), "Guest@example.com", "seek", "T789"):
        assert list(staff.client.get(LIST, {"q": term}).context["cl"].result_list) == [order]


def test_the_export_adds_up_and_runs_no_formula(agent, staff):
    order = buy(agent, "MS", fullName="=SUM(A1)")
    refund(staff, order, **{f"line{order.lines.first().pk}": 1})
    text = b"".join(act(staff, "export_csv", order).streaming_content).decode("utf-8-sig")
    rows = [
        (r["Full name"], r["Total"], r["Refunded"], r["Line unit price"])
        for r in csv.DictReader(io.StringIO(text))
    ]
    assert rows == [("'=SUM(A1)", "399.60", "199.80", "185.00"), ("'=SUM(A1)", "", "", "185.00")]


def test_a_slip_lists_what_is_still_to_pack_without_prices(agent, staff):
    order = buy(agent, "MS", fullName="<script>x</script>")
    gone, kept = order.lines.all()
    refund(staff, order, **{f"line{gone.pk}": 1})
    html = staff.client.get(f"{LIST}{order.pk}/slip/").text
    assert kept.sku in html and not any(text in html for text in (gone.sku, "<script>", "$"))


def test_an_address_is_corrected_until_it_ships(agent, staff):
    order = buy(agent)
    moved = ADDRESS | {"street": "3 Example Lane", "state": "CA"}
    assert "postcode" in work(staff, order, "readdress", **moved | {"zipCode": "1"})
    work(staff, order, "readdress", **moved)
    work(staff, order, "ship")
    assert "Nothing was changed" in work(staff, order, "readdress", **ADDRESS)
    assert (state(order), order.street, order.state) == ("SHIPPED", "3 Example Lane", "NY")


def test_a_batch_is_all_or_nothing(agent, staff):
    paid, unpaid = buy(agent), buy(agent, "S", paymentMethod="BANK_TRANSFER")
    assert "Nothing was changed" in said(act(staff, "mark_shipped", paid, unpaid))
    assert state(paid) == "PROCESSING"
    act(staff, "mark_paid", unpaid)
    act(staff, "mark_shipped", paid, unpaid)
    assert state(paid) == state(unpaid) == "SHIPPED"


def test_a_packer_ships_but_cannot_give_money_back(agent, member):
    order = buy(agent)
    url = f"{LIST}{order.pk}/change/"
    assert member.client.post(url, {"step": "ship"}).url.startswith("/admin/login")
    type(member.user).objects.filter(pk=member.user.pk).update(is_staff=True)
    assert {member.client.get(page).status_code for page in (url, f"{LIST}{order.pk}/slip/")} == {
        403
    }
    member.user.groups.add(Group.objects.get(name="Fulfilment"))
    assert {member.client.post(url, {"step": s}).status_code for s in ("refund", "cancel")} == {403}
    assert work(member, order, "ship") == "Marked shipped."


def test_bad_input_changes_nothing(agent, staff):
    order = buy(agent)
    line = f"line{order.lines.get().pk}"
    assert "Nothing was changed" in work(staff, order, "ship", trackingUrl="javascript:alert(1)")
    assert "Nothing was changed" in work(staff, order, "change", lineId="x")
    for units in (-1, "x", 10**30, 0):
        assert "Nothing was changed" in refund(staff, order, **{line: units})
    assert staff.client.get(f"{LIST}x/change/").status_code == 404
    assert Order.objects.filter(pk=order.pk, status="PROCESSING", refunds=None)
