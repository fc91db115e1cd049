"""A whole Django project with no shop in it: one form, offered as a tool."""

import json

import django
from django import forms
from django.conf import settings
from django.core.management import call_command
from django.http import HttpResponse
from django.template import engines
from django.test import Client
from django.urls import include, path

settings.configure(
    SECRET_KEY="for this test only",
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "lone.sqlite3"}},
    INSTALLED_APPS=[
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.sessions",
        "webmcp",
    ],
    MIDDLEWARE=[
        "webmcp.middleware.WebMCPMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
)
django.setup()

from webmcp.forms import Form  # noqa: E402
from webmcp.registry import tool  # noqa: E402

PAGE = """{% load webmcp %}{% webmcp_script %}{% webmcp_state request %}
<form {% webmcp_form form "reserve_table" %}>{{ form }}</form>"""


class TableForm(Form):
    party_size = forms.IntegerField(min_value=1, max_value=8, help_text="How many will dine")


@tool(form=TableForm)
def reserve_table(request, *, party_size):
    """Reserve a table."""
    return {"seats": party_size}


def home(request):
    context = {"form": TableForm(), "request": request}
    return HttpResponse(engines["django"].from_string(PAGE).render(context))


urlpatterns = [path("", home), path("agents/", include("webmcp.urls"))]

call_command("check")
call_command("migrate", verbosity=0)
client = Client(enforce_csrf_checks=True)
page = client.get("/")
headers = {"X-CSRFToken": client.cookies["csrftoken"].value}
replies = [
    client.post(
        "/agents/tools/reserve_table", {"partySize": n}, "application/json", headers=headers
    )
    for n in (4, 9)
]
print(json.dumps({"page": page.text, "results": [reply.json()["result"] for reply in replies]}))
