"""Who can learn a code, and what staff can do with a card."""

import io
import json
import logging
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group
from django.core import serializers
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult

from agentia.accounts.services import personal_data
from agentia.agents.stylist.forms import MessageForm
from agentia.operations.logs import DiscreetFormatter
from orders.giftcards.importing import import_cards
from orders.models import GiftCard
from shop import gift_codes
from tests.giftcards.maison import CARDS, codes_sent, enter, holding, member
from tests.helpers import Agent
from webmcp.models import Consent, ToolCall


def test_a_code_reaches_no_result_record_queue_chat_or_log(maison):
    maison.send_issue(50, email="friend@example.com")
    import_cards(file=io.BytesIO(b"Code,Balance\n7f3e9c1d5a2b8e4f,20\n"))
    [code] = codes_sent("friend@example.com")
    shopper, seen = holding(code), []
    shopper.call("add_to_cart", productId=maison.piece(120), size="M")
    for typed in (code, code[3:], code.lower().replace("-", " "), "7F3E 9C1D 5A2B 8E4F"):
        seen.append(shopper.call("apply_coupon", code=typed))
        assert "Enter it at checkout" in seen[-1]["message"]
        seen.append(maison.ask(shopper=shopper, fullName=f"A {typed}"))
        form = MessageForm({"message": f"Use {typed}, please"})
        form.is_valid()
        assert form.cleaned_data["message"] == "Use [hidden], please"
    seen.append(DiscreetFormatter().format(logging.makeLogRecord({"msg": f"?q={code}"})))
    for model in (GiftCard, ToolCall, Consent, DBTaskResult):
        seen.append(serializers.serialize("json", model.objects.all()))
    everything = gift_codes.compact(json.dumps(seen))
    assert gift_codes.compact(code)[2:-4] not in everything
    assert "7F3E9C1D" not in everything


def test_guesses_are_limited_across_both_pages(maison, one_window):
    code, guesser = maison.issue(50), holding()
    guesser.client.get("/cart/")
    for n in range(10):
        assert "no gift card with that code" in enter(guesser, f"WRONG-{n}")
    assert "Too many" in guesser.client.post("/gift-cards/", {"giftCode": code}).text
    assert "€50.00" in enter(Agent(), code)


def test_staff_issue_once_then_adjust_send_again_and_disable(maison):
    key, staff = uuid4(), maison.owner.client
    first = maison.issue(50, key=key)
    assert maison.send_issue(50, key=key).status_code == 302
    page = f"{CARDS}{GiftCard.objects.get().pk}"
    assert (
        "only €50.00"
        in staff.post(f"{page}/adjust/", {"change": "-60", "note": "Slip", "seen": 0}).text
    )
    staff.post(f"{page}/adjust/", {"change": "-7,50", "note": "Paid in the boutique", "seen": 0})
    assert "Paid in the boutique" in staff.get(f"{page}/change/").text
    assert "Still to be spent: €42.50" in staff.get(CARDS).text
    earlier = holding(first)
    staff.post(f"{page}/send/", {"email": "right@example.com"})
    assert "no gift card with that code" in enter(Agent(), first)
    assert maison.order(maison.piece(120), shopper=earlier).prepaid == 0
    staff.post(
        f"{page}/change/", {"disabled": "on", "moves-TOTAL_FORMS": 0, "moves-INITIAL_FORMS": 0}
    )
    assert "cannot be used" in enter(Agent(), *codes_sent("right@example.com"))


def test_staff_who_pack_orders_cannot_make_or_redirect_money(maison):
    maison.issue(50)
    packer, page = member("packer@example.com"), f"{GiftCard.objects.get().pk}"
    packer.user.is_staff = True
    packer.user.save()
    packer.user.groups.add(Group.objects.get(name="Fulfilment"))
    for path in ("add", "import", f"{page}/adjust", f"{page}/send", f"{page}/change"):
        assert packer.client.post(f"{CARDS}{path}/", {"email": "a@example.com"}).status_code == 403


def test_credit_is_in_her_download_and_outlives_her_account_as_a_card(maison):
    user = member().user
    maison.credit(40)
    assert personal_data.export(user=user)["gift_cards"][0]["balance"] == "40.00"
    assert "becomes a gift card" in " ".join(personal_data.warnings(user=user))
    personal_data.erase(user=user)
    assert list(GiftCard.objects.values_list("user", "email")) == [(None, "")]
    assert "€40.00" in enter(Agent(), *codes_sent(user.email))


def test_reconcile_names_a_balance_that_is_not_its_ledger(maison):
    maison.issue(50)
    GiftCard.objects.update(balance=9000)
    with pytest.raises(CommandError):
        call_command("reconcile", stderr=(said := io.StringIO()))
    assert "holds €90.00, but its ledger adds up to €50.00" in said.getvalue()
    GiftCard.objects.update(balance=5000)


def test_an_imported_code_stays_out_of_notes_and_finds_its_card(maison):
    code, staff = "7f3e9c1d5a2b8e4f", maison.owner.client
    import_cards(file=io.BytesIO(f"Code,Balance,Note\n{code},20,Is 7F3E-9C1D-5A2B-8E4F\n".encode()))
    card = GiftCard.objects.get()
    staff.post(f"{CARDS}{card.pk}/adjust/", {"change": 5, "note": f"For {code}", "seen": 0})
    assert [move.note for move in card.moves.all()] == ["Is [hidden]", "For [hidden]"]
    assert "Gift card ending 8E4F" in staff.get(CARDS, {"q": code}).text


def test_an_adjustment_that_is_sent_twice_counts_once(maison):
    maison.issue(50)
    url = f"{CARDS}{GiftCard.objects.get().pk}/adjust/"
    for _ in range(2):
        page = maison.owner.client.post(url, {"change": 20, "note": "Late", "seen": 0}, follow=True)
    assert "nothing was changed" in page.text and GiftCard.objects.get().balance == 7000
    assert 'name="seen" value="1"' in maison.owner.client.get(url).text
