import pytest

from tests.giftcards.conftest import maison
from tests.giftcards.test_by_stripe import stripe
from tests.order_work.bench import Bench

__all__ = ["maison", "stripe"]


@pytest.fixture
def bench(maison):
    """The shop in Paris, with tracked pieces. Its books must balance after the test."""
    return Bench(maison)
