"""An id too large for the database matches nothing. Django sees to that for `exact`, not `in`."""

from typing import Any

from django.db import models
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In

STORABLE = range(-(2**63), 2**63)


def _storable(values: Any) -> Any:
    if not isinstance(values, list):  # a subquery or an expression
        return values
    return [value for value in values if type(value) is not int or value in STORABLE]


class IntegerIn(In):
    def get_prep_lookup(self) -> Any:
        return _storable(super().get_prep_lookup())


class ForeignKeyIn(RelatedIn):
    def get_prep_lookup(self) -> Any:
        return _storable(super().get_prep_lookup())


def register() -> None:
    models.IntegerField.register_lookup(IntegerIn)
    models.ForeignKey.register_lookup(ForeignKeyIn)
