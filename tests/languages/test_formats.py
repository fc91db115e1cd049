import datetime as dt
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.template import Context, Template

from shop import languages, money

FIGURES = "{{ day|local_date:'full' }}|{{ 123450|money:'EUR' }}|{{ n|number }}|{{ 5.5|percent }}"


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", "Monday 4 January 2027|€1,234.50|1,234.5|5.5%"),
        ("it", "lunedì 4 gennaio 2027|1.234,50 €|1.234,5|5,5%"),
        ("de", "Montag, 4. Januar 2027|1.234,50 €|1.234,5|5,5 %"),
        ("fr", "lundi 4 janvier 2027|1 234,50 €|1 234,5|5,5 %"),
        ("es", "lunes, 4 de enero de 2027|1.234,50 €|1.234,5|5,5 %"),
    ],
)
def test_figures_follow_the_language_and_bare_numbers_do_not(db, language, written):
    context = Context({"day": dt.date(2027, 1, 4), "n": Decimal("1234.5")})
    with languages.using(language):
        assert " ".join(Template(FIGURES).render(context).split()) == written
        assert Template("{{ n }} {{ 12345 }} {{ 0.5 }}").render(context) == "1234.5 12345 0.5"


@pytest.mark.parametrize("language", languages.NAMES)
@pytest.mark.parametrize("currency", ["EUR", "USD", "JPY"])
def test_an_amount_can_be_typed_as_it_is_shown(db, language, currency):
    with languages.using(language):
        for minor in (5, 1250, 125000, 123456789):
            shown = money.display(minor, currency)
            assert money.AmountField(currency=currency).clean(shown) == minor


def test_the_language_settles_what_english_cannot(db):
    with pytest.raises(ValidationError, match="can be read two ways"):
        money.AmountField().clean("1.250")
    with languages.using("de"):
        assert [money.AmountField().clean(text) for text in ("1.250", "1,250")] == [125000, 125]
