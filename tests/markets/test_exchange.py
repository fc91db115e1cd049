"""Conversion and rounding, for any amount, rate and pair of currencies."""

from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from catalog.shelf.pricing import in_proportion
from shop import money
from shop.exchange import Exchange, Rounding, step_and_ending

CURRENCIES = st.sampled_from(["EUR", "CHF", "JPY", "KWD"])
RATES = st.decimals("0.0001", "20000", places=6)
AMOUNTS = st.integers(0, 10**9)


@st.composite
def exchanges(draw):
    source, currency, rounding = draw(CURRENCIES), draw(CURRENCIES), draw(st.sampled_from(Rounding))
    assume(source != currency and not any(p % 1 for p in step_and_ending(rounding, currency)))
    return Exchange(source, currency, draw(RATES), rounding)


@pytest.mark.parametrize("rounding", [rule for rule in Rounding if ":" in rule.label])
def test_each_rule_gives_the_example_in_its_label(rounding):
    price = Exchange("EUR", "CHF", Decimal("0.94005"), rounding).price(185_00)
    assert money.to_major(price, "CHF") == Decimal(rounding.label.split(": ")[1])


@given(exchanges(), AMOUNTS)
def test_a_conversion_is_the_nearest_amount_that_a_card_can_be_charged(exchange, amount):
    exact = money.to_major(amount, exchange.source) * exchange.rate
    unit = Decimal(1) if exchange.currency == "JPY" else Decimal("0.01")
    converted = money.to_major(exchange.convert(amount), exchange.currency)
    assert converted == exact.quantize(unit, "ROUND_HALF_UP")
    assert exchange.convert(-amount) == -exchange.convert(amount)


@given(exchanges(), AMOUNTS)
def test_an_amount_converts_back_to_the_nearest_minor_unit(exchange, amount):
    exact = money.to_major(amount, exchange.currency) / exchange.rate
    assert exchange.convert_back(amount) == money.to_minor(exact, exchange.source)


@given(exchanges(), AMOUNTS, st.integers(0, 5000))
def test_a_price_is_rounded_up_by_less_than_a_step_and_keeps_its_order(exchange, amount, more):
    price, converted = exchange.price(amount), exchange.convert(amount)
    step, ending = step_and_ending(exchange.rounding, exchange.currency)
    assert (price > 0) == (amount > 0)
    assert price <= exchange.price(amount + more)
    if converted:
        assert 0 <= price - converted < max(step, 1)
        assert price % max(step, 1) == ending


@given(exchanges(), st.integers(1, 10**8), st.integers(1, 10**8), st.integers(1, 10**8))
def test_a_fixed_price_moves_the_way_the_shops_does_and_never_to_zero(exchange, fixed, old, new):
    moved = in_proportion(fixed, old, new, exchange)
    assert 0 < moved <= fixed if new <= old else moved >= fixed
    assert in_proportion(fixed, old, old, exchange) == fixed
