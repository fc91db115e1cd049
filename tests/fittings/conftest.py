from datetime import timedelta

import pytest
from django.utils import timezone

from agentia.fittings.models import Book


@pytest.fixture(autouse=True)
def _mail_goes_at_once(settings):
    settings.TASKS = {"default": {"BACKEND": "django_tasks.backends.immediate.ImmediateBackend"}}


@pytest.fixture
def rules(demo):
    def change(**values):
        book = Book.objects.get()
        for name, value in values.items():
            setattr(book, name, value)
        book.save()
        return book

    return change


@pytest.fixture
def booking(demo):
    """A free slot on a Monday at least a week away."""
    today = timezone.localdate()
    monday = today + timedelta(days=14 - today.weekday())
    return {
        "name": "Sample Guest",
        "email": "guest@example.com",
        "date": str(monday),
        "time": "11:00",
    }
