"""Every route in the URL map and every tool in the registry refuses those it is not for."""

import re

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Permission
from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from tests.helpers import BLOUSE, Agent
from tests.robustness import audiences
from tests.robustness.world import World, routes, undone
from webmcp.models import Consent
from webmcp.registry import tools
from webmcp.schema import form_schema

WRONG = {
    "anyone": [],
    "a platform": [],
    "who holds a token": [],  # tests/api/test_wrong_person.py sends these their JSON
    "shoppers": ["guest"],
    "members": ["guest"],
    "its owner": ["guest", "another shopper", "staff without the permission"],
    "who holds the link": ["guest", "another shopper", "staff without the permission"],
    "the gateway": ["guest", "another shopper", "staff without the permission"],
    "any staff": ["guest", "another shopper", "permitted but not staff"],
    "permitted staff": [
        "guest",
        "another shopper",
        "permitted but not staff",
        "staff without the permission",
    ],
}
GUARDED = [audience for audience, people in WRONG.items() if people]
WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "(?!webmcp_)(\w+)"')
REFUSALS = {"AUTHENTICATION_REQUIRED", "UNAUTHORIZED_ACCESS"}
STRANGERS = {"AUTHENTICATION_REQUIRED", "ORDER_NOT_FOUND", "FITTING_NOT_FOUND"}


@pytest.fixture
def world(demo):
    return World()


@pytest.fixture
def people(world):
    def person(name, **options):
        get_user_model().objects.create_user(f"{name}@example.com", None, name=name, **options)
        return Agent().sign_in(f"{name}@example.com")

    former = person("former")
    former.user.user_permissions.set(Permission.objects.all())
    return {
        "guest": world.guest,
        "another shopper": person("other"),
        "staff without the permission": person("clerk", is_staff=True),
        "permitted but not staff": former,
    }


def written(queries):
    return {table for query in queries for table in WRITE.findall(query["sql"])}


def is_refused(agent, method, path):
    reset_queries()  # a full log would capture nothing
    with undone(agent), CaptureQueriesContext(connection) as queries:
        response = getattr(agent.client, method)(path, follow=True)
        if written(queries):
            return False
    landed = response.request["PATH_INFO"]
    return (
        response.status_code in (403, 404, 405)
        or landed == "/account/login/"
        or (landed == "/admin/" and bool(response.redirect_chain))
        or b'"error":"CONFIRMATION_STALE"' in response.getvalue()
        or (response.context is not None and response.context.get("validlink") is False)
    )


def test_every_route_and_tool_has_an_audience():
    """If this fails, name the newcomer in tests/robustness/audiences.py."""
    assert [route for route, _ in routes() if not audiences.of_route(route)] == []
    assert [name for name, item in tools.items() if not audiences.of_tool(item)] == []


def test_no_audience_names_what_is_gone():
    assert set(" ".join(audiences.ROUTES.values()).split()) <= {f"/{r}" for r, _ in routes()}
    assert set(" ".join(audiences.TOOLS.values()).split()) <= set(tools)


@pytest.mark.parametrize("audience", GUARDED)
def test_routes_refuse_the_wrong_person(world, people, settings, audience):
    settings.MEMBERS_ONLY = audience == "shoppers"
    forged = {"token": world.path_parts["token"][:-3] + "abc"}
    paths = {world.path(r, **forged) for r, _ in routes() if audiences.of_route(r) == audience}
    assert paths
    admitted = [
        (name, method, path)
        for path in sorted(paths)
        for name in WRONG[audience]
        for method in ("get", "post")
        if not is_refused(people[name], method, path)
    ]
    assert admitted == []


def test_the_same_routes_admit_their_owner(world):
    """Or the refusals above could be those of a mistyped address."""
    paths = [world.path(r) for r, _ in routes() if audiences.of_route(r) == "its owner"]
    paths += [world.path("fitting/<str:token>/")]
    # Withdrawing gives everyone the same answer, and is tested below by what it does.
    paths = [path for path in paths if not path.endswith("/withdraw")]
    closed = [p for p in paths if all(is_refused(world.member, m, p) for m in ("get", "post"))]
    assert closed == []
    assert not is_refused(world.staff, "get", "/webmcp/definitions/desk.1.json")


def test_only_its_owner_withdraws_a_consent(world, people):
    path = world.path("webmcp/consents/<uuid:consent_id>/withdraw")
    waiting = Consent.objects.filter(pk=world.path_parts["consent_id"], status="pending")
    for agent in people.values():
        agent.client.post(path)
    assert waiting.exists()
    world.member.client.post(path)
    assert not waiting.exists()


def arguments_for(world, item, *also):
    needed = [*form_schema(item.form).get("required", ()), *also]
    return {name: world.arguments_of(item).get(name, "Sample") for name in needed}


def reply_to(agent, item, arguments):
    reset_queries()  # a full log would capture nothing
    with undone(agent), CaptureQueriesContext(connection) as queries:
        reply = agent.reply(item.name, **arguments)
        assert not written(queries), item.name
    return reply


@pytest.mark.parametrize("audience", ["shoppers", "members", "any staff", "permitted staff"])
def test_tools_refuse_the_wrong_person(world, people, settings, audience):
    settings.MEMBERS_ONLY = audience == "shoppers"
    errors = {
        (item.name, name): reply_to(people[name], item, {})["result"].get("error")
        for item in tools.values()
        if audiences.of_tool(item) == audience
        for name in WRONG[audience]
    }
    assert errors
    assert {call: error for call, error in errors.items() if error not in REFUSALS} == {}


@pytest.mark.parametrize("name", audiences.TOOLS["its owner"].split())
def test_tools_act_on_a_record_for_its_owner_alone(world, people, name):
    item = tools[name]
    for agent in (world.member, *people.values()):
        agent.client.defaults["HTTP_X_WEBMCP_PAGE"] = world.path("account/orders/<slug:number>/")
    arguments = arguments_for(world, item)
    own = reply_to(world.member, item, arguments)["result"].get("error")
    assert own not in STRANGERS
    for agent in people.values():
        reply = reply_to(agent, item, arguments)
        assert reply["result"].get("error") in STRANGERS and "confirm" not in reply, reply


def test_no_tool_takes_another_shoppers_address(world, people):
    other = people["another shopper"]
    other.call("add_to_cart", productId=BLOUSE, size="M")
    takers = [t for t in tools.values() if "addressId" in form_schema(t.form)["properties"]]
    assert takers
    for item in takers:
        result = reply_to(other, item, arguments_for(world, item, "addressId"))["result"]
        assert "no such saved address" in result["message"], item.name
