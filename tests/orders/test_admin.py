import csv
import io
import re

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from orders.giftcards import issuing
from orders.models import (
    BillingAddress,
    Dispute,
    DocumentFile,
    GatewayRefusal,
    GiftCard,
    Order,
    RefundLine,
    RefundTax,
    ReturnRequest,
    SecondPayout,
    ShipmentLine,
    Withdrawal,
    WithdrawnLine,
)
from tests.helpers import ADDRESS
from tests.orders.counter import blouse, buy, emails, left, refund, said, state, work

pytestmark = pytest.mark.usefixtures("boutique")
LIST = "/admin/orders/order/"


def act(staff, action, *orders):
    return staff.client.post(LIST, {"action": action, "_selected_action": [o.pk for o in orders]})


def test_every_model_has_pages_whose_queries_do_not_grow(agent, staff):
    shown_by_others = {
        RefundLine,
        RefundTax,
        BillingAddress,
        DocumentFile,
        WithdrawnLine,
        ShipmentLine,
    }
    models = set(apps.get_app_config("orders").get_models()) - shown_by_others
    assert all(map(admin.site.is_registered, models))

    def visit(sizes):
        order = buy(agent, sizes)
        work(staff, order, "ship")
        for line in order.lines.all():
            work(staff, order, "open_return", lineId=line.pk, reason="Fit")
            work(staff, order, "receive", row=ReturnRequest.objects.first().pk)
        work(staff, order, "refund_return", row=ReturnRequest.objects.first().pk)
        Dispute.objects.create(
            order=order,
            payment=order.payments.get(),
            reference=f"dp_{order}",
            amount=100,
            status="won",
            stated_at=order.placed_at,
        )
        SecondPayout.objects.create(
            order=order, payment=order.payments.get(), amount=0, recovered=0
        )
        GatewayRefusal.objects.create(order=order, reason=f"Refused {order}")
        Withdrawal.objects.create(order=order, name="Sample Shopper", amount=0)
        issuing.issue(GiftCard(currency="USD"), 100, reason="issued")
        emails()  # issues its documents
        with CaptureQueriesContext(connection) as queries:
            for model in models:
                url = f"/admin/orders/{model._meta.model_name}/"
                latest = model.objects.latest("pk").pk
                for page in (url, f"{url}?q={order}", f"{url}{latest}/change/"):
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
    assert 'type="password"' in member.client.post(url, {"step": "ship"}).text
    assert state(order) == "PROCESSING"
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


def page_of(staff, order, **query):
    return staff.client.get(f"{LIST}{order.pk}/change/", query).text


def hidden_fields(html):
    fields = {}
    for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', html):
        fields.setdefault(name, []).append(value)
    return fields


def tab(staff, order):
    """What every form of the order's page sends, as drawn now."""
    fields = hidden_fields(page_of(staff, order))
    return {name: fields[name][0] for name in ("csrfmiddlewaretoken", "revision")}


def test_names_and_skus_are_found_however_they_are_typed(agent, staff):
    order = buy(agent, fullName="Émile O’Hara")
    line = order.lines.get()

    def found(url, term):
        return staff.client.get(url, {"q": term}).context["cl"].queryset

    for term in ("O'Hara", "emile", "o'hara ÉMILE", "guest@exam", order.number[:7].lower()):
        assert list(found(LIST, term)) == [order]
    for term in (line.sku.lower(), line.sku[2:]):
        assert order in found(LIST, term) and line in found("/admin/orders/orderline/", term)
    assert list(found("/admin/orders/orderline/", f"#{order.number.lower()}")) == [line]


@pytest.mark.parametrize(("size", "main"), [("", "refund_return"), ("L", "replace")])
def test_a_returns_main_button_does_what_was_asked(agent, staff, size, main):
    order = buy(agent)
    work(staff, order, "ship")
    work(staff, order, "open_return", lineId=order.lines.get().pk, reason="Fit", exchangeSize=size)
    work(staff, order, "receive", row=ReturnRequest.objects.get().pk)
    mains = re.findall(r'class="button"\s+name="step"\s+value="(\w+)"', page_of(staff, order))
    assert [step for step in mains if step in ("refund_return", "replace")] == [main]


def test_refunding_everything_asks_first_and_restocks_what_has_not_left(agent, staff):
    order = buy(agent, "MM")
    assert 'name="whole"' not in page_of(staff, order)
    question = page_of(staff, order, ask="refund")
    assert "Yes, refund $399.60" in question and not order.refunds.exists()
    staff.client.post(f"{LIST}{order.pk}/change/", hidden_fields(question))
    assert (state(order), left("M")) == ("CANCELLED", 5)


@pytest.mark.parametrize(("answer", "stock"), [("on", 5), ("false", 4)])
def test_refunding_everything_asks_whether_a_parcel_is_back(agent, staff, answer, stock):
    order = buy(agent)
    work(staff, order, "ship")
    question = page_of(staff, order, ask="refund")
    assert f'name="restock" value="{answer}"' in question
    staff.client.post(f"{LIST}{order.pk}/change/", hidden_fields(question) | {"restock": answer})
    assert (order.refunds.get().amount, left("M")) == (order.total, stock)


def test_the_list_asks_before_marking_a_cancelled_order_paid(agent, staff):
    cancelled, unpaid = (buy(agent, size, paymentMethod="BANK_TRANSFER") for size in "MS")
    work(staff, cancelled, "cancel")
    assert "you must then pay" in page_of(staff, cancelled)
    question = act(staff, "mark_paid", cancelled, unpaid).text
    assert "you must then pay" in question and state(unpaid) == "PENDING"
    assert f"as cancelled: {cancelled}" in said(staff.client.post(LIST, hidden_fields(question)))
    assert (state(unpaid), cancelled.payments.count()) == ("PROCESSING", 0)
    agreed = hidden_fields(act(staff, "mark_paid", cancelled).text)
    staff.client.post(LIST, agreed | {"despite_cancellation": cancelled.pk})
    assert cancelled.refunds.get().status == "DUE"


def test_a_collection_is_marked_as_one_and_left_out_of_shipping(agent, staff):
    parcel, fetched = buy(agent), buy(agent, "S", paymentMethod="ON_COLLECTION")
    work(staff, fetched, "mark_paid")
    listed = staff.client.get(LIST, {"q": fetched.number}).text
    assert ">To collect<" in listed and "Parcel" not in listed
    assert "Correct the address" not in page_of(staff, fetched)
    assert f"to be collected: {fetched}" in said(act(staff, "mark_shipped", parcel, fetched))
    assert (state(parcel), state(fetched)) == ("SHIPPED", "PROCESSING")
    assert work(staff, fetched, "deliver") == "Marked collected."


def test_orders_are_cancelled_in_bulk_once_staff_have_seen_what_that_does(agent, staff):
    unpaid, paid_since = (buy(agent, "S", paymentMethod="BANK_TRANSFER") for _ in "12")
    paid, shipped = buy(agent), buy(agent, "L")
    work(staff, shipped, "ship")
    chosen = (unpaid, paid_since, paid, shipped)
    question = act(staff, "cancel_orders", *chosen).text
    assert "Cancel 3 orders?" in question and "1 of them is paid" in question
    work(staff, paid_since, "mark_paid")
    before = len(emails())
    for _ in "12":
        told = said(staff.client.post(LIST, hidden_fields(question) | {"quiet": "on"}))
        assert "2 of the orders: Cancelled." in told
    assert list(map(state, chosen)) == ["CANCELLED", "PROCESSING", "CANCELLED", "SHIPPED"]
    assert (left("S"), left("M"), paid.refunds.count()) == (4, 5, 1)
    assert [mail.subject for mail in emails()[before:]] == [f"Order {paid} is cancelled"]


def test_a_packer_cancels_no_paid_order_in_bulk(agent, member):
    paid, unpaid = buy(agent), buy(agent, "S", paymentMethod="BANK_TRANSFER")
    type(member.user).objects.filter(pk=member.user.pk).update(is_staff=True)
    member.user.groups.add(Group.objects.get(name="Fulfilment"))
    question = hidden_fields(act(member, "cancel_orders", paid, unpaid).text)
    member.client.post(LIST, question | {"refund": paid.pk})
    assert (state(paid), state(unpaid)) == ("PROCESSING", "CANCELLED")


def test_a_double_click_on_any_step_writes_once_and_reads_as_success(agent, staff):
    order = buy(agent, "MMM", paymentMethod="BANK_TRANSFER")
    line = order.lines.get().pk

    def twice(step, **data):
        data |= tab(staff, order)
        first, second = (work(staff, order, step, **data) for _ in "12")
        assert first == second and "Nothing was changed" not in first

    twice("mark_paid")
    twice("change", lineId=line, variantId=blouse("L").pk)
    twice("ship", trackingNumber="T1")
    for settle in ("refund_return", "replace"):
        twice("open_return", lineId=line, reason="Fit", quantity=1)
        twice("receive", row=ReturnRequest.objects.first().pk, restock="on")
        twice(settle, row=ReturnRequest.objects.first().pk)
    twice("paid_back", row=order.refunds.get().pk)
    assert (ReturnRequest.objects.count(), left("M"), left("L")) == (2, 5, 3)


def test_an_older_tab_undoes_nothing(agent, staff):
    order = buy(agent)
    line = order.lines.get().pk
    for step, newer, older in (
        ("readdress", ADDRESS | {"street": "3 Example Lane"}, ADDRESS | {"city": "Brooklyn"}),
        ("change", {"lineId": line, "size": "L"}, {"lineId": line, "size": "S"}),
        ("ship", {"trackingNumber": "T1"}, {"trackingNumber": ""}),
    ):
        old = tab(staff, order)
        work(staff, order, step, **newer)
        assert "has changed since" in work(staff, order, step, **older, **old)
    order.refresh_from_db()
    assert (order.street, order.lines.get().size, order.shipments.get().tracking_number) == (
        "3 Example Lane",
        "L",
        "T1",
    )


def test_a_refused_address_is_shown_again_as_typed(agent, staff):
    order = buy(agent)
    work(staff, order, "readdress", **ADDRESS | {"street": "3 Example Lane", "zipCode": "1"})
    assert 'value="3 Example Lane"' in page_of(staff, order)
    assert 'value="3 Example Lane"' not in page_of(staff, order)
