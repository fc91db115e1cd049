"""Sends generated input to every tool, form and address, and gathers what goes wrong."""

import json
import logging
import re
import traceback
from collections import Counter
from functools import partial
from io import StringIO
from urllib.parse import quote

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from tests.helpers import BLOUSE
from tests.oauth.linking import Assistant
from tests.outputs import check_output
from tests.remote.client import MODERN, Remote, answer, path_of
from tests.robustness import inputs
from tests.robustness.page_forms import forms_seen
from tests.robustness.world import PARAMETER, World, routes, undone
from webmcp import budget
from webmcp.forms import wire_name
from webmcp.registry import tools
from webmcp.schema import form_schema

BOOKS = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(orders_|cart_coupon|catalog_(var|stock))')
MCP_METHODS = """
    initialize ping server/discover tools/list tools/call resources/list resources/read
    resources/templates/list prompts/list notifications/initialized subscriptions/listen
""".split()
MCP_PARAMS = "_meta arguments capabilities clientInfo cursor inputResponses uri".split()


class Fuzzer(logging.Handler):
    """A fault is an exception, raised or logged, a result over budget, or unbalanced books."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.world, self.faults, self.outcomes, self.sent = World(), {}, Counter(), Counter()

    def tools(self):
        world = self.world
        for name, item in tools.items():
            people = [world.staff] if item.private else [world.member, world.guest]
            arguments = inputs.for_tool(form_schema(item.form), world.arguments_of(item))
            yield name, people, arguments, partial(self.call, name)

    def remote_tools(self):
        member, guest = Remote(Assistant().link(self.world.member)["access_token"]), Remote()
        handle = guest.add(BLOUSE, size="M")["cartId"]
        for name, tool in guest.tools().items():
            known = self.world.arguments_of(tools[name]) | {"cartId": handle}
            arguments = inputs.for_tool(tool["inputSchema"], known)
            yield f"/mcp {name}", [member, guest], arguments, partial(self.call_remotely, tool)

    def remote_messages(self):
        guest = Remote()
        for method in MCP_METHODS:
            params = {"name": "get_cart", "protocolVersion": "2025-11-25"}
            names = [*params, *MCP_PARAMS]
            spoiled = st.one_of(
                inputs.spoiled(st.just(params), names, inputs.junk),
                inputs.spoiled(st.just(params | {"_meta": guest.meta}), names, inputs.junk),
                inputs.spoiled(st.just(guest.meta), list(guest.meta), inputs.junk).map(
                    lambda meta, params=params: params | {"_meta": meta}
                ),
            )
            good = spoiled.map(lambda p, m=method: {"id": 1, "method": m, "params": p})
            bodies = inputs.mostly(
                good, inputs.spoiled(good, ["id", "method", "params"], inputs.junk)
            )
            yield f"/mcp {method}", [guest], bodies, partial(self.send_message, method)

    def shop_forms(self):
        people = [self.world.member, self.world.guest]
        found = {}
        for person in people:
            found = forms_seen(self.world, person, in_admin=False) | found
        for name, form in found.items():
            yield name, people, self.filled(form), partial(self.submit, form)

    def admin_forms(self):
        for name, form in forms_seen(self.world, self.world.staff, in_admin=True).items():
            yield name, [self.world.staff], self.filled(form), partial(self.submit, form)

    def addresses(self):
        for route, _ in routes():
            if names := [first or second for first, second in PARAMETER.findall(route)]:
                part = inputs.words.map(partial(quote, safe=""))
                parts = st.dictionaries(st.sampled_from(names), part, min_size=1)
                values = st.tuples(st.sampled_from(["GET", "POST"]), parts)
                person = self.world.staff if route.startswith("admin/") else self.world.member
                yield f"/{route}", [person], values, partial(self.visit, route)

    def filled(self, form):
        known = self.world.arguments
        right = {name: known[wire_name(name)] for name in form.choices if wire_name(name) in known}
        usual = form.values
        if form.method == "POST":
            blank = {name: right.get(name, "1") for name, value in usual.items() if not value}
            blank = {name: value for name, value in blank.items() if "-" not in name}
            start = st.sampled_from(
                [usual, usual | blank, usual | {n: right[n] for n in blank if n in right}]
            )
        else:
            start = st.just(usual)
        offered = [(name, value) for name, values in form.choices.items() for value in values[:12]]
        chosen = st.lists(st.sampled_from(offered), max_size=3).map(dict)
        good = st.builds(lambda values, picked: values | picked, start, chosen)
        bad = inputs.mostly(inputs.words, st.lists(inputs.words, max_size=2))
        return inputs.mostly(inputs.spoiled(good, list(form.choices), bad), good)

    def call(self, name, agent, arguments):
        post = partial(agent.client.post, content_type="application/json")
        reply = post(f"/webmcp/tools/{name}", json.dumps(arguments)).json()
        results = [reply["result"]]
        if "confirm" in reply:
            results.append(post(reply["confirm"]["url"]).json()["result"])
        assert max(map(budget.size, results)) <= budget.RESULT, "over budget"
        assert results[-1].get("error") != "EXECUTION_ERROR", results[-1]
        return results[-1].get("error", "success")

    def call_remotely(self, tool, agent, arguments):
        def result():
            reply = agent.send("tools/call", name=tool["name"], arguments=arguments).json()
            if "error" in reply:
                assert reply["error"]["code"] == -32602 and not isinstance(arguments, dict), reply
                return {"error": "malformed"}
            told = reply["result"]["structuredContent"]
            assert budget.size(told) <= budget.REMOTE_RESULT, "over budget"
            check_output(tool["outputSchema"], told)
            return told

        if "approvalUrl" in (told := result()):
            browser, link = self.world.member.client, path_of(told["approvalUrl"])
            with undone(self.world.member):
                assert browser.get(link).status_code == 200
                assert answer(browser, link).status_code == 302
                call_command("reconcile", stdout=StringIO())
                told = result()
        assert told.get("error") != "EXECUTION_ERROR", told
        return told.get("error", "success")

    def send_message(self, method, agent, body):
        headers = {"Mcp-Method": method, "Mcp-Name": "get_cart"}
        if "_meta" in str(body):
            headers["MCP-Protocol-Version"] = MODERN
        text = json.dumps({"jsonrpc": "2.0", **body})
        return self.status(agent.client.post("/mcp", text, "application/json", headers=headers))

    def submit(self, form, agent, values):
        files = {
            name: SimpleUploadedFile("sample.csv", str(values[name]).encode())
            for name in form.files & set(values)
        }
        send = agent.client.post if form.method == "POST" else agent.client.get
        return self.status(send(form.path, values | files))

    def visit(self, route, agent, value):
        method, parts = value
        return self.status(agent.client.generic(method, self.world.path(route, **parts)))

    def status(self, response):
        response.getvalue()  # a stream does its work as it is read
        assert response.status_code < 500, f"status {response.status_code}"
        return f"status {response.status_code}"

    def emit(self, record):
        if record.name.startswith("django.security."):  # Django logs what it answers with a 400
            return
        self.logged.append(
            record.exc_info[1] if record.exc_info else Exception(record.getMessage())
        )

    def attempt(self, name, agent, send, value):
        self.logged, wrote = [], []

        def watch(execute, sql, *rest):
            wrote.extend(BOOKS.findall(sql))
            return execute(sql, *rest)

        self.sent[name] += 1
        try:
            with undone(agent), connection.execute_wrapper(watch):
                self.outcomes[send(agent, value)] += 1
                if wrote:
                    call_command("reconcile", stdout=StringIO())
                    self.outcomes["reconciled"] += 1
        except Exception as error:
            self.logged.append(error)
        for error in self.logged[:1]:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [f"{f.name}:{f.lineno}" for f in frames if "site-packages" not in f.filename]
            fault = f"{name}: {type(error).__name__} in {ours[-1:]}"
            self.faults.setdefault(fault, f"{str(error)[:200]!a} from {ascii(value)[-600:]}")

    def run(self, target, *, examples, number):
        name, people, values, send = target

        @seed(f"{name} {number}")
        @settings(
            max_examples=examples,
            phases=[Phase.generate],
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(values, st.sampled_from(people))
        def each(value, agent):
            self.attempt(name, agent, send, value)

        handlers, logging.root.handlers = logging.root.handlers, [self]
        try:
            each()
        finally:
            logging.root.handlers = handlers
