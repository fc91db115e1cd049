import pytest
from django.core.management import call_command

from catalog.models import Variant
from tests.counter.till import BARCODE, COAT, Till
from tests.helpers import Agent
from tests.untidy import OWNER


@pytest.fixture
def owner(untidy_shop):
    """The owner of a real shop in France, whose books must balance after the test."""
    Variant.objects.filter(sku=COAT).update(barcode=BARCODE)
    yield Agent().sign_in(OWNER)
    call_command("reconcile")


@pytest.fixture
def till(owner):
    return Till(owner.client)


@pytest.fixture
def phone(owner):
    return Till(owner.client, "phone")
