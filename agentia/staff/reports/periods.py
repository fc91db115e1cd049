"""The periods that the report's page offers by name."""

from datetime import date, timedelta

from django.utils import timezone

USUAL = "30 days"


def named() -> dict[str, tuple[date, date]]:
    """Return each period's first and last day. Weeks begin on Monday."""
    today, day = timezone.localdate(), timedelta(days=1)
    monday, month = today - today.weekday() * day, today.replace(day=1)
    year = month.replace(month=1)
    return {
        "Today": (today, today),
        "Last week": (monday - 7 * day, monday - day),
        USUAL: (today - 29 * day, today),
        "This month": (month, today),
        "Last month": ((month - day).replace(day=1), month - day),
        "This year": (year, today),
        "Last year": (year.replace(year=year.year - 1), year - day),
    }
