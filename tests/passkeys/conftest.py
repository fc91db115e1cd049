import pytest
from django.utils import timezone

from tests.passkeys.device import Person
from tests.untidy import MEMBER, OWNER


@pytest.fixture(autouse=True)
def _mail_at_once(settings):
    backend = "django_tasks.backends.immediate.ImmediateBackend"
    settings.TASKS = {"default": {"BACKEND": backend}}


@pytest.fixture
def shopper(untidy_shop):
    return Person().by_password(MEMBER)


@pytest.fixture
def owner(untidy_shop):
    return Person().by_password(OWNER)


@pytest.fixture
def clock(monkeypatch):
    """Stops `timezone.now`. Calling it with a span moves it on."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    return lambda span: now.append(now.pop() + span)
