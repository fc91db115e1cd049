"""Goes through the shop in the pseudo-language, and keeps all that a shopper is shown.

Pages come from the URL map, forms from those pages and tools from the registry, so new ones are
covered without a word here.
"""

import json
import re
from collections import defaultdict
from contextlib import contextmanager

from django.apps import apps
from django.core import mail

from agentia.operations import queue
from shop.mail import absolute
from tests.languages.pseudo import CODE, Page
from tests.robustness.page_forms import Reader
from tests.robustness.world import routes, undone
from webmcp.forms import wire_name
from webmcp.registry import tools
from webmcp.schema import form_schema

PREFIX = f"/{CODE}/"
#: For staff, developers and programs.
NOT_FOR_SHOPPERS = ("admin/", "api/", "inspector/", "payments/", "webmcp/")
#: The same for every language.
SHARED = ("/static/", "/media/", "/llms.txt", "/admin/")
TYPED = "Zzz"
#: Whose slug a route takes, where that is not a product's.
SLUGS = {
    "collections": "catalog.Collection",
    "designers": "catalog.Brand",
    "pages": "pages.Page",
    "policies": "catalog.Policy",
}


def _sample(field):
    return field.get("enum", [1 if field["type"] in ("integer", "number") else TYPED])[0]


def _slug(route):
    model = SLUGS.get(route.partition("/")[0])
    row = model and apps.get_model(model).objects.exclude(slug="").first()
    return {"slug": row.slug} if row else {}


class Tour:
    def __init__(self, world):
        self.world = world
        #: Each text, and each address that leaves the language, with where it was seen.
        self.texts, self.strays = defaultdict(set), defaultdict(set)
        self.forms = set()

    def read(self, place, html):
        page = Page(html)
        for text in page.texts:
            self.texts[text].add(place)
        for path in page.paths:
            self.check_path(place, path)

    def check_path(self, place, path):
        if path.startswith("/") and not path.startswith((PREFIX, *SHARED)):
            self.strays[path].add(place)

    def read_response(self, place, response):
        for path, _ in response.redirect_chain:
            self.check_path(place, path)
        self.check_path(place, response.get("HX-Redirect", ""))
        kind = response.get("Content-Type", "")
        if "html" in kind:
            self.read(place, response.text)
        elif "ndjson" in kind:
            for update in map(json.loads, response.getvalue().splitlines()):
                self.read(place, update.get("add") or update.get("replace") or "")

    def read_mail(self, place):
        queue.drain()
        while mail.outbox:
            email = mail.outbox.pop()
            if "/admin/" not in email.body:
                for line in [email.subject, *email.body.splitlines()]:
                    self.texts[line].add(place)
                for path in re.findall(re.escape(absolute("")) + r"(\S+)", email.body):
                    self.check_path(place, path)

    @contextmanager
    def trying(self, place, agent):
        """Read the mail that the block sends, and then undo the block."""
        with undone(agent):
            yield
            self.read_mail(f"mail of {place}")

    def open(self, agent, path):
        with self.trying(path, agent):
            self.explore(agent, path, agent.client.get(PREFIX + path[1:], follow=True))

    def open_every_page(self, agent):
        for route, _ in routes():
            if not route.startswith(NOT_FOR_SHOPPERS):
                self.open(agent, self.world.path(route, **_slug(route)))

    def explore(self, agent, place, response):
        """Read a page, then send each form that is new, and so on from the pages that answer."""
        if response.wsgi_request.path.startswith("/admin/"):
            return
        self.read_response(place, response)
        if "html" in response.get("Content-Type", ""):
            reader = Reader(response.wsgi_request.path)
            reader.feed(response.text)
            for form in reader.forms:
                key = (form.path, *form.choices)
                if form.method == "POST" and key not in self.forms:
                    self.forms.add(key)
                    self.send(agent, form)

    def send(self, agent, form):
        """Send a form as it stands, filled in well, and filled in badly."""
        blank = [name for name in form.choices if not form.values.get(name)]
        known = self.world.arguments
        well = {name: known.get(wire_name(name), form.choices[name][-1] or TYPED) for name in blank}
        for values in ({}, well, dict.fromkeys(blank, TYPED)) if blank else [{}]:
            with self.trying(place := f"POST {form.path}", agent):
                response = agent.client.post(form.path, form.values | values, follow=True)
                self.explore(agent, place, response)

    def call_every_tool(self, agent):
        """Call each tool with right values, confirm it, and try each text of it wrong."""
        for item in tools.values():
            if item.private:
                continue
            schema, known = form_schema(item.form), self.world.arguments_of(item)
            needed = [*schema.get("required", ()), "size"]
            fields = {name: field for name, field in schema["properties"].items() if name in needed}
            right = {name: known.get(name, _sample(field)) for name, field in fields.items()}
            with self.trying(item.name, agent):
                self.call(agent, item.name, right)
            for name, field in fields.items():
                if field["type"] == "string" and "enum" not in field and not item.read_only:
                    with self.trying(item.name, agent):
                        self.call(agent, item.name, right | {name: TYPED}, caller="form")

    def call(self, agent, name, arguments, caller="browser"):
        headers = {"X-WebMCP-Caller": caller, "X-WebMCP-Page": PREFIX}
        url = f"{PREFIX}webmcp/tools/{name}"
        reply = agent.client.post(url, arguments, "application/json", headers=headers).json()
        self.read_reply(name, reply)
        if "confirm" in reply:
            self.read_reply(name, agent.client.post(reply["confirm"]["url"]).json())

    def read_reply(self, place, reply):
        dialog = reply.get("confirm", {})
        for html in (dialog.get("html"), reply.get("prompt"), reply.get("announce")):
            self.read(place, html or "")
        for notice in reply.get("notices", ()):
            self.texts[notice["message"]].add(place)
        addresses = {key: value for key, value in reply.items() if key != "confirm"}
        for path in re.findall(r'(?<!\\)"(/[^"]*)"', json.dumps([addresses, dialog.get("url")])):
            self.check_path(place, path)
