"""When a call's row of the audit log is written: with its write, or else a moment later."""

import pytest
from django.db import DatabaseError, OperationalError, connection
from django.test.utils import CaptureQueriesContext

from cart.models import Bag
from tests.helpers import BLOUSE, Agent
from webmcp import audit
from webmcp.models import ToolCall


def logged():
    return list(ToolCall.objects.order_by("at", "pk").values_list("tool", "outcome"))


@pytest.fixture
def only_at_the_end(monkeypatch):
    monkeypatch.setattr(audit, "WRITE_SECONDS", 600)


def test_calls_that_change_nothing_write_nothing_and_are_all_logged_by_the_stop(
    transactional_db, only_at_the_end
):
    agent = Agent()
    with audit.writing_in_background():
        with CaptureQueriesContext(connection) as queries:
            agent.call("get_cart")
            agent.call("add_to_cart")
        assert all(query["sql"].startswith("SELECT") for query in queries)
        assert logged() == []
    assert logged() == [("get_cart", "OK"), ("add_to_cart", "INVALID_INPUT")]


def test_rows_outlast_an_outage_and_a_full_queue_loses_none(
    transactional_db, only_at_the_end, monkeypatch
):
    def away(*arguments):
        raise OperationalError

    monkeypatch.setattr(audit, "MAX_QUEUED", 2)
    with audit.writing_in_background():
        for _ in range(3):
            Agent().call("get_cart")
        with connection.execute_wrapper(away), pytest.raises(OperationalError):
            audit.write_queued()
        assert len(logged()) == 1
    assert len(logged()) == 3


def test_an_addition_and_its_row_are_stored_together_or_not_at_all(agent):
    def refuse_the_row(execute, sql, params, *rest):
        if sql.startswith('INSERT INTO "webmcp_toolcall"') and "OK" in params:
            raise DatabaseError
        return execute(sql, params, *rest)

    bags, calls = Bag.objects.count(), len(logged())
    with connection.execute_wrapper(refuse_the_row):
        assert agent.call("add_to_cart", productId=BLOUSE, size="M")["error"] == "EXECUTION_ERROR"
    assert Bag.objects.count() == bags
    assert agent.call("add_to_cart", productId=BLOUSE, size="M")["success"]
    assert Bag.objects.count() == bags + 1
    assert logged()[calls:] == [("add_to_cart", "EXECUTION_ERROR"), ("add_to_cart", "OK")]
