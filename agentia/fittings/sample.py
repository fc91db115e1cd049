"""The demo boutique's opening hours."""

import calendar
from datetime import time

from agentia.fittings.models import Book, Hours
from catalog import changes


def load() -> None:
    if Book.objects.exists():
        return
    with changes.changing():
        book = Book.objects.create(capacity=2, most_per_network=0)  # every visitor is on loopback
        Hours.objects.bulk_create(
            Hours(book=book, weekday=weekday, opens=time(10), closes=time(18))
            for weekday in range(calendar.SUNDAY)
        )
