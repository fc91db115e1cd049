import pytest
from django.core.management import call_command

from shop import gift_codes
from tests.giftcards.maison import Maison


@pytest.fixture
def maison(db, settings, monkeypatch):
    """A real shop in Paris. Its books must balance after the test."""
    settings.DEMO = False
    monkeypatch.setattr(gift_codes, "ROUNDS", 1)
    monkeypatch.setattr("orders.documents.pdf.draw", lambda sheet: repr(sheet).encode())
    yield Maison()
    call_command("reconcile")
