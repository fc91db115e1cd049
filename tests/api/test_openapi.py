"""The document, and a small seeded run of schemathesis. docs/api.md has a long one."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import negative_data_rejection, positive_data_acceptance

from agentia.agents.api.calling import served
from catalog.models import Brand
from tests.api.clients import secret_for

# A well-formed call may name a size that the shop lacks, and a choice matches in any letter case.
LEFT_OUT = [positive_data_acceptance, negative_data_rejection]


@pytest.fixture
def schema(untidy_shop):
    """Calls the shop in this process, and so inside the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/openapi.json", get_wsgi_application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_document_is_valid_whole_and_tells_nothing_of_the_catalogue(schema, client):
    schema.validate()
    Brand.objects.create(name="Unannounced")
    response = client.get("/api/openapi.json")
    assert "Unannounced" not in response.text
    assert {f"/api/tools/{name}" for name in served()} <= set(response.json()["paths"])
    assert [name for name, item in served().items() if not set(item.output) - {"untrusted"}] == []


def test_generated_calls_get_the_answers_that_the_document_promises(schema):
    bearer = {"Authorization": f"Bearer {secret_for('propose', 'ship', 'stock', 'clients')}"}
    bearer["Accept-Encoding"] = "identity"  # its client for WSGI does not unzip
    statuses = set()
    for operation in (each.ok() for each in schema.get_all_operations()):

        @settings(max_examples=3, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))
        def send(case):
            response = case.call_and_validate(headers=bearer, excluded_checks=LEFT_OUT)
            statuses.add(response.status_code)

        send()
    assert {200, 400, 404} <= statuses
