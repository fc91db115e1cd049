"""The automatic discounts that a variant had, which count among its prior prices."""

from datetime import datetime
from functools import cached_property

from django.db.models import Q

from catalog.models import DiscountPeriod
from catalog.shelf.pricing import Discount


class DiscountHistory:
    """The discounts' periods, read when first needed.

    `announced` is the id and the start of a discount that is itself being measured. It is not
    measured from itself, nor from one that has run beside it since then.
    """

    def __init__(self, now: datetime, announced: tuple[int, datetime] | None = None) -> None:
        self._now, self._announced = now, announced
        self._known: dict[tuple[datetime, datetime], list[DiscountPeriod]] = {}

    @cached_property
    def periods(self) -> list[DiscountPeriod]:
        periods = DiscountPeriod.objects.filter(starts__lt=self._now).order_by("pk")
        if self._announced:
            pk, since = self._announced
            over = Q(ends__lte=self._now) & ~Q(discount_id=pk)
            periods = periods.filter(Q(starts__lt=since) | over)
        return list(periods)

    def between(
        self, starts: datetime, ends: datetime, *, product_id: int, is_reduced: bool
    ) -> tuple[Discount, ...]:
        if (starts, ends) not in self._known:
            self._known[starts, ends] = [
                each for each in self.periods if each.starts < ends and (each.ends or ends) > starts
            ]
        found = (
            Discount(each.percent, each.amount, each.cap, each.minimum)
            for each in self._known[starts, ends]
            if (each.covered is None or product_id in each.covered)
            and not (is_reduced and each.excludes_reduced)
        )
        return tuple(dict.fromkeys(found))
