"""Finds the forms on the shop's pages, and the query parameters of their links."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urljoin, urlsplit

from django.urls import Resolver404, resolve

from tests.robustness.world import routes


@dataclass
class PageForm:
    method: str
    path: str
    values: dict = field(default_factory=dict)  # as the page would send them
    choices: dict = field(default_factory=dict)  # every control, with the values that it offers
    files: set = field(default_factory=set)


class Reader(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.path, self.forms, self.form, self.control = path, [], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            method = given.get("method", "get").upper()
            self.form = PageForm(method, urlsplit(urljoin(self.path, given.get("action"))).path)
            self.forms.append(self.form)
        elif tag == "a" and (link := urlsplit(urljoin(self.path, given.get("href")))).query:
            if not link.netloc:
                choices = {name: [value] for name, value in parse_qsl(link.query)}
                self.forms.append(PageForm("GET", link.path, choices=choices))
        elif self.form and tag == "option":
            self.offer(self.control, given.get("value", ""), sent="selected" in given)
        elif self.form and tag in ("input", "button", "select", "textarea"):
            name, kind = given.get("name"), given.get("type", "submit" if tag == "button" else "")
            self.control = name
            if kind == "file":
                self.form.files.add(name)
            sent = "checked" in given or kind not in ("checkbox", "radio", "submit", "file")
            self.offer(name, given.get("value") or ("on" if kind == "checkbox" else ""), sent=sent)

    def offer(self, name, value, *, sent):
        if name and name != "csrfmiddlewaretoken" and "__prefix__" not in name:
            self.form.choices.setdefault(name, []).append(value)
            if sent:
                self.form.values[name] = value

    def handle_data(self, text):
        if self.form and self.control and self.get_starttag_text().startswith("<textarea"):
            self.offer(self.control, text.strip(), sent=True)
            self.control = None

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None


def forms_seen(world, agent, *, in_admin):
    """By name. Forms with the same route and fields are one, as are a route's links."""
    found = {}
    for route, _ in routes():
        if route.startswith("admin/") != in_admin:
            continue
        response = agent.client.get(path := world.path(route))
        if response.status_code != 200 or "html" not in response["Content-Type"]:
            continue
        reader = Reader(path)
        reader.feed(response.text)
        for form in (form for form in reader.forms if form.choices):
            try:
                name = f"{form.method} /{resolve(form.path).route}"
            except Resolver404:
                continue  # a static file
            if form.method == "POST":
                name += f" ({', '.join(sorted(form.choices)[:4])})"
            first = found.setdefault(name, form)
            for control, values in form.choices.items():
                first.choices[control] = sorted({*first.choices.get(control, ()), *values})
    return found
