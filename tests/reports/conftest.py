import pytest
from django.core.management import call_command

from shop import gift_codes
from tests.reports.boutique import Boutique


@pytest.fixture
def shop(db, settings, monkeypatch):
    """A real shop in Paris. Its books must balance after the test."""
    settings.DEMO = False
    monkeypatch.setattr(gift_codes, "ROUNDS", 1)
    monkeypatch.setattr("orders.documents.pdf.draw", lambda sheet: repr(sheet).encode())
    yield Boutique()
    call_command("reconcile")
