"""The weekly hours of fittings, as a sentence."""

from datetime import date, timedelta
from itertools import groupby

from django.utils.translation import gettext as _

from agentia.fittings.availability import current_book
from shop import formats

A_MONDAY = date(2024, 1, 1)


def _day(weekday: int) -> str:
    return formats.date(A_MONDAY + timedelta(days=weekday), "weekday")


def sentence() -> str:
    """Return "Fittings, by appointment: Tuesday–Saturday 10:00–18:00.", or "" if there are none."""
    book, week = current_book(), [list[str]() for _weekday in range(7)]
    for hours in book.hours.all() if book else ():
        week[hours.weekday].append(f"{hours.opens:%H:%M}–{hours.closes:%H:%M}")
    stretches = []
    for times, run in groupby(range(7), week.__getitem__):
        if times:
            days = list(run)
            ends = "–".join(map(_day, dict.fromkeys([days[0], days[-1]])))
            stretches.append(f"{ends} {', '.join(times)}")
    return _("Fittings, by appointment: %s.") % "; ".join(stretches) if stretches else ""
