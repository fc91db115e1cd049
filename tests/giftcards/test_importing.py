import io
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from catalog.models import Product
from catalog.transfer.importing import import_products
from tests.giftcards.maison import CARDS, balances, codes_sent, enter, holding
from tests.helpers import Agent

SAMPLE = Path(__file__).with_name("cards.csv")


def run(path, *options):
    call_command("import_gift_cards", path, *options, stdout=(out := io.StringIO()))
    return out.getvalue()


def test_full_codes_are_kept_others_are_mailed_and_twice_changes_nothing(maison):
    assert "1 with their own codes, 2 with new codes" in run(SAMPLE, "--dry-run")
    assert balances() == []
    assert run(SAMPLE).count("Left out") == 3
    assert "€25.00" in enter(Agent(), *codes_sent("zoe@example.com"))
    maison.order(maison.piece(120), shopper=holding("samp le7h 2k9m 4p6q"), paid=False)
    upload = SimpleUploadedFile("cards.csv", SAMPLE.read_bytes())
    assert "3 here already" in maison.owner.client.post(f"{CARDS}import/", {"file": upload}).text
    assert (balances(), len(codes_sent("zoe@example.com"))) == ([111850, 2500, 5000], 1)


def test_every_bad_row_is_named_without_its_code_and_nothing_is_imported(maison, tmp_path):
    rows = ["Code;Balance;Expires On", "GOODCODE1234;10,50;31.12.2099", "good-code-1234;5;"]
    rows += ["1.23457E+15;5;", "OTHERCODE567;-5;", "THIRDCODE890;5;01/02/2099"]
    (path := tmp_path / "cards.csv").write_text("\n".join(rows))
    with pytest.raises(CommandError) as refusal:
        run(path)
    said = str(refusal.value)
    assert all(fault in said for fault in ("row 2 again", "rounded", "negative", "certain day"))
    assert ("CODE" not in said, balances()) == (True, [])


def test_shopifys_gift_card_column_marks_a_product(maison):
    file = b"Handle,Title,Option1 Name,Option1 Value,Variant Price,Gift Card\n"
    import_products(io.BytesIO(file + b"card,Card,Value,100,100.00,true\n"))
    assert Product.objects.filter(gift_card=True, published=True).count() == 1
    added = Agent().call("add_to_cart", productId="card", quantity=2)
    assert (added["cart"]["total"], added["cart"]["tax"]) == ("200.00", "0.00")
