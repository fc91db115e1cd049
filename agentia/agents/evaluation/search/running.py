"""Sends each case's phrase to `search_products`, as a guest's agent would."""

from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import transaction
from django.test import override_settings

from agentia.agents.evaluation.search import rows, scoring
from agentia.agents.evaluation.search.cases import read_cases
from agentia.agents.evaluation.visiting import guest_request
from shop.current import visit
from webmcp import dispatch


@dataclass(frozen=True)
class Run:
    cases: Path
    #: A product file to import first. Without one, the shop is searched as it is.
    catalogue: Path | None
    splits: tuple[bool, ...]
    only: str = ""


def search(query: str) -> list[str]:
    found: list[str] = []
    arguments = {"query": query, "limit": scoring.FIRST}
    while True:  # long rows may not all fit in one result
        with transaction.atomic(), visit():
            result = dispatch.dispatch(guest_request(), "search_products", arguments)["result"]
            transaction.set_rollback(True)  # these calls belong in no log of a real shop
        if result.get("error") in ("EXECUTION_ERROR", "RATE_LIMITED"):
            raise CommandError(f"Searching for “{query}” failed: {result['message']}")
        found += [product["productId"] for product in result.get("products", [])]
        if len(found) >= scoring.FIRST or not result.get("nextOffset"):
            return found
        arguments["offset"] = result["nextOffset"]


def execute(run: Run) -> tuple[list[scoring.Scored], list[rows.Row]]:
    """Return each case's result, and the rows that were judged."""
    cases = [
        case
        for case in read_cases(run.cases)
        if case.held_out in run.splits
        and run.only.casefold() in f"{case.kind} {case.query}".casefold()
    ]
    if not cases:
        raise CommandError(f"No case in {run.cases} matches.")
    if run.catalogue:
        call_command("import_products", run.catalogue, no_images=True, stdout=StringIO())
    call_command("index", stdout=StringIO())
    catalogue = (run.catalogue and rows.from_file(run.catalogue)) or rows.from_shop()
    with override_settings(WEBMCP=settings.WEBMCP | {"RATE": 0}):
        return scoring.score(cases, catalogue, search), catalogue
