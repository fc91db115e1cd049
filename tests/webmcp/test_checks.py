"""Each system check, made to fail. None may touch the database, so none is given one."""

import base64
import json
import time

import pytest
from django import forms
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.template import Context, Template

from webmcp import registry
from webmcp.consent import Summary
from webmcp.forms import Form, FormsetField
from webmcp.registry import Tool

GOOD = """<form toolname="note" tooldescription="Leave a note.">{% csrf_token %}
<label for="text">Text</label><input id="text" name="text" toolparamdescription="{{ a }}" required>
<input type="radio" name="to" toolparamdescription="Who"><input type="radio" name="to">
</form><form><label><input type="password"></label></form>"""
TAGGED = '{% load webmcp %}<form {% webmcp_form form "probe" %}>{{ form }}</form>'


def found(**options):
    return [message.id for message in checks.run_checks(tags=["webmcp"], **options)]


def form_of(base=Form, **fields):
    return type("ProbeForm", (base,), fields)


def text(**options):
    return forms.CharField(**{"help_text": "Some text"} | options)


@pytest.fixture
def add_tool(monkeypatch):
    def add(name="probe", description="A probe.", **options):
        item = Tool(name, description, lambda request: {}, **{"group": "probing"} | options)
        monkeypatch.setitem(registry.tools, name, item)

    return add


@pytest.fixture
def add_template(settings, tmp_path):
    settings.TEMPLATES = [{**settings.TEMPLATES[0], "DIRS": [tmp_path], "APP_DIRS": False}]
    return lambda source, name="page.html": (tmp_path / name).write_text(source)


def test_the_shop_passes():
    assert found() == []


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"name": ""}, "E001"),
        ({"name": "<lambda>"}, "E001"),
        ({"description": ""}, "E002"),
        ({"form": form_of(size=text(help_text=""))}, "E003"),
        ({"form": form_of(pin=text(widget=forms.PasswordInput))}, "E006"),
        ({"form": form_of(new_password=text())}, "E006"),
        ({"form": form_of(zip_code=text(), zipCode=text())}, "E007"),
        ({"name": "n" * 31}, "E008"),
        ({"description": "d" * 501}, "E008"),
        ({"form": form_of(**{"p" * 31: text()})}, "E008"),
        ({"form": form_of(size=text(help_text="h" * 151))}, "E008"),
    ],
)
def test_a_faulty_tool_fails(add_tool, options, error):
    add_tool(**options)
    assert found() == [f"webmcp.{error}"]


def test_the_rows_of_a_formset_are_checked_too(add_tool):
    rows = forms.formset_factory(form_of(size=text(help_text="")))
    add_tool(form=form_of(items=FormsetField(rows, help_text="Rows")))
    assert found() == ["webmcp.E003"]


def test_a_second_tool_of_one_name_fails(monkeypatch):
    monkeypatch.setattr(registry, "duplicates", [])

    @registry.tool()
    def book_fitting(request):
        """Another."""

    assert found() == ["webmcp.E007"]


@pytest.mark.parametrize(("count", "length"), [(41, 10), (39, 500)])
def test_a_page_over_its_budget_fails(add_tool, count, length):
    for n in range(count):
        add_tool(f"probe_{n}", "d" * length)
    assert found() == ["webmcp.E008"]


def test_a_pages_groups_count_together(add_tool):
    for n in range(41 - len(registry.in_groups(["site", "fitting"]))):
        add_tool(f"probe_{n}", group="fitting")
    messages = checks.run_checks(tags=["webmcp"])
    assert "site + fitting: (webmcp.E008) Tools: 41 is over" in str(messages[0])


@pytest.mark.parametrize(
    ("old", "new", "errors"),
    [
        ("", "", []),
        ('toolname="note"', "", ["E001"]),
        ('tooldescription="Leave a note."', "", ["E002"]),
        ('toolparamdescription="{{ a }}"', "", ["E003"]),
        ('for="text"', "", ["E004"]),
        ('name="text"', "", ["E005"]),
        ('id="text"', 'type="password"', ["E006"]),
        ("<form>", f"{GOOD}<form>", ["E007"]),
        ("Leave a note.", "d" * 501, ["E008"]),
        ("{% csrf_token %}", '{% include "row.html" %}', ["E004"]),
        ("{% csrf_token %}", "{# <label> #}", []),
    ],
)
def test_a_hand_written_form(add_template, old, new, errors):
    add_template("<label>Loose</label>", "row.html")
    add_template(GOOD.replace(old, new))
    assert found() == [f"webmcp.{error}" for error in errors]


@pytest.mark.parametrize(
    ("options", "old", "new", "error"),
    [
        ({}, '"probe"', '"missing"', "E001"),
        ({"form": form_of(forms.Form, zip_code=text())}, "", "", "E009"),
        ({}, "{{ form }}", '<input type="hidden" name="zip_code">', "E009"),
        ({}, '"probe"', '"probe" navigates=True', "E010"),
        ({"read_only": True, "consent": Summary}, '"probe"', '"probe" navigates=True', "E010"),
    ],
)
def test_a_form_made_by_the_tag(add_tool, add_template, options, old, new, error):
    add_tool(**options)
    add_template(TAGGED.replace(old, new))
    assert found() == [f"webmcp.{error}"]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (form_of(size=text())(prefix="a"), "must be named size"),
        (form_of(size=text())(auto_id=False), "has no `for`"),
        (form_of(pin=text(widget=forms.PasswordInput))(), "password"),
    ],
)
def test_the_tag_refuses_a_form_that_the_checks_could_not_see(db, add_tool, form, message):
    add_tool()
    with pytest.raises(ImproperlyConfigured, match=message):
        Template(TAGGED).render(Context({"form": form}))


def token(days=90, **claims):
    expiry = int(time.time()) + days * 86400
    claims = {"origin": "https://shop.example:443", "feature": "WebMCP", "expiry": expiry} | claims
    payload = json.dumps(claims).encode()
    return base64.b64encode(b"\3" + bytes(64) + len(payload).to_bytes(4) + payload).decode()


@pytest.mark.parametrize(
    ("value", "site", "warnings"),
    [
        (token(), "https://shop.example", []),
        (token(isSubdomain=True), "https://www.shop.example", []),
        (token(origin="https://localhost"), "", []),
        ("", "https://shop.example", ["W001"]),
        ("not a token", "https://shop.example", ["W002"]),
        (token(feature="WebGPU"), "https://shop.example", ["W002"]),
        (token(days=-1), "https://shop.example", ["W003"]),
        (token(), "https://www.shop.example", ["W004"]),
        (token(), "https://shop.example:8443", ["W004"]),
        (token(), "", ["W004"]),
        (token(days=3), "https://shop.example", ["W005"]),
    ],
    ids=range(11),
)
def test_the_origin_trial_token_is_read_on_deploy(settings, value, site, warnings):
    settings.WEBMCP, settings.SITE_URL = {"ORIGIN_TRIAL_TOKEN": value}, site
    assert found(include_deployment_checks=True) == [f"webmcp.{number}" for number in warnings]
    assert found() == []
