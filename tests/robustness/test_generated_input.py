"""A small seeded slice of `python -m benchmarks.fuzz`."""

from dataclasses import replace

import pytest

from tests.robustness.fuzzing import Fuzzer
from webmcp.registry import tools


@pytest.mark.parametrize(
    ("kind", "examples"),
    [
        ("tools", 8),
        ("remote_tools", 5),
        ("remote_messages", 8),
        ("shop_forms", 6),
        ("admin_forms", 2),
        ("addresses", 2),
    ],
)
def test_no_input_breaks_anything(demo, kind, examples):
    fuzzer = Fuzzer()
    for target in getattr(fuzzer, kind)():
        fuzzer.run(target, examples=examples, number=0)
    assert len(fuzzer.sent) > 10
    assert fuzzer.faults == {}


def test_a_tool_that_breaks_is_noticed(demo, monkeypatch):
    fuzzer = Fuzzer()
    monkeypatch.setitem(tools, "get_cart", replace(tools["get_cart"], run=lambda *a, **k: 1 / 0))
    (target,) = (target for target in fuzzer.tools() if target[0] == "get_cart")
    fuzzer.run(target, examples=5, number=0)
    assert any("ZeroDivisionError" in fault for fault in fuzzer.faults)
