"""`agentia evals --mode search`."""

import re
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from agentia.agents.evaluation.search import rows
from agentia.agents.evaluation.search.cases import read_cases
from webmcp.models import ToolCall

CATALOGUE = """\
Handle,Title,Type,Option1 Name,Option1 Value,Variant Price,Variant Inventory Qty
day-coat,Day Coat,Coats,Color,Black,300,1
day-coat,,,,Red,500,1
rain-coat,Rain Coat,Coats,Color,Red,200,1
wide-belt,Wide Belt,Belts,Color,Black,90,1
"""
CASES = """
[rules]
coat = { type = "coats" }

[cases]
whole = [{ query = "coat", right = "coat" }]
half = [{ query = "belt", right = { any = [{ name = "belt" }, { name = "rain" }] } }]
variant = [
  { query = "rain coat", right = ["coat", { not = { color = "black" }, price = [0, 400] }] },
]
not-sold = [{ query = "trombone", right = false }, { query = "belt", right = false }]
kept = [{ query = "coat", right = "coat", heldOut = true }]
"""


@pytest.fixture
def evals(tmp_path):
    def run(cases, *arguments):
        path, out = tmp_path / "cases.toml", StringIO()
        path.write_text(cases)
        call_command("evals", "--mode", "search", "--cases", path, *arguments, stdout=out)
        return out.getvalue()

    return run


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "products.csv").write_text(CATALOGUE)
    return path


@pytest.fixture
def shop(db, file):
    call_command("import_products", file, stdout=StringIO())


def test_each_kind_is_scored_and_the_shop_keeps_no_trace(evals, shop):
    shown = evals(CASES, "--catalogue", "shop", "--split", "tuning", "--misses")
    assert dict(re.findall(r"^([a-z][a-z -]*?) +\d+ +([\d.]+)%", shown, re.MULTILINE)) == {
        "whole": "100.0",
        "half": "50.0",
        "variant": "100.0",
        "not-sold": "50.0",
        "all that is sold": "83.3",
    }
    assert "missed  rain-coat" in shown and "wrong   wide-belt" in shown
    assert not ToolCall.objects.exists()


def test_a_file_and_its_import_give_the_same_rows(shop, file):
    def facts(found):
        return sorted((row["id"], row["type"], row["color"], row["price"]) for row in found)

    assert facts(rows.from_file(file)) == facts(rows.from_shop())


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('{ query = "coat" }', "plain 1: 'right' is missing"),
        ('{ query = "coat", right = "cape" }', "'cape' is missing or unknown"),
        ('{ query = "coat", right = { shade = "red" } }', "'shade' is missing or unknown"),
        ('{ query = "coat", right = { name = "(" } }', "not in the format"),
        ('{ query = "coat", right = { name = "cape" } }', "No piece is right for “coat”"),
        ("{", "not in the format"),
    ],
)
def test_a_faulty_case_is_named(evals, db, entry, message):
    with pytest.raises(CommandError, match=message):
        evals(f"[cases]\nplain = [{entry}]", "--catalogue", "shop")


def test_every_case_for_the_demo_has_a_right_piece(demo):
    found = rows.from_shop()
    cases = read_cases(settings.ASSETS / "evals" / "search" / "demo.toml")
    assert [case.query for case in cases if case.rule and not case.right_ids(found)] == []
