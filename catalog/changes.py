"""Saying which products a write has changed, so that every process's shelf stays true."""

from collections.abc import Callable, Collection, Iterable
from contextlib import nullcontext
from typing import Any

from django.db import models
from django.dispatch import Signal

from shop import changelog
from shop.changelog import changing

#: Each is called with the products whose prices may have changed, before that commits.
price_watchers: list[changelog.Step] = []
#: Sent with `variant_ids`, inside the transaction that changes their stock for shoppers.
stock_changed = Signal()


def touch(product_ids: Iterable[int] = (), *, settings: bool = False, prices: bool = True) -> None:
    """Say that these products, or something that `setting` functions read, have changed.

    Turning `prices` off spares the price history a look at products whose prices are as they were.
    """
    ids = list(product_ids)
    with changing() if changelog.thread.products is None else nullcontext():
        changelog.log_products(ids)
        if prices:
            note_prices(ids)
        if settings:
            changelog.log_settings()


def note_prices(product_ids: Collection[int]) -> None:
    """Have the price history look at these products when the open transaction ends."""
    for watcher in price_watchers:
        changelog.before_logging(watcher, product_ids)


def watch(
    model: type[models.Model],
    products: Callable[[Any], Iterable[int]] = lambda row: (),
    *,
    settings: bool = False,
    prices: bool = True,
) -> None:
    """Touch a row's products whenever the row is saved or deleted."""
    changelog.on_change(model, lambda row: touch(products(row), settings=settings, prices=prices))


def products_after(revision: int) -> set[int] | None:
    """Return the products touched since `revision`, by this thread's open block too, if known."""
    entries = changelog.after(revision)
    if entries is None:
        return None
    return set().union(changelog.thread.products or (), *(entry.products for entry in entries))
