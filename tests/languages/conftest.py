import pytest
from django.contrib.auth import get_user_model
from django.utils.translation import trans_real

from shop.models import Shop
from tests.helpers import Agent
from tests.languages.pseudo import CODE, Pseudo


@pytest.fixture
def pseudo(monkeypatch):
    """Puts the pseudo-language in the place of Italian."""
    monkeypatch.setitem(trans_real._translations, CODE, Pseudo(CODE))


@pytest.fixture
def speak(db):
    """Sets the shop's languages, the main one first."""

    def speak(main, *others):
        shop = Shop.objects.first() or Shop()
        shop.main_language, shop.other_languages = main, list(others)
        shop.save()

    return speak


@pytest.fixture
def owner(db):
    """The browser of the shop's owner."""
    get_user_model().objects.create_superuser("owner@example.com")
    return Agent().sign_in("owner@example.com").client
