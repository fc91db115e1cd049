"""The day on which a variant that is not in the shop yet will ship."""

from datetime import date

from django.db.models import QuerySet
from django.utils import timezone

from catalog import changes
from catalog.models import Variant


def set_date(variants: QuerySet[Variant], ships_on: date | None, **others: bool) -> None:
    if ids := set(variants.values_list("product_id", flat=True)):
        with changes.changing():
            variants.update(ships_on=ships_on, **others)
            changes.touch(ids)


def forget_past_dates() -> None:
    set_date(Variant.objects.filter(ships_on__lt=timezone.localdate()), None)
