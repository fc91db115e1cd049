import json

import pytest

CONFORMANCE = "node_modules/@modelcontextprotocol/conformance/dist/index.js"
#: The scenarios that ask nothing of a server's own tools, prompts or resources.
SCENARIOS = {
    "2025-06-18": "server-initialize server-session-lifecycle ping tools-list",
    "2025-11-25": """
        server-initialize server-session-lifecycle ping tools-list resources-list
        server-sse-multiple-streams dns-rebinding-protection
    """,
    "2026-07-28": """
        server-stateless tools-list resources-list caching http-header-validation
        server-sse-multiple-streams dns-rebinding-protection sep-2164-resource-not-found
        input-required-result-unsupported-methods
    """,
}
#: Their checks that call the suite's own diagnostic tools, or list prompts: the shop has neither.
NOT_APPLICABLE = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2549-prompts-list-caching-hints",
}


@pytest.mark.parametrize(
    ("client", "version", "asked_by"),
    [
        ("auto", "2026-07-28", "approvalUrl"),
        ("auto", "2026-07-28", "input_required"),
        ("legacy", "2025-11-25", "approvalUrl"),
        ("sdk", "2025-11-25", "approvalUrl"),
        ("sdk", "2025-11-25", "-32042"),
    ],
)
def test_the_typescript_client_buys(served, node, client, version, asked_by):
    elicits = [] if asked_by == "approvalUrl" else ["elicits"]
    done = node("purchase.mjs", served.url, client, *elicits)
    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    first, repeated = told["orders"]
    assert (told["version"], told["askedBy"]) == (version, asked_by)
    assert first == repeated
    assert (first["status"], first["total"]) == ("PROCESSING", told["cart"]["total"])


@pytest.mark.parametrize(
    ("version", "scenario"),
    [(version, name) for version, names in SCENARIOS.items() for name in names.split()],
)
def test_the_conformance_scenario_passes(served, node, tmp_path, version, scenario):
    chosen = ["--scenario", scenario, "--spec-version", version, "--output-dir", tmp_path]
    done = node(CONFORMANCE, "server", "--url", f"{served.url}/mcp", *chosen)
    reports = list(tmp_path.rglob("checks.json"))
    assert reports, done.stdout + done.stderr
    checks = json.loads(reports[0].read_text())
    assert any(check["status"] == "SUCCESS" for check in checks)
    faults = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
    assert [check for check in faults if check["id"] not in NOT_APPLICABLE] == []
