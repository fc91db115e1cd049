"""Which services the shop has set up. Pages, menus and files offer no others."""

from agentia.fittings.availability import current_book
from catalog import shelf
from catalog.services import size_tables, sizing


def has_fittings() -> bool:
    """Tell whether the appointment book has any hours."""
    book = current_book()
    return bool(book and book.hours.all())


def has_size_advice() -> bool:
    """Tell whether some chart can turn a measurement into a size."""
    return bool(sizing.closest_first())


def has_size_guide() -> bool:
    """Tell whether the size guide has a chart or a table of conversions to show."""
    return has_size_advice() or shelf.remembered(
        "has size tables", lambda: bool(size_tables.for_shop())
    )
