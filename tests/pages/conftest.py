import pytest

from tests import untidy
from tests.helpers import Agent


@pytest.fixture
def owner(untidy_shop):
    return Agent().sign_in(untidy.OWNER).client
