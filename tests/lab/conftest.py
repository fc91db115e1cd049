import pytest
from django.contrib.auth import get_user_model

from tests.lab.studio import Studio


@pytest.fixture
def studio(db):
    get_user_model().objects.create(email="owner@example.com", is_staff=True, is_superuser=True)
    return Studio().sign_in("owner@example.com")


@pytest.fixture
def selected(studio):
    studio.press("flow", flow="Checkout flow")
    return studio
