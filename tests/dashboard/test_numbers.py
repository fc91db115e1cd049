"""Amounts, percentages and counts as people write them."""

import re
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from django.contrib import admin
from django.urls import NoReverseMatch, reverse
from hypothesis import given
from hypothesis import strategies as st

from cart.models import TaxRate
from shop.models import Shop
from shop.numbers import AmbiguousNumber, NotANumber, parse_amount
from tests.dashboard.tabs import Tab, change_url


def test_a_price_is_read_as_it_is_written(owner, coat):
    Shop.objects.update_or_create(defaults={"currency": "EUR"})
    variant = coat.variants.first()
    for text, cents in {
        "480,50": 48050,
        "1.250,00": 125000,
        "1,251.00": 125100,
        "1 252": 125200,
        "1\u202f253,5 €": 125350,
        "1’254.–": 125400,
        "€480": 48000,
        " eur 481,- ": 48100,
        ",5": 50,
    }.items():
        assert Tab(owner, variant).save(price=text), text
        variant.refresh_from_db()
        assert variant.price == cents, text


def test_a_price_that_is_ambiguous_or_wrong_is_asked_for_again(owner, coat):
    tab = Tab(owner, coat)
    for text, message in {
        "1,250": "1,250 can be read two ways. Write 1250, or 1,25 for a fraction.",
        "1.250": "1.250 can be read two ways. Write 1250, or 1.25 for a fraction.",
        "€480": "Enter an amount in USD.",
        "48 0": "Enter an amount in USD.",
        "4,80,5": "Enter an amount in USD.",
        "NaN": "Enter an amount in USD.",
        "0,125": "Use at most 2 decimal places.",
    }.items():
        assert not tab.save(variants__0__price=text)
        assert message in tab.text and tab.values["variants-0-price"] == text
    assert set(coat.variants.values_list("price", flat=True)) == {48000}


def test_a_rate_is_read_as_it_is_written(owner):
    rate = TaxRate.objects.create(country="CH", percent=7)
    for text, percent in {"8,1": "8.1", "8,875": "8.875", "8.625": "8.625", "7,7 %": "7.7"}.items():
        assert Tab(owner, rate).save(percent=text), text
        rate.refresh_from_db()
        assert rate.percent == Decimal(percent)


def test_a_count_takes_thousands_but_no_fraction(owner, coat):
    variant = coat.variants.first()
    assert not Tab(owner, variant).save(grams="2,5")
    assert Tab(owner, variant).save(grams="1.250")
    assert coat.variants.first().grams == 1250


def test_no_form_has_a_box_that_drops_a_comma(staff):
    for model in admin.site._registry:
        try:
            urls = [reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_add")]
        except NoReverseMatch:  # it has pages of its own, and no form for one row
            continue
        if model._meta.app_label != "orders":  # an order's page counts whole pieces
            urls += map(change_url, model._default_manager.all()[:1])
        for url in urls:
            boxes = re.findall(r'type="number" name="([^"]+)"', staff.client.get(url).text)
            assert set(boxes) <= {"guests"}, url


@given(
    minor=st.integers(0, 10**10),
    written=st.sampled_from(
        [
            *(("EUR", locale) for locale in ("de_DE", "fr_FR", "it_IT", "nl_NL", "en_IE")),
            *[("USD", "en_US"), ("CAD", "en_CA"), ("CHF", "de_CH"), ("SEK", "sv_SE")],
            *[("PLN", "pl_PL"), ("INR", "en_IN"), ("BRL", "pt_BR"), ("JPY", "en_US")],
        ]
    ),
)
def test_an_amount_is_read_back_from_its_own_countrys_spelling(minor, written):
    currency, locale = written
    amount = Decimal(minor).scaleb(0 if currency == "JPY" else -2)
    assert parse_amount(format_currency(amount, currency, locale=locale), currency) == amount


def test_a_currency_with_three_decimals_asks_only_about_a_comma():
    assert parse_amount("1.250", "KWD") == Decimal("1.25")
    with pytest.raises(AmbiguousNumber):
        parse_amount("1,250", "KWD")
    with pytest.raises(NotANumber):
        parse_amount("1 KWD 250", "KWD")
