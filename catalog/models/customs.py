import re
from typing import Any

from django.core.validators import RegexValidator
from django.db import models
from django_countries import countries

HS_CODE = re.compile(r"\A[0-9]{6,10}\Z")


def compact_hs_code(text: str) -> str:
    return re.sub(r"[\s.\-]", "", text)


def country_choices() -> list[tuple[str, str]]:
    return [(code, name) for code, name in countries]


class HsCodeField(models.CharField):
    """Digits alone, however the code was typed."""

    default_validators = [RegexValidator(HS_CODE, "Give 6 to 10 digits, such as 6204.43.")]

    def to_python(self, value: Any) -> Any:
        return compact_hs_code(value) if isinstance(value, str) else super().to_python(value)


class Declarable(models.Model):
    """What customs ask about goods. A product without its own has its category's."""

    hs_code = HsCodeField("HS code", max_length=16, blank=True, default="", db_default="")
    made_in = models.CharField(
        "country of origin",
        max_length=2,
        choices=country_choices,
        blank=True,
        default="",
        db_default="",
    )

    class Meta:
        abstract = True
